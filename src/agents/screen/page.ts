import type { Frame, PaneFacts } from '../../system/ansi/frame.ts';
import { parseRows, type Row, rightEdgeOf, sliceRow, styleAt } from '../../system/ansi/rows.ts';
import { takeCells, widthOf } from '../../system/ansi/width.ts';
import type { BoxShape, Profile } from '../profile.ts';
import { type Box, findBox, showsCursor } from './box.ts';

/** The rows that are the agent's own, with the cursor's place among them. */
export interface Page {
  rows: Row[];
  pane: PaneFacts;
}

/** `status` is the line that a tmux inside the pane has drawn. */
export interface InnerPage extends Page {
  status?: { row: Row; isOnTop: boolean };
}

/** tmux's own format, which cuts a long session name short, bracket and all: `[work] 0:bash- 1:claude*`. */
export const USUAL_STATUS = /^\[(?<session>[^\]]{1,9})\]? ?(?<windows><?\d+:.*)/;

const DIVIDER = '│';
/** Further left, it is the border of a dialog or a table. */
const MIN_COLUMN = 8;
/** A row with an emoji can have its divider in another column. */
const MIN_SHARE = 0.85;

/** The screen without any side panel, row for row, and its input box. */
export function pageWithBox(profile: Profile, frame: Frame): Page & { box: Box | null } {
  const { boxes } = profile;
  const { shiftedFooter, pageEdge, litter } = profile.screen;
  const whole = pageOf(frame);
  const clean = litter ? whole.rows.map((row) => withoutLitter(row, litter)) : whole.rows;
  const page = withoutPanel({ rows: withoutSidebar(clean, pageEdge), pane: whole.pane }, profile);
  const box = findBox(page.rows, boxes);
  if (!shiftedFooter || (box && showsCursor(box, page.pane))) return { ...page, box };
  const rows = withEdgesRestored(page, shiftedFooter, boxes);
  return { ...page, rows, box: findBox(rows, boxes) };
}

export function pageOf({ ansi, pane, tracked }: Frame): InnerPage {
  const page = { rows: parseRows(ansi), pane };
  return tracked ? withoutStatusLine(page) : page;
}

/** The screen without the status line of a tmux that runs in the pane. */
export function withoutStatusLine({ rows, pane }: Page): InnerPage {
  const y = pane.cursor_y;
  const [top, bottom] = [rows[0], rows.at(-1)];
  if (!top || !bottom || pane.alternate_on === 0) return { rows, pane };
  const height = pane.height === null ? null : pane.height - 1;
  // A prompt can be a coloured bar too, but it holds the cursor.
  const atBottom = y !== rows.length - 1 && isStatus(bottom, rows.at(-2), pane.width);
  if (atBottom && !USUAL_STATUS.test(top.text))
    return { rows: rows.slice(0, -1), pane: { ...pane, height }, status: { row: bottom, isOnTop: false } };
  if (y === 0 || !isStatus(top, rows[1], pane.width)) return { rows, pane };
  const cursor_y = y === null ? null : y - 1;
  return { rows: rows.slice(1), pane: { ...pane, height, cursor_y }, status: { row: top, isOnTop: true } };
}

/** In the usual format, or a bar across the screen. An agent that paints its own background paints the next row too. */
function isStatus(row: Row, neighbour: Row | undefined, width: number | null): boolean {
  if (USUAL_STATUS.test(row.text)) return true;
  const isBar = row.spans.every(({ style }) => style.bg !== null || style.inverse);
  const reachesEdge = rightEdgeOf(row.text) >= (width ?? Infinity) - 2;
  return isBar && reachesEdge && neighbour !== undefined && styleAt(neighbour, 0).bg !== styleAt(row, 0).bg;
}

function withoutLitter(row: Row, litter: RegExp): Row {
  const length = litter.exec(row.text)?.[0].length;
  if (!length) return row;
  const [blank, rest] = [' '.repeat(length), sliceRow(row, length)];
  return { text: blank + rest.text, spans: [{ text: blank, style: styleAt(row, 0) }, ...rest.spans] };
}

function withoutSidebar(rows: Row[], pageEdge: RegExp | undefined): Row[] {
  const page = pageEdge && rows.findLast((row) => pageEdge.test(row.text))?.text.match(pageEdge)?.[0];
  return page ? rows.map((row) => sliceRow(row, 0, takeCells(row.text, page.length).length)) : rows;
}

/** The screen without the agent's side panel, if that is open. */
function withoutPanel(page: Page, { screen: { panel }, boxes }: Profile): Page {
  if (panel !== 'above_right') return panel ? cutAtDivider(page, panel) : page;
  const top = findBox(page.rows, boxes)?.top ?? 0;
  const { rows } = cutAtDivider({ ...page, rows: page.rows.slice(0, top) }, 'right');
  return { ...page, rows: [...rows, ...page.rows.slice(top)] };
}

/** Only a `│` that runs down nearly every row counts, so that a table in a reply is not taken for a panel. */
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

/**
 * Draws the box's edges back in. Where tmux draws emoji wider than Copilot expects, a row wraps and the screen
 * scrolls. Copilot then redraws only the cells that change, so its prompt and footer stand among stale rows.
 */
function withEdgesRestored({ rows, pane }: Page, footer: RegExp, boxes: BoxShape[]): Row[] {
  const { cursor_x: x, cursor_y: y, cursor_flag: visible } = pane;
  if (!visible || x === null || y === null) return rows;
  const [last, footerRow] = [rows[y], rows[y + 2]];
  const first = rows.slice(0, y + 1).findLastIndex(({ text }) => !/^ {2}|^$/.test(text));
  if (!last || !footerRow || !footer.test(footerRow.text) || first < 1) return rows;
  // A capture drops the space after the prompt of an empty box.
  const promptOf = (row: Row | undefined): string | undefined =>
    boxes.flatMap((shape) => shape.prompt.exec(`${row?.text} `) ?? [])[0];
  const saysEmpty = footer.exec(footerRow.text)?.groups?.empty !== undefined;
  const edge = parseRows('─'.repeat(pane.width ?? 80));
  const prompt = promptOf(rows[first]);
  if (prompt === undefined) {
    // The prompt has moved up a row, and was not drawn again.
    const moved = promptOf(rows[y - 1]);
    if (!saysEmpty || moved?.length !== x) return rows;
    return rows.toSpliced(y - 1, 3, ...edge, ...parseRows(moved), ...edge);
  }

  const cursor = takeCells(last.text, x).length;
  // With the cursor at the start, what follows may be a person's draft.
  const hasTyped = first < y || x > prompt.length;
  const restIsStale = hasTyped || saysEmpty || /^─+$/.test(last.text.slice(cursor));
  return [
    ...rows.slice(0, first - 1),
    ...edge,
    ...rows.slice(first, y),
    restIsStale ? sliceRow(last, 0, cursor) : last,
    ...edge,
    ...rows.slice(y + 2),
  ];
}
