import type { Reading } from '../../agents/reading.ts';
import { SHELL_RULE } from '../../agents/tracked/shell.ts';
import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import { withoutWhitespace } from '../../system/text.ts';
import type { Prompt, Turn } from '../../turns/turn.ts';
import type { Observation } from '../observation.ts';
import { activityOf, failure, underWay, unknown, WORKING } from './activity.ts';
import { recordedEnd, unansweredEnd } from './recorded-end.ts';
import { TurnReader } from './records.ts';
import { showsSubagents } from './rows.ts';
import { rowsOf, shownEnd, shownRefusal } from './shown.ts';
import { findStart, ownStart } from './start.ts';

/** An agent may show idle before it has laid out its answer. On a loaded machine, Qwen took 300 ms more. */
export const LAYOUT_MS = 1000;
/** An agent that stays idle this long after its last sign of life is not going to answer. */
const QUIET_MS = 10_000;
/** A recorded end stands after this long, whatever the screen shows: no retry or stop hook is still to come. */
const STALE_MS = 120_000;
/** A look at a store in SQLite costs a query, so under a busy screen it is made this seldom. */
const QUERY_MS = 3000;
/** With no look for this long, a whole turn of someone else's may have passed. */
const UNWATCHED_MS = 30_000;

const EXITED = 'the agent exited';

/** Follows one prompt's turn, from look to look. */
export class Follower {
  /** Another look after `LAYOUT_MS` may settle it. */
  isSettling = false;
  readonly #format: TranscriptFormat | undefined;
  #reader: TurnReader | undefined;
  #hasSearched = false;
  /** The transcript turned out to be one that may be a neighbour's. */
  #isDisowned = false;
  #queriedAt = -Infinity;
  #restingSince: number | undefined;
  #boxlessSince: number | undefined;
  /** The last time at which its turn is known to have been the agent's latest. */
  #watchedAt: number;
  /** The last busy screen, in which the turn had not ended. */
  #seenBusy: Reading | undefined;

  constructor({ record, takenAt }: Prompt, format: TranscriptFormat | undefined) {
    this.#format = format;
    this.#reader = this.#format && record ? new TurnReader(this.#format, record) : undefined;
    this.#watchedAt = takenAt;
  }

