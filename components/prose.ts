import { wrapLine } from '../src/deck/text/cells.ts';
import { type Line, span } from '../src/deck/text/line.ts';

// Stands in for the spaces of a command while wrapping, which keeps the command on one row.
const GLUE = '\u00a0';

/** A paragraph wrapped inside a margin, with each `command` picked out. */
export function prose(text: string, width: number): Line[] {
  const glued = text.replace(/`[^`]*`/g, (command) => command.replaceAll(' ', GLUE));
  return wrapLine(glued, width - 2).map((row) => [
    span(' '),
    ...row.split('`').map((piece, index) => span(piece.replaceAll(GLUE, ' '), index % 2 ? 'cyan' : 'plain')),
  ]);
}
