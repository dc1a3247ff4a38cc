import { indentOf, isBlank, isGrey, type Row, styleAt } from '../../system/ansi/rows.ts';
import { type Colour, channelsOf, type Style } from '../../system/ansi/style.ts';
import type { EndingShape } from '../profile.ts';
import type { EndingMark, HistoryRow } from '../reading.ts';
import type { HistoryEntry } from './history.ts';

/** The conversation's rows, with a mark on each that begins a notice of how a turn ended. */
export function toHistory(entries: HistoryEntry[], endings: EndingShape[]): HistoryRow[] {
  const history = entries.flatMap((entry) =>
    entry.lines.map((text, at): HistoryRow => {
      const opens = at === 0 ? entry.opens : null;
      const found = endings.find((ending) => fits(ending, entry, at));
      if (!found) return { text, opens };
      const isNoEcho = found.only?.redMark || found.only?.faintMark;
      return { text, opens: opens && isNoEcho ? 'other' : opens, ending: markOf(found) };
    }),
  );
  return history.slice(0, history.findLastIndex((row) => !isBlank(row)) + 1);
}

/** Whether a row's last word has a colour or is dim. A reply's mark can have one, but its words have none. */
export function endsStyled(row: Row): boolean {
  const { fg, dim } = lastWordStyle(row);
  return fg !== null || dim;
}

/** OpenCode 2 draws a waiting message as an echo with a grey bar. A tool's bar is fainter still. */
export function hasGreyMark(row: Row | undefined): boolean {
  const mark = row && styleAt(row, indentOf(row.text));
  if (!mark || mark.bg === null || isFaint(mark)) return false;
  const levels = levelsOf(mark.fg);
  return Math.max(...levels) - Math.min(...levels) <= 12;
}

function fits({ match, only = {} }: EndingShape, { opens, rows, lines }: HistoryEntry, at: number): boolean {
  const row = rows[at];
  const isAtMark = at === 0 && opens !== null;
  // oh-my-pi draws a rule right above an error.
  const beginsParagraph = at === 0 || /^(─*|-{20,})$/.test(lines[at - 1]?.trim() ?? '');
  if (!row || !(only.atMark ? isAtMark : beginsParagraph) || !match.test(row.text.trim())) return false;
  const mark = styleAt(row, indentOf(row.text));
  if (only.redMark && !(isRed(mark.fg) && [isGrey, isRed].some((is) => is(lastWordStyle(row).fg))))
    return false;
  if (only.faintMark && !isFaint(mark)) return false;
  // pi draws the answer of a retry below the error, with no mark between them.
  return !only.styled || (endsStyled(row) && endsStyled(rows.findLast((each) => !isBlank(each)) ?? row));
}

function markOf({ name: outcome, failure, anywhere }: EndingShape): EndingMark {
  return { outcome, ...(failure && { failure }), ...(anywhere && { anywhere }) };
}

function lastWordStyle(row: Row): Style {
  return styleAt(row, Math.max(0, row.text.search(/[\p{L}\p{N}][^\p{L}\p{N}]*$/u)));
}

/** Colours 232 to 255 are greys, ten levels apart. No other numbered colour has levels. */
function levelsOf(colour: Colour): number[] {
  return typeof colour === 'string'
    ? channelsOf(colour)
    : Array(3).fill(colour && colour >= 232 ? colour * 10 : NaN);
}

function isFaint({ fg, bg }: Style): boolean {
  const behind = levelsOf(bg);
  return levelsOf(fg).every((level, at) => Math.abs(level - Number(behind[at])) <= 24);
}

function isRed(colour: Colour): boolean {
  if (colour === null) return false;
  if (typeof colour === 'number' && colour < 16) return colour % 8 === 1;
  // Colours 16 to 231 are a cube of six levels each of red, green and blue.
  const [red = 0, green = 0, blue = 0] =
    typeof colour === 'number'
      ? [36, 6, 1].map((step) => Math.floor((colour - 16) / step) % 6)
      : channelsOf(colour);
  return (typeof colour !== 'number' || colour < 232) && red > 1.4 * green && red > 1.4 * blue;
}
