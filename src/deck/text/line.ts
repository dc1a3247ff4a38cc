import { stripControls } from '../../screen/plain.ts';
import { dropInvisible, TAB, takeCells, widthOf } from './cells.ts';

// The terminal's own colours, so that the deck follows its theme.
const TONES = {
  plain: '',
  bold: '\x1b[1m',
  dim: '\x1b[2m',
  inverse: '\x1b[7m',
  red: '\x1b[31m',
  green: '\x1b[32m',
  yellow: '\x1b[33m',
  magenta: '\x1b[35m',
  cyan: '\x1b[36m',
} as const;
export type Tone = keyof typeof TONES;

/** Made only by `styled` and `span`, which is what keeps escape sequences in the text off the terminal. */
export interface Span {
  readonly text: string;
  readonly sgr: string;
}

/** One row of the screen, or a part of one. */
export type Line = readonly Span[];

export function styled(text: string, sgr: string): Span {
  const safe = stripControls(text)
    .replaceAll('\t', TAB)
    .replace(/[\n\u2028\u2029]/g, ' ');
  return { text: dropInvisible(safe), sgr };
}

export function span(text: string, ...tones: Tone[]): Span {
  return styled(text, tones.map((tone) => TONES[tone]).join(''));
}

export function lineWidth(line: Line): number {
  return line.reduce((width, { text }) => width + widthOf(text), 0);
}

/** The first `width` cells. */
export function crop(line: Line, width: number): Line {
  const kept: Span[] = [];
  let room = width;
  for (const { text, sgr } of line) {
    const head = takeCells(text, room);
    kept.push({ text: head, sgr });
    if (head !== text) break;
    room -= widthOf(head);
  }
  return kept;
}

/** At most `width` cells, ending in an ellipsis if anything was cut. */
export function truncate(line: Line, width: number): Line {
  if (lineWidth(line) <= width) return line;
  if (width <= 0) return [];
  const kept = crop(line, width - 1);
  return [...kept, styled('…', kept.at(-1)?.sgr ?? '')];
}

/** Exactly `width` cells. */
export function fit(line: Line, width: number): Line {
  const spare = width - lineWidth(line);
  if (spare >= 0) return [...line, span(' '.repeat(spare))];
  return width > 0 ? fit(truncate(line, width), width) : [];
}

export function joinLines(lines: Line[], separator: Span): Line {
  return lines.flatMap((line, index) => (index === 0 ? line : [separator, ...line]));
}

export function toAnsi(line: Line): string {
  return line.map(({ text, sgr }) => (sgr && text ? `${sgr}${text}\x1b[0m` : text)).join('');
}
