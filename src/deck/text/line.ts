import { widthOf } from '../../system/ansi/width.ts';
import { wrapLine } from './wrap.ts';

/** These are the terminal's own colours, so the deck follows its theme. */
export type Tone = 'plain' | 'dim' | 'red' | 'green' | 'yellow' | 'magenta' | 'cyan';

export interface Look {
  tone?: Tone;
  bold?: boolean;
  italic?: boolean;
  strikethrough?: boolean;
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

/** The same for phrases, each of which keeps its look. */
export function wrapPhrases(phrases: Line, width: number): Line[] {
  let [index, used] = [0, 0];
  function take(length: number): Line {
    const taken: Line = [];
    for (let left = length, phrase = phrases[index]; left > 0 && phrase; phrase = phrases[index]) {
      const text = phrase.text.slice(used, used + left);
      taken.push({ ...phrase, text });
      left -= text.length;
      used += text.length;
      if (used === phrase.text.length) [index, used] = [index + 1, 0];
    }
    return taken;
  }
  const lines = phrases
    .map(({ text }) => text)
    .join('')
    .split('\n');
  return lines.flatMap((line) => {
    const rows = wrapLine(line, width).map((row) => take(row.length));
    take('\n'.length);
    return rows;
  });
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
