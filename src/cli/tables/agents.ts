import type { ListedAgent } from '../../api/agents.ts';
import { type Agent, isHeldUp, lastWorkOf, stateStyle } from '../../fleet/agent.ts';
import type { OtherPane } from '../../machines/local/agents.ts';
import { oneLine } from '../../system/text.ts';
import { formatAge, formatClock } from '../../system/time.ts';
import { outcomeNote } from '../../turns/wording.ts';
import { paint, print, table, truncate } from '../output.ts';

const NOTE_WIDTH = 60;
const PLACE_WIDTH = 32;
/** In a narrower terminal, the note needs the room more than the repository does. */
const WIDE_COLUMNS = 100;
const NARROW_PLACE_WIDTH = 14;
const LEAST_BOUND_MS = 60_000;
const END_WORDS = {
  quit: '(quit)',
  crashed: '(crashed)',
  lost: '(lost with tmux)',
  failed: '(restart failed)',
};

export function printAgents(agents: ListedAgent[], others: OtherPane[]): void {
  const { columns } = process.stdout;
  const rows = agents.map((agent) => agentRow(agent, agent.undelivered, columns));
  print(fitted([...rows, ...others.map(otherPaneRow)], columns));
}

export function printChanges(agents: Agent[]): void {
  const { columns } = process.stdout;
  const clock = paint('dim', formatClock(Date.now(), { seconds: true }));
  const rows = agents.map((agent) => [clock, ...agentRow(agent, 0, columns)]);
  print(fitted(rows, columns));
}

/** The cells of an agent's line in `ls`. `columns` is the terminal's width, and undefined for a pipe. */
function agentRow(agent: Agent, undelivered: number, columns: number | undefined): string[] {
  const { glyph, word, colour } = stateStyle(agent);
  const width = columns ?? NOTE_WIDTH;
  const holdUp = isHeldUp(agent) ? outcomeNote(lastWorkOf(agent)) : null;
  const pressing = truncate(
    oneLine(agent.unreachable ?? holdUp ?? askedBy(agent) ?? agent.draft ?? ''),
    width,
  );
  const failure = agent.lastTurn === 'failed' && !agent.unreachable && failureNote(agent, pressing, width);
  const note = [
    undelivered > 0 && paint('magenta', `✉${undelivered}`),
    agent.queued && 'queued',
    agent.ended && paint(agent.ended === 'quit' ? 'dim' : 'red', END_WORDS[agent.ended]),
    agent.stall && paint('red', 'stalled:'),
    agent.endsWithQuestion && paint('yellow', 'asks:'),
    failure && paint('red', failure),
    agent.draftId && `(${agent.draftId})`,
    pressing || (!failure && workOf(agent, width)),
  ];
  return [
    `${paint(colour, glyph)} ${agent.name}`,
    agent.pane,
    agent.kind,
    paint(colour, word),
    ageOf(agent),
    paint('dim', placeOf(agent, columns)),
    note.filter(Boolean).join(' '),
  ];
}

function otherPaneRow({ id, host, session, command }: OtherPane): string[] {
  const place = host ? `${host}:${session}` : session;
  return [`  ${oneLine(place)}`, id, oneLine(command), 'no agent'].map((cell) => paint('dim', cell));
}

/** A table whose lines never wrap. */
function fitted(rows: string[][], columns: number | undefined): string[] {
  return table(rows).map((line) => (columns ? truncate(line, columns - 1) : line));
}

/** The command or file says more than "Do you want to proceed?". */
function askedBy({ dialog, question }: Agent): string | null {
  return dialog?.subject || question;
}

/** The answer follows an arrow, and gets the larger share. */
function workOf({ task, answerPreview }: Agent, width: number): string {
  if (!answerPreview) return truncate(task ?? '', width);
  return truncate(`${truncate(task ?? '', Math.floor(width / 5))} → ${answerPreview}`.trim(), width);
}

function placeOf({ repository, branch }: Agent, columns = Infinity): string {
  if (columns < WIDE_COLUMNS) return truncate(branch ?? '', NARROW_PLACE_WIDTH);
  return truncate([repository, branch && `(${branch})`].filter(Boolean).join(' '), PLACE_WIDTH);
}

/** A usage limit's notice is both its question and the cause of the failure, and is printed once. */
function failureNote({ lastTurnDetail, question }: Agent, beside: string, width: number): string {
  const cause = question ? '' : truncate(oneLine(lastTurnDetail ?? ''), beside ? NOTE_WIDTH / 2 : width);
  return cause ? `last turn failed: ${cause}` : 'last turn failed';
}

/** Where the age is not known, the least that it can be, or `?` if that says nothing. */
function ageOf({ stuck, draftSince, since, sinceKnown }: Agent): string {
  if (stuck && draftSince) return formatAge(Date.now() - draftSince);
  const ms = Date.now() - since;
  if (sinceKnown !== false) return formatAge(ms);
  return ms < LEAST_BOUND_MS ? '?' : `≥${formatAge(ms)}`;
}
