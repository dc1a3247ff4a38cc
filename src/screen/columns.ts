import { eastAsianWidth } from 'get-east-asian-width';
import { sliceRow } from './looks.ts';
import type { Row } from './rows.ts';

// Not string-width: loading its emoji tables cost every send more than all of its own code did.

/** Latin text and box drawing, where a character is a cell. */
const ONE_CELL_EACH = /^[ -~\u00a1-\u00ac\u00ae-\u02ff\u2500-\u25fc]*$/;
/** A character with whatever hangs on it: marks, skin tones, and the rest of a joined emoji. */
const CLUSTER = /.(?:[\p{Mn}\p{Me}]|\p{Emoji_Modifier}|\u200d[\u2600-\u2bff\u{1f000}-\u{1faff}]?)*/gsu;

/** How many cells a text fills, without its trailing spaces. */
export function widthOf(text = ''): number {
  const inked = text.trimEnd();
  if (ONE_CELL_EACH.test(inked)) return inked.length;
  return (inked.match(CLUSTER) ?? []).reduce((width, cluster) => width + cellsOf(cluster), 0);
}

/** The part of a row to the left of a column. */
export function cutAtColumn(row: Row, column: number): Row {
  if (ONE_CELL_EACH.test(row.text)) return sliceRow(row, 0, Math.min(column, row.text.length));
  let width = 0;
  for (const { 0: cluster, index } of row.text.matchAll(CLUSTER)) {
    width += cellsOf(cluster);
    if (width > column) return sliceRow(row, 0, index);
  }
  return row;
}

function cellsOf(cluster: string): number {
  return cluster.includes('\ufe0f') ? 2 : eastAsianWidth(cluster.codePointAt(0) ?? 0);
}
