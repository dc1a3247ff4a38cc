import type { PaneFacts } from '../screen/frame.ts';
import { sliceRow } from '../screen/row-text.ts';
import type { Row } from '../screen/rows.ts';
import { takeCells, widthOf } from '../screen/width.ts';
import type { Profile } from './profile.ts';

export interface Page {
  rows: Row[];
  pane: PaneFacts;
}

const DIVIDER = '│';
/** A row with an emoji can have its divider in another column. */
const MIN_SHARE = 0.85;

/** The screen without a panel on this side. Its divider runs down the whole screen, as no table in a reply can. */
export function withoutPanel({ rows, pane }: Page, side: Profile['panel']): Page {
  const last = rows.at(-1)?.text ?? '';
  const index = side ? last.indexOf(DIVIDER) : -1;
  if (index < 1) return { rows, pane };
  const column = widthOf(last.slice(0, index));
  const cuts = rows.map((row) => ({ row, at: takeCells(row.text, column).length }));
  const divided = cuts.filter(({ row, at }) => row.text[at] === DIVIDER);
  if (divided.length < rows.length * MIN_SHARE) return { rows, pane };
  if (side === 'right') return { rows: cuts.map(({ row, at }) => sliceRow(row, 0, at)), pane };
  const x = pane.cursor_x === null ? null : Math.max(pane.cursor_x - column - 1, 0);
  return { rows: cuts.map(({ row, at }) => sliceRow(row, at + 1)), pane: { ...pane, cursor_x: x } };
}
