import { indentOf, type Row, styleAt } from '../../system/ansi/rows.ts';
import { widthOf } from '../../system/ansi/width.ts';

interface MenuItem {
  label: string;
  isSelected: boolean;
  /** Answers with this option at once. */
  key?: string | undefined;
}

/** A dialog's options, which fill the rows from `start` up to `end`. */
export interface Menu {
  items: MenuItem[];
  start: number;
  end: number;
  layout: 'list' | 'buttons';
}

export interface MenuLine {
  /** Without its indent and pointer. */
  text: string;
  column: number;
  isSelected: boolean;
}

/** The most that an agent leaves free to the right of a label. */
const MAX_MARGIN = 8;
const NUMBERED = /^(\d+)(?:\.| \((.)\)) +(?=\S)/;

/** The lowest list of options. */
export function findList(rows: string[], pointer: string, width: number): Menu | null {
  const lines = rows.map((row) => toLine(row, pointer));
  const pointed = lines.findLastIndex(({ isSelected }) => isSelected);
  const last = lines.findLastIndex(({ text }) => NUMBERED.test(text));
  const starts = last >= pointed ? numberedStarts(lines, last) : plainStarts(lines, pointed);
  const [start] = starts;
  if (start === undefined) return null;
  const items = starts.map((at, index) => ({
    label: labelOf(lines.slice(at, Math.min(starts[index + 1] ?? Infinity, labelEnd(lines, at))), width)
      .replace(NUMBERED, '')
      .replace(/\s+/g, ' '),
    isSelected: lines[at]?.isSelected ?? false,
  }));
  return { items, start, end: labelEnd(lines, starts.at(-1) ?? start), layout: 'list' };
}

/** The lowest row with several buttons. `lines` are the rows without their borders, column for column. */
export function findButtons(rows: Row[], lines: string[], button: RegExp): Menu | null {
  const each = new RegExp(button, `${button.flags.replace('g', '')}g`);
  const start = lines.findLastIndex((line) => [...line.matchAll(each)].length > 1);
  const [row, line] = [rows[start], lines[start]];
  if (!row || !line) return null;
  const found = [...line.matchAll(each)];
  // A button has a cell of padding in its own colour.
  const behind = styleAt(row, (found[0]?.index ?? 0) - 2).bg;
  // Kilo shades every button, and gives the selected one the colour of the dialog's border.
  const areAllShaded = found.every(({ index }) => styleAt(row, index).bg !== behind);
  const border = styleAt(row, indentOf(row.text)).fg;
  const items = found.map(({ 0: label, index, groups }) => {
    const { bg, inverse } = styleAt(row, index);
    const standsOut = inverse || (areAllShaded ? bg === border : bg !== behind);
    return { label, isSelected: standsOut && !groups?.key, key: groups?.key };
  });
  return { items, start, end: start + 1, layout: 'buttons' };
}

/** A row whose first word had room on the row above did not wrap. */
export function hasWrapped(above: MenuLine, { text }: MenuLine, width: number): boolean {
  return above.column + widthOf(`${above.text} ${text.split(' ')[0]}`) >= width - MAX_MARGIN;
}

/** A row that did not wrap describes the option. */
export function labelOf(lines: MenuLine[], width: number): string {
  const parts = lines.map((line, index) => {
    const above = lines[index - 1];
    return above && !hasWrapped(above, line, width) ? `· ${line.text}` : line.text;
  });
  return parts.join(' ');
}

function toLine(row: string, pointer: string): MenuLine {
  const isPointed = row.trimStart().startsWith(`${pointer} `);
  const rest = isPointed ? row.replace(pointer, ' '.repeat(pointer.length)) : row;
  const text = rest.trim();
  return { text, column: indentOf(rest), isSelected: isPointed || NUMBERED.exec(text)?.[2] === pointer };
}

/** Counts down from the last option to 1. A list that has scrolled, and starts at 3, is not read. */
function numberedStarts(lines: MenuLine[], last: number): number[] {
  const column = lines[last]?.column ?? 0;
  const starts: number[] = [];
  let wanted = Number(NUMBERED.exec(lines[last]?.text ?? '')?.[1]);
  for (let at = last; at >= 0 && wanted > 0; at -= 1) {
    const line = lines[at];
    const number = NUMBERED.exec(line?.text ?? '')?.[1];
    // Copilot draws an option that wraps one column to the left.
    if (!line || number === undefined || Math.abs(line.column - column) > 1) continue;
    if (Number(number) !== wanted) return [];
    starts.unshift(at);
    wanted -= 1;
  }
  return wanted === 0 ? starts : [];
}

/** The rows around the pointer that start in its column. One in lower case is the rest of a wrapped label. */
function plainStarts(lines: MenuLine[], pointed: number): number[] {
  const column = lines[pointed]?.column ?? 0;
  const isOutside = (line: MenuLine): boolean => line.text === '' || line.column < column;
  const first = lines.findLastIndex((line, at) => at < pointed && isOutside(line)) + 1;
  return lines
    .slice(first, paragraphEnd(lines, pointed))
    .flatMap(({ text, column: own, isSelected }, offset) =>
      isSelected || (own === column && /^[\p{Lu}\p{Lo}[]/u.test(text)) ? [first + offset] : [],
    );
}

/** In a low pane, the key hints follow the last option with no blank row. */
function labelEnd(lines: MenuLine[], from: number): number {
  const own = lines[from]?.column ?? 0;
  const isHint = ({ text, column }: MenuLine): boolean =>
    column < own || (column === own && /enter to/i.test(text));
  const hint = lines.findIndex((line, at) => at > from && isHint(line));
  return Math.min(hint < 0 ? Infinity : hint, paragraphEnd(lines, from));
}

function paragraphEnd(lines: MenuLine[], from: number): number {
  const end = lines.findIndex(({ text }, at) => at > from && /^[\u2500-\u259f]*$/.test(text));
  return end < 0 ? lines.length : end;
}