  follow(prompt: Prompt, agent: Observation | undefined, isRunning: boolean): Turn | undefined {
    this.isSettling = false;
    const isResting = agent !== undefined && activityOf(agent.reading) === 'resting';
    this.#restingSince = isResting ? (this.#restingSince ?? agent.tick) : undefined;
    if (agent && agent.at - this.#watchedAt < UNWATCHED_MS) this.#watchedAt = agent.at;
    const [format, reader] = [this.#format, this.#read(prompt, agent)];
    if (!format || !reader) {
      if (agent) return this.#goneBehindWrapper(agent) ?? this.#fromScreen(prompt, agent);
      if (isRunning) return undefined;
      return this.#isDisowned ? unknown(EXITED) : failure(EXITED, null, undefined);
    }
    const turn = agent
      ? this.#fromRecords(format, reader, prompt, agent)
      : endUnseen(format, reader, isRunning);
    if (!turn || turn.outcome === 'working' || turn.outcome === 'blocked' || !prompt.record) return turn;
    const place = ownStart(format, reader.place, prompt, agent);
    if (place === reader.place) return turn;
    this.#isDisowned = !place;
    this.#reader = place && new TurnReader(format, place);
    return this.follow({ ...prompt, record: null }, agent, isRunning);
  }

  #read(prompt: Prompt, agent: Observation | undefined): TurnReader | undefined {
    const format = this.#format;
    if (!format || this.#isDisowned) return undefined;
    // Once at first, and again before the screen has the last word: a record can come after its echo.
    if (agent && !this.#reader && (!this.#hasSearched || this.#hasRested(agent))) {
      this.#hasSearched = true;
      const place = findStart(format, prompt, agent);
      this.#reader = place && new TurnReader(format, place);
    }
    const isCostly = format.rows && agent && activityOf(agent.reading) !== 'resting';
    if (!isCostly || agent.tick - this.#queriedAt >= QUERY_MS) {
      this.#queriedAt = agent?.tick ?? -Infinity;
      this.#reader?.readOn();
    }
    return this.#reader?.isReadable ? this.#reader : undefined;
  }

  #fromRecords(
    format: TranscriptFormat,
    reader: TurnReader,
    prompt: Prompt,
    agent: Observation,
  ): Turn | undefined {
    const { turn } = reader;
    const { reading } = agent;
    if (reader.isClosed) return endClosed(format, reader, prompt);
    const activity = activityOf(reading);
    const quietMs = agent.at - (turn.lastAt ?? prompt.takenAt);
    if (turn.awaitsSubagents) {
      if (activity !== 'resting') return underWay(reading);
      if (quietMs < STALE_MS || showsSubagents(agent)) return this.#waitsOn();
      return this.#settles(agent) ? unknown('its subagents never reported') : undefined;
    }
    const isMarkedAnswer = turn.end?.outcome === 'answered';
    if (activity !== 'resting') {
      // A dialog or a menu after a recorded answer is a person's. A busy screen may be a retry or a stop hook.
      const standsAfterMs = activity === 'working' ? STALE_MS : isMarkedAnswer ? LAYOUT_MS : QUIET_MS;
      const mayStand = quietMs >= standsAfterMs && (turn.end || activity === 'hidden');
      return (mayStand && recordedEnd(format, turn, reading)) || underWay(reading);
    }
    const end = recordedEnd(format, turn, reading);
    if (end && (isMarkedAnswer || (turn.end && quietMs >= LAYOUT_MS))) return end;
    if (!this.#settles(agent)) return undefined;
    if (turn.end) return end;
    // Some agents record no error or interrupt, so their last words may be a broken-off reply.
    const shown = this.#shownAtRest(prompt, agent);
    if (shown && shown.outcome !== 'answered') return shown;
    if (end) return end;
    if (!turn.hasActed && isCommand(prompt)) return commandEnd(turn.lastAt);
    const cut = unansweredEnd(format, turn);
    if (cut) return cut;
    // Claude takes back a prompt that is interrupted before its first word, and records nothing of that.
    if (!turn.hasActed && withoutWhitespace(reading.draft ?? '') === withoutWhitespace(prompt.text))
      return { outcome: 'interrupted', detail: null, since: null };
    if (!this.#isQuiet(agent, quietMs)) return undefined;
    return turn.retrying ? failure(turn.retrying, turn.lastAt ?? null, reading) : unknown(NO_END);
  }

  /** Behind a wrapper, only the screen tells that the agent has exited. */
  #goneBehindWrapper({ tracked, reading: { rule }, tick }: Observation): Turn | undefined {
    const isBoxless = tracked && [SHELL_RULE, 'no-box', 'nothing-drawn'].includes(rule);
    this.#boxlessSince = isBoxless ? (this.#boxlessSince ?? tick) : undefined;
    const isGone = tick - (this.#boxlessSince ?? tick) >= (rule === SHELL_RULE ? QUIET_MS : STALE_MS);
    return isGone ? failure(`${EXITED}, by the look of its pane`, null, undefined) : undefined;
  }

  #fromScreen(prompt: Prompt, agent: Observation): Turn | undefined {
    const { reading } = agent;
    if (activityOf(reading) !== 'resting') {
      const rows = reading === this.#seenBusy ? undefined : rowsOf(prompt, agent, false);
      this.#seenBusy = reading;
      return (rows?.isClosed && shownEnd(agent, rows)) || underWay(reading);
    }
    if (!this.#settles(agent)) return undefined;
    const shown = this.#shownAtRest(prompt, agent);
    if (shown?.outcome === 'working') return this.#waitsOn();
    if (isCommand(prompt) && !shown) return commandEnd(undefined);
    return shown ?? (this.#isQuiet(agent, agent.at - prompt.takenAt) ? unknown(NO_END) : undefined);
  }

  #shownAtRest(prompt: Prompt, agent: Observation): Turn | undefined {
    const rows = rowsOf(prompt, agent, this.#watchedAt === agent.at);
    const shown = rows && shownEnd(agent, rows);
    if (shown && shown.outcome !== 'answered') return shown;
    return shownRefusal(prompt, agent) ?? shown;
  }

  /** Its rest counts from when the subagents have gone, since the turn goes on a moment after that. */
  #waitsOn(): Turn {
    this.#restingSince = undefined;
    return WORKING;
  }

  #hasRested({ tick }: Observation, ms = LAYOUT_MS): boolean {
    return tick - (this.#restingSince ?? tick) >= ms;
  }

  #settles(agent: Observation): boolean {
    this.isSettling = !this.#hasRested(agent);
    return !this.isSettling;
  }

  /** After the clock has stepped back, the stored times are still to come, so a watched rest counts too. */
  #isQuiet(agent: Observation, quietMs: number): boolean {
    // A draft can take away an agent's sign that it is busy.
    const neededMs = agent.reading.state === 'draft' ? STALE_MS : QUIET_MS;
    return quietMs >= neededMs || this.#hasRested(agent, neededMs);
  }
}

const NO_END = 'nothing shows how its turn ended';

function isCommand({ text, readCode }: Prompt): boolean {
  return !readCode && /^\/[\w:-]+(\s|$)/.test(text);
}

function commandEnd(at: number | undefined): Turn {
  const source = at === undefined ? 'screen' : 'transcript';
  return { outcome: 'answered', detail: null, since: at ?? null, answer: { text: '', source } };
}

function endClosed(format: TranscriptFormat, { turn }: TurnReader, prompt: Prompt): Turn {
  const end = recordedEnd(format, turn, undefined);
  if (end) return end;
  return !turn.hasActed && isCommand(prompt)
    ? commandEnd(turn.lastAt)
    : (unansweredEnd(format, turn) ?? unknown(NO_END));
}

/** The agent has left its pane, for good or not. */
function endUnseen(
  format: TranscriptFormat,
  { turn, isClosed }: TurnReader,
  isRunning: boolean,
): Turn | undefined {
  const end = turn.awaitsSubagents ? undefined : recordedEnd(format, turn, undefined);
  if (isClosed) return end ?? unknown(NO_END);
  if (format.abortsAtExit && end?.outcome === 'interrupted')
    return isRunning ? undefined : failure(EXITED, end.since, undefined);
  if (isRunning) return turn.end && end;
  return end ?? failure(turn.retrying ? `${EXITED}, after: ${turn.retrying}` : EXITED, null, undefined);
}
