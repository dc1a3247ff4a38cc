import type { Report } from '../../api/plans.ts';
import { wrapAtMost } from '../../deck/text/wrap.ts';
import { choiceInWords } from '../../delivery/actions/choose.ts';
import { STATUS_STYLES } from '../../delivery/wording.ts';
import type { Choice } from '../../ledger/dialogs.ts';
import { headline, needsPerson, type ReportEntry, standingOf, tallyOf } from '../../plans/report.ts';
import { takeCells, widthOf } from '../../system/ansi/width.ts';
import { groupBy } from '../../system/collections.ts';
import { oneLine, shellQuote, stripControls } from '../../system/text.ts';
import { formatClock } from '../../system/time.ts';
import { type Colour, paint, print, table, truncate } from '../output.ts';

const INDENT = '    ';
const NAME_WIDTH = 24;
/** What a row needs beside the name: the mark, the longest standing, the time and the id. */
const BESIDE_NAME = 30;
/** A check's output can be long, and `receipt` has all of it. */
const MAX_NOTE_ROWS = 8;
/** A day's choices would push what needs a person off the screen. */
const MAX_CHOICES = 10;
/** So would the hundred steps that wait behind one failure. */
const MAX_STEPS_ALIKE = 2;

export function printReport({ since, entries, choices, halt }: Report): void {
  const width = process.stdout.columns || Number(process.env.COLUMNS) || 80;
  const halted = halt ? wrapped('red', `! ${halt.what}. ${halt.advice}: ${halt.remedy}`, width) : [];
  print(
    halted,
    reportLines(entries, since, width),
    choiceLines(choices).map((line) => truncate(line, width)),
    resumeLines(entries),
  );
}

/** These are for pasting, and so are never cut. */
function resumeLines(entries: ReportEntry[]): string[] {
  const commands = new Map(
    entries.flatMap(({ to, resumeCommand, remedy }) =>
      resumeCommand && !remedy?.includes(resumeCommand) ? [[to, resumeCommand] as const] : [],
    ),
  );
  const rows = [...commands].map(([name, command]) => [
    `  ${oneLine(name)}`,
    paint('cyan', stripControls(command)),
  ]);
  return rows.length > 0 ? ['', paint('bold', 'To bring back the agents that exited:'), ...table(rows)] : [];
}

/** Most messages take two rows, so that ten of them fit 24 rows. A reason is wrapped, and a brief or an answer cut. */
function reportLines(entries: ReportEntry[], since: number, width: number): string[] {
  const start = `${new Date(since).toDateString().slice(0, -5)} ${formatClock(since)}`;
  if (entries.length === 0)
    return wrapped('plain', `Nothing was sent since ${start}, and nothing is under way.`, width);
  const nameWidth = Math.min(NAME_WIDTH, Math.max(width - BESIDE_NAME, 8));
  const rows = table(entries.map((entry) => cellsOf(entry, nameWidth))).map((row, index) => [
    truncate(row, width),
    ...rowsBelow(entries[index] as ReportEntry, width - INDENT.length).map((below) => INDENT + below),
  ]);
  for (const alike of stepsAlike(entries)) {
    const rest = alike.slice(MAX_STEPS_ALIKE);
    for (const [index] of rest) rows[index] = [];
    const [index, entry] = rest[0] as [number, ReportEntry];
    const command = `readback report --plan ${shellQuote(entry.plan ?? '')}`;
    rows[index] = [`  … and ${rest.length} more ${standingOf(entry)} · ${paint('cyan', command)}`];
  }
  const wrong = entries.filter(needsPerson).length;
  const rest = entries.slice(wrong);
  return [
    ...wrapped(wrong > 0 ? 'red' : 'bold', headline(entries), width),
    ...rows.slice(0, wrong).flat(),
    '',
    ...wrapped('bold', `Since ${start}: ${rest.length > 0 ? tallyOf(rest) : 'nothing else'}`, width),
    ...rows.slice(wrong).flat(),
  ];
}

/** The long lines of waiting steps: of one plan, for one agent, and with one remedy. Each step has its index. */
function stepsAlike(entries: ReportEntry[]): [number, ReportEntry][][] {
  const waiting = [...entries.entries()].filter(([, { plan, status }]) => plan && status === 'inbox');
  const lines = groupBy(waiting, ([, entry]) =>
    [entry.plan, entry.to, standingOf(entry), entry.remedy].join(),
  );
  return [...lines.values()].filter(({ length }) => length > 2 * MAX_STEPS_ALIKE);
}

function choiceLines(choices: Choice[]): string[] {
  if (choices.length === 0) return [];
  const rest = choices.length > MAX_CHOICES ? `; the last ${MAX_CHOICES} follow, and --json has all` : '';
  const rows = choices
    .slice(-MAX_CHOICES)
    .map((choice) => [
      `  ${shortName(choice.agent, NAME_WIDTH)}`,
      paint('dim', formatClock(choice.at)),
      paint(choice.closed ? 'plain' : 'yellow', choiceInWords(choice)),
    ]);
  return ['', paint('bold', `Choices at dialogs: ${choices.length}${rest}`), ...table(rows)];
}

function cellsOf(entry: ReportEntry, nameWidth: number): string[] {
  const { id, to, status, preview, createdAt } = entry;
  const { glyph, colour } = needsPerson(entry)
    ? ({ glyph: '!', colour: 'red' } as const)
    : STATUS_STYLES[status];
  return [
    `${paint(colour, glyph)} ${shortName(to, nameWidth)}`,
    paint(needsPerson(entry) ? 'red' : 'plain', standingOf(entry)),
    paint('dim', `${formatClock(createdAt)} ${id}`),
    preview,
  ];
}

/** A long name loses its middle, since `build1:worker-…-12` differs from the others at both ends. */
function shortName(given: string, width: number): string {
  const name = oneLine(given);
  const [half, excess] = [Math.floor(width / 2), widthOf(name) - width];
  if (excess <= 0) return name;
  const dropped = takeCells(name, half + excess + 1);
  return `${takeCells(name, half)}…${name.slice(dropped.length)}`;
}

/** A remedy is never cut or wrapped, since it is to be copied. */
function rowsBelow({ note, mended, remedy, answerPreview }: ReportEntry, width: number): string[] {
  const said = oneLine([mended, note].filter(Boolean).join('; '));
  const rows = said ? wrapped('plain', said, width) : [];
  const answer = answerPreview && `→ ${oneLine(answerPreview)}`;
  if (!remedy) return answer ? [...rows, truncate(answer, width)] : rows;
  if (answer) rows.push(truncate(answer, width));
  const last = rows.at(-1);
  return last && widthOf(`${last} · ${remedy}`) <= width
    ? rows.with(-1, `${last} · ${paint('cyan', remedy)}`)
    : [...rows, paint('cyan', remedy)];
}

function wrapped(colour: Colour, text: string, width: number): string[] {
  return wrapAtMost(MAX_NOTE_ROWS, text, width).map((row) => paint(colour, row.trimEnd()));
}
