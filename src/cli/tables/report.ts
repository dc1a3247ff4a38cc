import type { Api } from '../../api/api.ts';
import { choiceInWords } from '../../delivery/actions/choose.ts';
import { STATUS_STYLES } from '../../delivery/wording.ts';
import type { Choice } from '../../ledger/dialogs.ts';
import { headline, needsPerson, type ReportEntry, standingOf, tallyOf } from '../../plans/report.ts';
import { takeCells, widthOf } from '../../system/ansi/width.ts';
import { oneLine } from '../../system/text.ts';
import { formatClock } from '../../system/time.ts';
import { paint, print, table, truncate } from '../output.ts';

const INDENT = '    ';
const NAME_WIDTH = 24;
/** With less room than this beside its remedy, a note gets a row of its own. */
const MIN_NOTE_WIDTH = 16;
/** A day's choices would push what needs a person off the screen. */
const MAX_CHOICES = 10;

export function printReport({ since, entries, choices }: Awaited<ReturnType<Api['report']>>): void {
  const width = process.stdout.columns || Number(process.env.COLUMNS) || 80;
  const lines = [...reportLines(entries, since, width), ...choiceLines(choices)];
  print(lines.map((line) => truncate(line, width)));
}

/** Two rows a message at most, and three more, so that ten of them fit 24 rows with the shell's prompt. */
function reportLines(entries: ReportEntry[], since: number, width: number): string[] {
  const start = `${new Date(since).toDateString().slice(0, -5)} ${formatClock(since)}`;
  if (entries.length === 0) return [`Nothing was sent since ${start}, and nothing is under way.`];
  const rows = table(entries.map(cellsOf)).map((row, index) => [
    row,
    ...rowsBelow(entries[index] as ReportEntry, width),
  ]);
  const wrong = entries.filter(needsPerson).length;
  const rest = entries.slice(wrong);
  return [
    paint(wrong > 0 ? 'red' : 'bold', headline(entries)),
    ...rows.slice(0, wrong).flat(),
    '',
    paint('bold', `Since ${start}: ${rest.length > 0 ? tallyOf(rest) : 'nothing else'}`),
    ...rows.slice(wrong).flat(),
  ];
}

function choiceLines(choices: Choice[]): string[] {
  if (choices.length === 0) return [];
  const rest = choices.length > MAX_CHOICES ? `; the last ${MAX_CHOICES} follow, and --json has all` : '';
  const rows = choices
    .slice(-MAX_CHOICES)
    .map((choice) => [
      `  ${shortName(choice.agent)}`,
      paint('dim', formatClock(choice.at)),
      paint(choice.closed ? 'plain' : 'yellow', choiceInWords(choice)),
    ]);
  return ['', paint('bold', `Choices at dialogs: ${choices.length}${rest}`), ...table(rows)];
}

function cellsOf(entry: ReportEntry): string[] {
  const { id, to, status, preview, createdAt } = entry;
  const { glyph, colour } = needsPerson(entry)
    ? ({ glyph: '!', colour: 'red' } as const)
    : STATUS_STYLES[status];
  return [
    `${paint(colour, glyph)} ${shortName(to)}`,
    paint(needsPerson(entry) ? 'red' : 'plain', standingOf(entry)),
    paint('dim', `${formatClock(createdAt)} ${id}`),
    preview,
  ];
}

/** A long name loses its middle, since `build1:worker-…-12` differs from the others at both ends. */
function shortName(given: string): string {
  const name = oneLine(given);
  const excess = widthOf(name) - NAME_WIDTH;
  if (excess <= 0) return name;
  const dropped = takeCells(name, NAME_WIDTH / 2 + excess + 1);
  return `${takeCells(name, NAME_WIDTH / 2)}…${name.slice(dropped.length)}`;
}

/** The note is cut to make room for the remedy, which is of no use unless it is whole. */
function rowsBelow({ note, remedy, answerPreview }: ReportEntry, width: number): string[] {
  const said = oneLine([note, answerPreview && `→ ${answerPreview}`].filter(Boolean).join(' '));
  if (!remedy) return said ? [INDENT + said] : [];
  const room = width - widthOf(`${INDENT} · ${remedy}`);
  const command = paint('cyan', remedy);
  return room < MIN_NOTE_WIDTH
    ? [INDENT + said, INDENT + command]
    : [`${INDENT}${truncate(said, room)} · ${command}`];
}
