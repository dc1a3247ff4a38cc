import { linesOf, plainOrRenderedEchoes } from '../agents/echoes.ts';
import { endingOf } from '../agents/ending.ts';
import { failureAfterEcho } from '../agents/failures.ts';
import { markerFits } from '../agents/pasted.ts';
import type { Profile } from '../agents/profile.ts';
import type { HistoryRow, Reading } from '../agents/reading.ts';
import type { Frame } from '../system/ansi/frame.ts';
import { parseRows } from '../system/ansi/rows.ts';
import { once } from '../system/memo.ts';
import { digestOf, lettersOf, withoutWhitespace } from '../system/text.ts';
import type { Tick } from '../system/time.ts';
import { argumentsOf, failure, IN_BACKGROUND, type Prompt, type Turn } from './turn.ts';

/** A conversation that takes up this share of the pane is more than a greeting. */
const FULL_SCREEN = 0.6;
const END_ROWS = 24;
const END_CHARS = 300;
/** So much of a command's arguments fits in the row that quotes them. */
const QUOTED_LETTERS = 20;

/** One look at an agent's pane. */
interface Look {
  profile: Profile;
  frame: Frame;
  reading: Reading;
  tick: Tick;
}

/** Rows `start` up to `end` of the conversation. */
interface Span {
  start: number;
  end: number;
  /** The echo of a later prompt follows them. */
  isClosed?: boolean;
}

/** `hidden`: a scrolled view or a person's menu, under which a turn may or may not be running. */
export type Activity = 'working' | 'dialog' | 'resting' | 'hidden';

/** What a screen shows of one turn. */
export interface Shown {
  reading: Reading;
  /** The echo of a later prompt follows its rows. */
  isClosed: boolean;
  /** They end in a mark such as "Worked for 3s", or in a notice. */
  isMarkedOver: boolean;
  /** How its rows end it. Undefined where they are blank, or not in view. */
  end: Turn | undefined;
  /** Its echo is in view, with nothing below it yet. */
  isBlank: boolean;
  /** A hook's refusal or a failed compaction, which can come after the echo. */
  refusal: Turn | undefined;
  /** Tasks run in the background, whichever turn started them. */
  hasTasks: boolean;
  /** Its rows last started a subagent, rather than collected one. Undefined where they show neither. */
  hasDelegated: boolean | undefined;
  /** The agent can draw a cut reply like a whole one. */
  hidesCuts: boolean | undefined;
}

/** What a screen says of the turn, rather than of the box. */
export function activityOf(reading: Reading): Activity {
  const { state, rule } = reading.live ?? reading;
  if (state === 'busy' || rule === 'compacting') return 'working';
  if (state === 'idle' || state === 'draft' || rule === 'usage-limit' || rule === 'survey') return 'resting';
  return state === 'blocked' && (rule === 'dialog' || rule === 'shell-focus') ? 'dialog' : 'hidden';
}

/** A reply has pushed its own first row, and with that Cline's spinner, out of view. */
export function mayStreamUnseen({ tally, history }: Reading): boolean {
  return tally !== undefined && !history.some(({ opens }) => opens);
}

/** The turn of `text`, on the rows that `findRows` gives. The screen is searched only for what the judge asks. */
export function shownIn(agent: Look, text: string | undefined, findRows: () => Span | undefined): Shown {
  const { reading, profile } = agent;
  const rows = once(findRows);
  // Above a later echo, a hook's refusal would pass for an answer.
  const earlier = (): Look => ({
    ...agent,
    reading: { ...reading, history: reading.history.slice(0, rows()?.end) },
  });
  const refused = once(() => (rows()?.isClosed ? refusalIn(earlier(), text) : undefined));
  const end = once(() => refused() ?? shownEnd(agent, rows()));
  const own = (): HistoryRow[] => reading.history.slice(rows()?.start ?? 0, rows()?.end ?? 0);
  return {
    reading,
    hidesCuts: profile.screen.hidesCuts,
    get isClosed() {
      return rows()?.isClosed ?? false;
    },
    get isMarkedOver() {
      return Boolean(refused() ?? own().findLast(({ opens, ending }) => opens || ending)?.ending);
    },
    get end() {
      return end();
    },
    get isBlank() {
      return rows() !== undefined && textOf(own()) === '';
    },
    get refusal() {
      return refusalIn(agent, text);
    },
    get hasTasks() {
      return showsTasks(agent);
    },
    get hasDelegated() {
      const { delegation } = profile.screen;
      const last =
        delegation &&
        own()
          .flatMap(({ text }) => [delegation.exec(text)])
          .findLast(Boolean);
      return last ? last.groups?.starts !== undefined : undefined;
    },
  };
}

