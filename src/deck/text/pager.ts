/** Rows in blocks, each wrapped only when asked for, so that a key costs the same in any length of text. */
export interface Pages<Item> {
  blocks: number;
  /** Never empty. */
  rowsOf(block: number): Item[];
}

export interface PagePosition {
  block: number;
  row: number;
}

export const TOP: PagePosition = { block: 0, row: 0 };

// A huge line is cut at a space where there is one, and otherwise between code points.
export const LONGEST_BLOCK = 4000;
const BLOCK = new RegExp(`.{1,${LONGEST_BLOCK}}(?: |$)|.{1,${LONGEST_BLOCK}}`, 'gsu');

/** The lines of a text, with none too long to wrap at once. */
export function blocksOf(text: string): string[] {
  return text.split('\n').flatMap((line) => (line.length > LONGEST_BLOCK ? (line.match(BLOCK) ?? []) : line));
}

function isBefore(one: PagePosition, other: PagePosition): boolean {
  return (one.block - other.block || one.row - other.row) < 0;
}

function walk({ blocks, rowsOf }: Pages<unknown>, from: PagePosition, by: number): PagePosition {
  let block = from.block;
  let row = from.row + by;
  while (row < 0 && block > 0) row += rowsOf(--block).length;
  while (block < blocks && row >= rowsOf(block).length) row -= rowsOf(block++).length;
  return { block, row: Math.max(row, 0) };
}

/** The top of a window of this height after it has moved `by` rows, stopping at the ends. */
export function scroll(pages: Pages<unknown>, top: PagePosition, by: number, height: number): PagePosition {
  if (by === Number.NEGATIVE_INFINITY) return TOP;
  const last = walk(pages, { block: pages.blocks, row: 0 }, -height);
  if (by === Number.POSITIVE_INFINITY) return last;
  const next = walk(pages, isBefore(top, last) ? top : last, by);
  return isBefore(next, last) ? next : last;
}

export function rowsFrom<Item>({ blocks, rowsOf }: Pages<Item>, top: PagePosition, count: number): Item[] {
  const rows = rowsOf(top.block).slice(top.row);
  for (let block = top.block + 1; block < blocks && rows.length < count; block++) rows.push(...rowsOf(block));
  return rows.slice(0, count);
}
