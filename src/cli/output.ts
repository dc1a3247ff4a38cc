import { fstatSync } from 'node:fs';
import { takeCells, widthOf } from '../system/ansi/width.ts';
import type { Failure } from '../system/errors.ts';
import { oneLine, stripControls } from '../system/text.ts';

/** As timeout(1) exits. */
export const TIMED_OUT = 124;

const SGR = { red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36, dim: 2, bold: 1 } as const;
const RESET = '\x1b[0m';
export type Colour = keyof typeof SGR | 'plain';

export function paint(colour: Colour, text: string): string {
  const inColour = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return colour === 'plain' || !inColour || !text ? text : `\x1b[${SGR[colour]}m${text}${RESET}`;
}

/** A long list goes in as an array: spread out, it would overflow the stack. */
export function print(...lines: (string | string[])[]): void {
  const all = lines.flat();
  if (all.length > 0) process.stdout.write(`${all.join('\n')}\n`);
}

export function printJson(...objects: (object | object[])[]): void {
  print(objects.flat().map(toJson));
}

/** A command's result, as JSON or in words. */
export function printResult(
  { json }: { json?: boolean },
  result: object,
  ...words: (string | string[])[]
): void {
  if (json) printJson(result);
  else print(...words);
}

export function toJson(object: object): string {
  // JSON leaves C1 controls as they are, and a terminal would act on them.
  const escaped = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  return JSON.stringify(object).replace(/[\x7f-\x9f]/g, escaped);
}

/** Writes to stdout as it is. False where the reader left before the end, or it goes to /dev/null. */
export function writeStdout(text: string): Promise<false | 'printed'> {
  const goesNowhere = !process.stdout.isTTY && fstatSync(1).isCharacterDevice();
  return new Promise((resolve) =>
    process.stdout.write(text, (error) => resolve(!error && !goesNowhere && 'printed')),
  );
}

/** Whatever is not the result goes to stderr, so that stdout can be piped. */
export function printNote(line: string): void {
  process.stderr.write(`${stripControls(line)}\n`);
}

export function printFailure({ code, message }: Failure, json: boolean): void {
  if (json) printJson({ error: code, detail: message });
  printNote(`readback: ${message}`);
}

/** Says whose text follows, where several are printed. All but the first have a blank line above. */
export function heading(title: string, index: number): string {
  return `${index > 0 ? '\n' : ''}${paint('bold', `==> ${oneLine(title)} <==`)}`;
}

export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cellsIn(cell));
  }
  const padded = (cell: string, column: number): string =>
    cell + ' '.repeat((widths[column] ?? 0) - cellsIn(cell));
  return rows.map((row) => row.map(padded).join('  ').trimEnd());
}

/** Ends a line with `…` where it is wider than `width` cells. What is left keeps its colours. */
export function truncate(painted: string, width: number): string {
  if (width < 1) return '';
  if (cellsIn(painted) <= width) return painted;
  const { length } = takeCells(stripControls(painted), width - 1);
  const kept = new RegExp(`^(?:(?:\x1b\\[\\d+m)*.){${length}}`, 's').exec(painted)?.[0] ?? '';
  return `${kept}…${kept.includes('\x1b') ? RESET : ''}`;
}

function cellsIn(painted: string): number {
  return widthOf(stripControls(painted));
}
