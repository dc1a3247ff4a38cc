import { sliceRow } from '../system/ansi/row-text.ts';
import { parseRows, type Row } from '../system/ansi/rows.ts';
import { takeCells } from '../system/ansi/width.ts';
import type { Page } from './panel.ts';
import type { BoxShape } from './profile.ts';

/**
 * Draws the box's edges back in. Where tmux draws emoji wider than Copilot expects, a row wraps and the screen
 * scrolls. Copilot then redraws only the cells that change, so its prompt and footer stand among stale rows.
 */
export function withEdgesRestored({ rows, pane }: Page, footer: RegExp, boxes: BoxShape[]): Row[] {
  const { cursor_x: x, cursor_y: y, cursor_flag: visible } = pane;
  if (!visible || x === null || y === null) return rows;
  const [last, footerRow] = [rows[y], rows[y + 2]];
  const first = rows.slice(0, y + 1).findLastIndex(({ text }) => !/^ {2}|^$/.test(text));
  const head = rows[first];
  if (!last || !footerRow || !footer.test(footerRow.text) || first < 1 || !head) return rows;
  // A capture drops the space after the prompt of an empty box.
  const [prompt] = boxes.flatMap((shape) => shape.prompt.exec(`${head.text} `) ?? []);
  if (prompt === undefined) return rows;

  const cursor = takeCells(last.text, x).length;
  // With the cursor at the start, what follows may be a person's draft.
  const hasTyped = first < y || x > prompt.length;
  const saysEmpty = footer.exec(footerRow.text)?.groups?.empty !== undefined;
  const restIsStale = hasTyped || saysEmpty || /^─+$/.test(last.text.slice(cursor));
  const edge = parseRows('─'.repeat(pane.width ?? 80));
  return [
    ...rows.slice(0, first - 1),
    ...edge,
    ...rows.slice(first, y),
    restIsStale ? sliceRow(last, 0, cursor) : last,
    ...edge,
    ...rows.slice(y + 2),
  ];
}
