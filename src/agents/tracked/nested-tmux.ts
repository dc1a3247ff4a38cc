import { type Row, styleAt } from '../../system/ansi/rows.ts';
import { takeCells, widthOf } from '../../system/ansi/width.ts';
import type { Profile } from '../profile.ts';
import type { Box } from '../screen/box.ts';
import { type InnerPage, type Page, USUAL_STATUS } from '../screen/page.ts';
import type { Verdict } from '../screen/rules.ts';

const CURRENT_WINDOW = /(?:^|[ <])(\d+):(?:(?! \d+:).)*?\*/;
const COPY_MODE_POSITION = /\[\d+\/\d+\]$/;
const SIDE_BORDER = /[│├┤┼]/;
const GREEN = 2;

/** The inner tmux's current window, as `session:number`. Null unless its status line has the usual format. */
export function innerWindowOf({ status }: InnerPage): string | null {
  const { session, windows = '' } = USUAL_STATUS.exec(status?.row.text ?? '')?.groups ?? {};
  const [, number] = CURRENT_WINDOW.exec(windows) ?? [];
  return number === undefined ? null : `${session}:${number}`;
}

/** Why the inner tmux may not pass keys to the agent that was tracked, in the window `tracked`. */
export function innerTmuxVerdict(
  page: InnerPage,
  tracked: string | null,
  box: Box | null,
  panel: Profile['screen']['panel'],
): Verdict | undefined {
  const { rows, status } = page;
  const signsOf = (row: Row | undefined): string[] => (row ? [row.text.trim()] : []);
  if (tracked !== null && innerWindowOf(page) !== tracked)
    return { state: 'unknown', rule: 'other-inner-window', signs: signsOf(status?.row) };
  const position = rows.find((row) => showsPosition(row, page));
  if (position) return { state: 'scrolled', rule: 'inner-copy-mode', signs: signsOf(position) };
  const border =
    status && rows.find((row, y) => y !== box?.top && y + 1 !== box?.end && isActiveBorder(row, page));
  const column = sideBorderOf(rows);
  const isLeftOfIt = (page.pane.cursor_x ?? 0) < (column ?? 0);
  const isOwnPanel = !status && panel === (isLeftOfIt ? 'right' : 'left');
  if (border || (column !== undefined && !isOwnPanel))
    return { state: 'unknown', rule: 'inner-split', signs: signsOf(border) };
  return undefined;
}

function showsPosition(row: Row, { pane }: Page): boolean {
  const text = row.text.trimEnd();
  const { bg, inverse } = styleAt(row, text.length - 1);
  return COPY_MODE_POSITION.test(text) && (bg !== null || inverse) && widthOf(text) >= (pane.width ?? 0);
}

/** Agents draw rules across the screen too, but tmux's beside the active pane is green, by half or in full. */
function isActiveBorder({ text, spans }: Row, { pane }: Page): boolean {
  const isAcross = /^[─┬┴┼]+$/.test(text) && text.length === pane.width;
  return isAcross && spans.some(({ style }) => style.fg === GREEN);
}

/** The column of a border between inner panes. No table in a reply runs down the whole screen. */
function sideBorderOf(rows: Row[]): number | undefined {
  const last = rows.at(-1)?.text ?? '';
  const columns = [...last.matchAll(/│/g)].map(({ index }) => widthOf(last.slice(0, index)));
  const isBorderAt = (column: number, { text }: Row): boolean =>
    SIDE_BORDER.test(text[takeCells(text, column).length] ?? '');
  return columns.find((column) => column > 0 && rows.every((row) => isBorderAt(column, row)));
}