/**
 * The rows of a prompt's turn, where the screen shows which they are. `isWatched`: no other turn can have come and
 * gone since it was taken, so if its answer has pushed its echo off the screen, the rows are still its own.
 */
export function rowsOf(prompt: Prompt, agent: Look, isWatched: boolean): Span | undefined {
  const { history } = agent.reading;
  const later = prompt.laterTexts?.() ?? [];
  const marked = markedEchoes(agent);
  const isLast = isWatched && later.length === 0;
  if (prompt.readCode) return isLast ? { start: marked.at(-1)?.end ?? 0, end: history.length } : undefined;
  const repeats = later.filter((text) => text === prompt.text).length;
  const folded = marked.filter((each) => isMarkerFor(prompt.text, agent, each));
  const whole = folded.length > 0 ? folded : echoesOf(history, prompt.text);
  const echo = (whole.length > 0 ? whole : commandEchoes(history, prompt.text)).at(-1 - repeats);
  const others = [...marked, ...later.flatMap((text) => echoesOf(history, text).slice(-1))];
  if (!echo) {
    const isPushedOff = isLast && others.length === 0 && fillsScreen(agent);
    return isPushedOff ? { start: 0, end: history.length } : undefined;
  }
  let start = echo.end;
  // Messages that were taken together share the rows below the last of them.
  for (const other of others.toSorted((a, b) => a.start - b.start)) {
    if (other.start > start) return { start, end: other.start, isClosed: true };
    if (other.start === start) start = other.end;
  }
  return { start, end: history.length };
}

/** The rows below the last echo. `typed` is the last text that readback typed into the agent. */
export function lastRows(agent: Look, typed: string | undefined): Span | undefined {
  const { history } = agent.reading;
  const echo = lastEcho(agent, typed);
  // With no echo in view, the answer has pushed it off the screen, or nothing was asked.
  return echo || fillsScreen(agent) ? { start: echo?.end ?? 0, end: history.length } : undefined;
}

function refusalIn({ reading, profile, frame, tick }: Look, text: string | undefined): Turn | undefined {
  const { failures } = profile.history;
  const size = `${frame.pane.width}x${frame.pane.height}`;
  const screen = { tick, size, reading, input: profile.input, failures, tagsQueue: false };
  const found = text === undefined ? undefined : failureAfterEcho(text, screen);
  return found && failure(found.words, null, found.kind === 'refused' ? 'other' : undefined, reading);
}

function shownEnd(agent: Look, rows: Span | undefined): Turn | undefined {
  if (!rows) return undefined;
  const {
    outcome,
    failure: kind,
    notice,
    reply,
  } = endingOf(agent.reading.history.slice(rows.start, rows.end));
  const reading = rows.end < agent.reading.history.length ? undefined : agent.reading;
  const answer = reply.trim() ? ({ text: reply, source: 'screen' } as const) : undefined;
  if (outcome === 'working') return reading && showsTasks(agent) ? IN_BACKGROUND : undefined;
  if (outcome === 'interrupted' || outcome === 'unknown') return { outcome, detail: null, since: null };
  if (reading?.limit) return failure(notice, null, 'usage-limit', reading);
  if (outcome === 'failed') return { ...failure(notice, null, kind), ...(kind === 'cut' && { answer }) };
  return answer && { outcome: 'answered', detail: null, since: null, answer };
}

