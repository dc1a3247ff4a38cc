import { wrapLine } from './wrap.ts';

const MARGINS = 2;
// Replaces the spaces of a command while wrapping, so that `readback demo` stays on one row.
const NO_BREAK_SPACE = '\u00a0';

interface Piece {
  text: string;
  isCommand: boolean;
}

/** The rows of a paragraph in a panel this wide, each split where a `command` starts and ends. */
export function wrapProse(text: string, width: number): Piece[][] {
  const unbreakable = text.replace(/`[^`]*`/g, (command) => command.replaceAll(' ', NO_BREAK_SPACE));
  return wrapLine(unbreakable, width - MARGINS).map((row) =>
    row
      .split('`')
      .map((piece, index) => ({ text: piece.replaceAll(NO_BREAK_SPACE, ' '), isCommand: index % 2 === 1 })),
  );
}
