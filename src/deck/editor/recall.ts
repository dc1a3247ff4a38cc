/** A walk through earlier messages, which sets aside the text that was being written. */
export interface Recall {
  /** 0 is the text set aside, 1 the latest message, and so on. */
  readonly depth: number;
  readonly unsent: string;
}

export const NO_RECALL: Recall = { depth: 0, unsent: '' };

/** One step back (1) or forward (-1) through `sent`, which is oldest first. Undefined past either end. */
export function recall(
  walk: Recall,
  sent: readonly string[],
  current: string,
  by: 1 | -1,
): { walk: Recall; text: string } | undefined {
  const textAt = (depth: number, unsent: string): string | undefined =>
    depth === 0 ? unsent : sent[sent.length - depth];
  // A recalled message that has been edited is new writing, and must not be lost either.
  const isNew = walk.depth === 0 || current !== textAt(walk.depth, walk.unsent);
  const from = isNew ? { depth: 0, unsent: current } : walk;
  const depth = from.depth + by;
  const text = depth < 0 ? undefined : textAt(depth, from.unsent);
  return text === undefined ? undefined : { walk: { ...from, depth }, text };
}
