import { type Editor, editorWith, textOf } from '../editor/editor.ts';

/** Where Up and Down are among sent messages. Each has its own editor, so an undo in one leaves the others. */
export interface Recall {
  /** 0 is the operator's own draft, 1 the latest message, and so on. */
  readonly depth: number;
  /** Oldest first, as they were at the first Up. */
  readonly sent: readonly string[];
  /** By depth: the editors of the messages that were shown earlier. */
  readonly visited: ReadonlyMap<number, Editor>;
}

export const NO_RECALL: Recall = { depth: 0, sent: [], visited: new Map() };

/** One step back (1) or forward (-1). Undefined past either end. */
export function stepRecall(
  recall: Recall,
  readSent: () => readonly string[],
  current: Editor,
  by: 1 | -1,
): { recall: Recall; editor: Editor } | undefined {
  const sent = recall.visited.size > 0 ? recall.sent : readSent();
  const depth = recall.depth + by;
  if (depth < 0 || depth > sent.length) return undefined;
  const visited = new Map(recall.visited).set(recall.depth, current);
  // A recalled message that was erased shows its sent text again the next time.
  if (recall.depth > 0 && textOf(current) === '') visited.delete(recall.depth);
  const editor = visited.get(depth) ?? editorWith(sent.at(-depth) ?? '');
  return { recall: { depth, sent, visited }, editor: { ...editor, clipboard: current.clipboard } };
}

/** Goes to a text that is not from this composer's history, as if it were the oldest there. */
export function withOffered({ depth, sent, visited }: Recall, current: Editor, text: string): Recall {
  return { depth: sent.length + 1, sent: [text, ...sent], visited: new Map(visited).set(depth, current) };
}

/** The draft that waits while an earlier message is shown. */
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
