const MAX_STEPS = 200;

export interface History<State> {
  readonly past: readonly State[];
  readonly present: State;
  readonly future: readonly State[];
}

export function begin<State>(present: State): History<State> {
  return { past: [], present, future: [] };
}

/** A change that one undo takes back. */
export function record<State>({ past, present }: History<State>, next: State): History<State> {
  return { past: [...past.slice(1 - MAX_STEPS), present], present: next, future: [] };
}

/** A change that joins the last undo step, such as the next letter of a word. */
export function amend<State>(history: History<State>, present: State): History<State> {
  return { ...history, present };
}

export function undo<State>(history: History<State>): History<State> {
  const { past, present, future } = history;
  const previous = past.at(-1);
  if (previous === undefined) return history;
  return { past: past.slice(0, -1), present: previous, future: [present, ...future] };
}

export function redo<State>(history: History<State>): History<State> {
  const [next, ...future] = history.future;
  if (next === undefined) return history;
  return { past: [...history.past, history.present], present: next, future };
}
