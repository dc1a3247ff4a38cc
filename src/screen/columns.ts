import stringWidth from 'string-width';
import { sliceRow } from './looks.ts';
import type { Row } from './rows.ts';

// Latin text and box drawing, where a character is a cell. Measuring anything else is far slower.
const ONE_CELL_EACH = /^[ -~\u00a1-\u00ac\u00ae-\u02ff\u2500-\u25fc]*$/;
const GRAPHEMES = new Intl.Segmenter();

/** How many cells a text fills, without its trailing spaces. */
export function widthOf(text = ''): number {
  const inked = text.trimEnd();
  return ONE_CELL_EACH.test(inked) ? inked.length : stringWidth(inked);
}

/** The part of a row to the left of a column. */
export function cutAtColumn(row: Row, column: number): Row {
  if (ONE_CELL_EACH.test(row.text)) return sliceRow(row, 0, Math.min(column, row.text.length));
  let width = 0;
  for (const { segment, index } of GRAPHEMES.segment(row.text)) {
    width += ONE_CELL_EACH.test(segment) ? 1 : stringWidth(segment);
    if (width > column) return sliceRow(row, 0, index);
  }
  return row;
}