export function echoesOf(history: HistoryRow[], text: string): Span[] {
  const filled = history.flatMap((row, index) => (linesOf([row]).length > 0 ? [index] : []));
  return plainOrRenderedEchoes(linesOf(history), text).map(({ start, end }) => ({
    start: filled[start] ?? 0,
    end: filled[end] ?? history.length,
  }));
}

/** A command that starts a turn may be echoed as its arguments alone, or as in "Code review started: ARGUMENTS". */
function commandEchoes(history: HistoryRow[], typed: string): Span[] {
  const words = argumentsOf(typed) ?? '';
  const head = lettersOf(words).slice(0, QUOTED_LETTERS);
  if (!head) return [];
  const quotes = history.flatMap(({ text }, start) => {
    if (!lettersOf(/: (.*)/.exec(text)?.[1] ?? '').startsWith(head)) return [];
    const end = history.findIndex((row, at) => at > start && row.text.trim() === '');
    return { start, end: end < 0 ? history.length : end };
  });
  return quotes.length > 0 ? quotes : echoesOf(history, words);
}

/** Every echo, whoever typed it. None for an agent that draws an echo as it draws a reply. */
export function markedEchoes({ profile, reading: { history, echoesUnmarked } }: Look): Span[] {
  if (echoesUnmarked || (profile.history.echo === null && !profile.history.shaded)) return [];
  return history.flatMap(({ opens }, start) => {
    if (opens !== 'user') return [];
    const below = history.slice(start + 1);
    const opening = below.findIndex((row) => row.opens !== null);
    // An agent that gives its answer no mark leaves only a blank row above it.
    const length = opening >= 0 ? opening : below.findIndex(({ text }) => text.trim() === '');
    return { start, end: length < 0 ? history.length : start + 1 + length };
  });
}

/** The last echo in view, and whether it is that of `typed`, the last text that readback typed into the agent. */
export function lastEcho(agent: Look, typed: string | undefined): (Span & { isOurs: boolean }) | undefined {
  const ours = typed === undefined ? undefined : echoesOf(agent.reading.history, typed).at(-1);
  const marked = markedEchoes(agent).at(-1);
  if (marked && marked.start >= (ours?.end ?? 0)) return { ...marked, isOurs: false };
  return ours && { ...ours, isOurs: true };
}

/** Whether an echo is the paste marker of this text, in an agent that echoes those. */
export function isMarkerFor(
  text: string,
  { profile: { input }, reading }: Look,
  { start, end }: Span,
): boolean {
  const shown = withoutWhitespace(textOf(reading.history.slice(start, end)));
  return input.echoesMarker === true && markerFits(shown, text, input);
}

export function fillsScreen({ reading, frame }: Look): boolean {
  const needed = (frame.pane.height ?? Infinity) * FULL_SCREEN;
  // Codex greets with a logo as tall as the pane.
  const worded = reading.history.filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
  return reading.history.length >= needed && worded.length >= needed / 2;
}

function showsTasks({ profile, frame, reading }: Look): boolean {
  const { subagents } = profile.screen;
  if (reading.background !== undefined) return true;
  return subagents !== undefined && parseRows(frame.ansi).some(({ text }) => subagents.test(text));
}

function textOf(rows: HistoryRow[]): string {
  return rows
    .map(({ text }) => text.trimEnd())
    .join('\n')
    .replace(/^\n+|\n+$/g, '');
}

/** Changes when the conversation goes on. It stays when the rows wrap anew, or a growing box pushes some off the top. */
export function digestOfEnd({ history }: Reading): string {
  const rows = history.slice(-END_ROWS).map(({ text }) => text);
  return digestOf(rows.join('').replace(/\s+/g, '').slice(-END_CHARS));
}
