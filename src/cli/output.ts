import { widthOf } from '../system/ansi/width.ts';
import type { Failure } from '../system/errors.ts';
import { oneLine, stripControls } from '../system/text.ts';

/** As timeout(1) exits. */
export const TIMED_OUT = 124;

const SGR = { red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36, dim: 2, bold: 1 } as const;
export type Colour = keyof typeof SGR | 'plain';

export function paint(colour: Colour, text: string): string {
  const inColour = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return colour === 'plain' || !inColour || !text ? text : `\x1b[${SGR[colour]}m${text}\x1b[0m`;
}

/** A long list goes in as an array: spread out, it would overflow the stack. */
export function print(...lines: (string | string[])[]): void {
  const all = lines.flat();
  if (all.length > 0) process.stdout.write(`${all.join('\n')}\n`);
}

export function printJson(...objects: (object | object[])[]): void {
  print(objects.flat().map(toJson));
}

export function toJson(object: object): string {
  // JSON leaves C1 controls as they are, and a terminal would act on them.
  const escaped = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  return JSON.stringify(object).replace(/[\x7f-\x9f]/g, escaped);
}

/** Writes to stdout as it is. False where the reader left before the end. */
export function writeStdout(text: string): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));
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

/** The tables in `tables/` are imported only when they are printed, since cli-truncate is slow to load. */
export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cellsIn(cell));
  }
  const padded = (cell: string, column: number): string =>
    cell + ' '.repeat((widths[column] ?? 0) - cellsIn(cell));
  return rows.map((row) => row.map(padded).join('  ').trimEnd());
}

function cellsIn(painted: string): number {
  return widthOf(stripControls(painted));
}
