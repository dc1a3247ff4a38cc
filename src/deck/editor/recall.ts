import { type Editor, editorWith, textOf } from './editor.ts';

/** A walk through earlier messages. Each place has its own editor, so no edit or undo reaches another. */
export interface Recall {
  /** 0 is the operator's own draft, 1 the latest message, and so on. */
  readonly depth: number;
  /** Oldest first, as they stood when the walk left the draft. */
  readonly sent: readonly string[];
  /** By depth: the editors that the walk has left. */
  readonly visited: ReadonlyMap<number, Editor>;
}

export const NO_RECALL: Recall = { depth: 0, sent: [], visited: new Map() };

/** One step back (1) or forward (-1). Undefined past either end. */
export function recall(
  walk: Recall,
  readSent: () => readonly string[],
  current: Editor,
  by: 1 | -1,
): { walk: Recall; editor: Editor } | undefined {
  const sent = walk.visited.size > 0 ? walk.sent : readSent();
  const depth = walk.depth + by;
  if (depth < 0 || depth > sent.length) return undefined;
  const visited = new Map(walk.visited).set(walk.depth, current);
  // An earlier message that was emptied is itself again the next time.
  if (walk.depth > 0 && textOf(current) === '') visited.delete(walk.depth);
  const editor = visited.get(depth) ?? editorWith(sent.at(-depth) ?? '');
  return { walk: { depth, sent, visited }, editor: { ...editor, clipboard: current.clipboard } };
}

/** The draft that waits while an earlier message is on show. */
export function setAside({ depth, visited }: Recall): string {
  const draft = depth > 0 && visited.get(0);
  return draft ? textOf(draft) : '';
}

/** What would be lost in a crash: the draft, and each earlier message that has been edited. */
export function unsentTexts({ depth, sent, visited }: Recall, current: Editor): string[] {
  return [...new Map(visited).set(depth, current)]
    .filter(([place, editor]) => place === 0 || textOf(editor) !== sent.at(-place))
    .map(([, editor]) => textOf(editor));
}
