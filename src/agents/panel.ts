import type { PaneFacts } from '../system/ansi/frame.ts';
import { sliceRow } from '../system/ansi/row-text.ts';
import type { Row } from '../system/ansi/rows.ts';
import { takeCells, widthOf } from '../system/ansi/width.ts';
import { findBox } from './box.ts';
import type { Profile } from './profile.ts';

export interface Page {
  rows: Row[];
  pane: PaneFacts;
}

const DIVIDER = '│';
/** Further left, it is the border of a dialog or a table. */
const MIN_COLUMN = 8;
/** A row with an emoji can have its divider in another column. */
const MIN_SHARE = 0.85;

/** The screen without the agent's side panel, if that is open. */
export function withoutPanel(page: Page, { screen: { panel }, boxes }: Profile): Page {
  if (panel !== 'above_right') return panel ? cutAtDivider(page, panel) : page;
  const top = findBox(page.rows, boxes)?.top ?? 0;
  const { rows } = cutAtDivider({ ...page, rows: page.rows.slice(0, top) }, 'right');
  return { ...page, rows: [...rows, ...page.rows.slice(top)] };
}

/** A divider runs down all of these rows, as no table in a reply can. */
function cutAtDivider({ rows, pane }: Page, side: 'left' | 'right'): Page {
  const last = rows.at(-1)?.text ?? '';
  const index = last.indexOf(DIVIDER);
  if (index < MIN_COLUMN) return { rows, pane };
  const column = widthOf(last.slice(0, index));
  const cuts = rows.map((row) => ({ row, at: takeCells(row.text, column).length }));
  const divided = cuts.filter(({ row, at }) => row.text[at] === DIVIDER);
  if (divided.length < rows.length * MIN_SHARE) return { rows, pane };
  if (side === 'right') return { rows: cuts.map(({ row, at }) => sliceRow(row, 0, at)), pane };
  const x = pane.cursor_x === null ? null : Math.max(pane.cursor_x - column - 1, 0);
  return { rows: cuts.map(({ row, at }) => sliceRow(row, at + 1)), pane: { ...pane, cursor_x: x } };
}
