import { failureAfterEcho } from '../../agents/failures.ts';
import type { Prompt, Turn } from '../../turns/turn.ts';
import { type Observation, screenOf } from '../observation.ts';
import { failure, WORKING } from './activity.ts';
import {
  echoesOf,
  endingOf,
  fillsScreen,
  isMarkerFor,
  lastEcho,
  markedEchoes,
  type Span,
  showsSubagents,
} from './rows.ts';

/** The rows of a prompt's turn. */
export interface ShownRows extends Span {
  /** The echo of a later prompt follows them. */
  isClosed: boolean;
}

/**
 * Undefined where the screen does not show which rows are its. `isWatched`: no other turn can have come and gone
 * since it was taken, so with no echo in view the rows are still its own.
 */
export function rowsOf(prompt: Prompt, agent: Observation, isWatched: boolean): ShownRows | undefined {
  const { history } = agent.reading;
  const later = prompt.laterTexts?.() ?? [];
  const marked = markedEchoes(agent);
  const isLast = isWatched && later.length === 0;
  if (prompt.readCode)
    return isLast ? { start: marked.at(-1)?.end ?? 0, end: history.length, isClosed: false } : undefined;
  const repeats = later.filter((text) => text === prompt.text).length;
  const folded = marked.filter((each) => isMarkerFor(prompt.text, agent, each));
  const echo = (folded.length > 0 ? folded : echoesOf(history, prompt.text)).at(-1 - repeats);
  const others = [...marked, ...later.flatMap((text) => echoesOf(history, text).slice(-1))];
  if (!echo) {
    const isPushedOff = isLast && others.length === 0 && fillsScreen(agent);
    return isPushedOff ? { start: 0, end: history.length, isClosed: false } : undefined;
  }
  let start = echo.end;
  // Messages that were taken together share the rows below the last of them.
  for (const other of others.toSorted((a, b) => a.start - b.start)) {
    if (other.start > start) return { start, end: other.start, isClosed: true };
    if (other.start === start) start = other.end;
  }
  return { start, end: history.length, isClosed: false };
}

/** The rows below the last echo. `typed` is the last text that readback typed into the agent. */
export function lastRows(agent: Observation, typed: string | undefined): Span | undefined {
  const { history } = agent.reading;
  const echo = lastEcho(agent, typed);
  // With no echo in view, the answer has pushed it off the screen, or nothing was asked.
  return echo || fillsScreen(agent) ? { start: echo?.end ?? 0, end: history.length } : undefined;
}

/** How these rows end a turn. Undefined where they are blank. */
export function shownEnd(agent: Observation, rows: ShownRows | Span): Turn | undefined {
  const { outcome, words } = endingOf(agent, rows);
  const reading = rows.end < agent.reading.history.length ? undefined : agent.reading;
  if (outcome === 'working') return reading && showsSubagents(agent) ? WORKING : undefined;
  if (outcome === 'interrupted' || outcome === 'unknown') return { outcome, detail: null, since: null };
  if (outcome === 'failed' || reading?.rule === 'usage-limit')
    return failure(outcome ? words : '', null, reading);
  if (!words.trim()) return undefined;
  return { outcome: 'answered', detail: null, since: null, answer: { text: words, source: 'screen' } };
}

/** A hook's refusal or a failed compaction, which can come after the echo. */
export function shownRefusal({ text }: Prompt, agent: Observation): Turn | undefined {
  const { failures } = agent.profile.history;
  const found = failureAfterEcho(text, { ...screenOf(agent), failures, tagsQueue: false });
  return found && failure(found.words, null, agent.reading);
}
