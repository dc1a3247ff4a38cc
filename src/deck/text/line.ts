import { widthOf } from '../../system/ansi/width.ts';
import { wrapLine } from './wrap.ts';

/** These are the terminal's own colours, so the deck follows its theme. */
export type Tone = 'plain' | 'dim' | 'red' | 'green' | 'yellow' | 'magenta' | 'cyan';

export interface Look {
  tone?: Tone;
  bold?: boolean;
  inverse?: boolean;
  underline?: boolean;
}

export interface Phrase extends Look {
  text: string;
}

/** One row of the screen. The layout counts a panel's lines, and its component draws those same lines. */
export type Line = Phrase[];

export const DOT: Phrase = { text: ' · ', tone: 'dim' };

export function dim(text: string): Phrase {
  return { text, tone: 'dim' };
}

/** The phrases that have text, with a separator between them. */
export function separated(phrases: Phrase[], by: Phrase = DOT): Line {
  return phrases.filter(({ text }) => text).flatMap((phrase, index) => (index > 0 ? [by, phrase] : phrase));
}

export function lineWidth(line: Line): number {
  return widthOf(line.map(({ text }) => text).join(''));
}

/** A text of any number of lines, wrapped, and all in one look. */
export function paragraph(text: string, width: number, look: Look = {}): Line[] {
  return text
    .split('\n')
    .flatMap((line) => wrapLine(line, width))
    .map((row) => [{ ...look, text: row }]);
}

/** A paragraph with each `command` in colour. Spaces that do not break keep `readback demo` on one row. */
export function prose(text: string, width: number): Line[] {
  const unbreakable = text.replace(/`[^`]*`/g, (command) => command.replaceAll(' ', '\u00a0'));
  return wrapLine(unbreakable, width).map((row) =>
    row
      .split('`')
      .map((piece, index) => ({ text: piece.replaceAll('\u00a0', ' '), tone: index % 2 ? 'cyan' : 'plain' })),
  );
}
