import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Reading } from '../../agents/reading.ts';
import { SHELL_RULE } from '../../agents/tracked/shell.ts';
import type { TranscriptEvent } from '../../agents/transcripts/events.ts';
import { START_UP_MS, type TranscriptFormat } from '../../agents/transcripts/format.ts';
import { isSystemError, orElse } from '../../system/errors.ts';
import { withoutInvisibles } from '../../system/text.ts';
import { judge, LAYOUT_MS, turnIn } from '../../turns/judge.ts';
import { activityOf, rowsOf, type Shown, shownIn } from '../../turns/screen.ts';
import { isUnderWay, type Prompt, type RecordPlace, type Turn } from '../../turns/turn.ts';
import type { Observation } from '../observation.ts';
import type { Profiles } from '../profiles.ts';
import { headOf, locationOf, writtenAt } from '../transcripts/locate.ts';
import { ownersIn, ownTranscripts } from '../transcripts/own.ts';
import { Transcript, WorkReader } from '../transcripts/read.ts';

/** A look at a transcript in SQLite costs a query, so under a busy screen it is made this seldom. */
const QUERY_MS = 3000;
/** With no look for this long, a whole turn of someone else's may have passed. */
const UNWATCHED_MS = 30_000;
/** An echo can be drawn, and seen, this long before its record is written. */
const RECORD_LAG_MS = 5000;
/** A turn that another process saw end is never asked about again. */
const FORGET_MS = 60_000;

/** Follows the turns of a tmux server's agents. */
export class Turns {
  /** By message id, the one longest unused first. */
  readonly #followers = new Map<string, { follower: Follower; usedTick: number }>();
  readonly #profiles: Profiles;

  constructor(profiles: Profiles) {
    this.#profiles = profiles;
  }

  /**
   * What has become of the turn that took a prompt. Undefined where this look tells nothing new. `agent` is
   * undefined once it has left its pane, and `isRunning` is true also of one that is only suspended.
   */
  follow(prompt: Prompt, agent: Observation | undefined, isRunning: boolean): Turn | undefined {
    const turn = this.#followerOf(prompt).follow(prompt, agent, isRunning);
    if (turn && !isUnderWay(turn.outcome)) this.#followers.delete(prompt.id);
    return turn;
  }

  /** Whether another look in a moment would settle the turn, as when the screen must first stand still. */
  isSettling(id: string): boolean {
    return this.#followers.get(id)?.follower.isSettling ?? false;
  }

  #followerOf(prompt: Prompt): Follower {
    const follower =
      this.#followers.get(prompt.id)?.follower ??
      new Follower(prompt, this.#profiles.of(prompt.kind)?.transcript);
    const tick = performance.now();
    this.#followers.delete(prompt.id);
    this.#followers.set(prompt.id, { follower, usedTick: tick });
    for (const [id, { usedTick }] of this.#followers) {
      if (tick - usedTick < FORGET_MS) break;
      this.#followers.delete(id);
    }
    return follower;
  }
}

/** Gathers the facts of one prompt's turn from look to look, and asks the judge. */
class Follower {
  isSettling = false;
  readonly #format: TranscriptFormat | undefined;
  #reader: WorkReader | undefined;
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
    this.#reader = format && record ? new WorkReader(format, record) : undefined;
    this.#watchedAt = takenAt;
  }

  follow(prompt: Prompt, agent: Observation | undefined, isRunning: boolean): Turn | undefined {
    const { restedMs, boxlessMs } = this.#watch(agent);
    const [format, reader] = [this.#format, this.#read(prompt, agent, restedMs)];
    const verdict = judge({
      work: reader?.work,
      screen: agent && this.#shown(prompt, agent),
      typed: prompt.readCode ? undefined : prompt.text,
      isClosed: reader?.isClosed,
      isLate: format?.isLate,
      isSuspended: isRunning,
      mayHaveEnded: this.#isDisowned,
      quietMs: agent ? agent.at - (reader?.work?.lastAt ?? prompt.takenAt) : 0,
      restedMs,
      boxlessMs,
    });
    this.isSettling = verdict === 'settling';
    const turn = turnIn(verdict);
    // Its rest counts from when its subagents have gone, since the turn goes on a moment after that.
    if (turn?.outcome === 'working') this.#restingSince = undefined;
    if (!turn || isUnderWay(turn.outcome) || !format || !reader?.work || !prompt.record) return turn;

    const place = ownStart(format, reader.place, prompt, agent);
    if (place === reader.place) return turn;
    this.#isDisowned = !place;
    this.#reader = place && new WorkReader(format, place);
    return this.follow({ ...prompt, record: null }, agent, isRunning);
  }

  #watch(agent: Observation | undefined): { restedMs: number; boxlessMs: number } {
    const tick = agent?.tick ?? 0;
    const isResting = agent && activityOf(agent.reading) === 'resting';
    const isBoxless = agent?.tracked && [SHELL_RULE, 'no-box', 'nothing-drawn'].includes(agent.reading.rule);
    this.#restingSince = isResting ? (this.#restingSince ?? tick) : undefined;
    if (agent) this.#boxlessSince = isBoxless ? (this.#boxlessSince ?? tick) : undefined;
    if (agent && agent.at - this.#watchedAt < UNWATCHED_MS) this.#watchedAt = agent.at;
    return { restedMs: tick - (this.#restingSince ?? tick), boxlessMs: tick - (this.#boxlessSince ?? tick) };
  }

  #read(prompt: Prompt, agent: Observation | undefined, restedMs: number): WorkReader | undefined {
    const format = this.#format;
    if (!format || this.#isDisowned) return undefined;
    // Once at first, and again before the screen has the last word: a record can come after its echo.
    if (agent && !this.#reader && (!this.#hasSearched || restedMs >= LAYOUT_MS)) {
      this.#hasSearched = true;
      const place = findStart(format, ownTranscripts(agent), prompt);
      this.#reader = place && new WorkReader(format, place);
    }
    const isCostly = format.rows && agent && activityOf(agent.reading) !== 'resting';
    if (!isCostly || agent.tick - this.#queriedAt >= QUERY_MS) {
      this.#queriedAt = agent?.tick ?? -Infinity;
      this.#reader?.readOn();
    }
    return this.#reader;
  }

  #shown(prompt: Prompt, agent: Observation): Shown {
    const { reading } = agent;
    return shownIn(agent, prompt.text, () => {
      if (reading === this.#seenBusy) return undefined;
      if (activityOf(reading) !== 'resting') this.#seenBusy = reading;
      return rowsOf(prompt, agent, this.#watchedAt === agent.at);
    });
  }
}

/**
 * Two agents in one folder that get the same text at once may each be proved by the other's record. Returns the
 * agent's own record, or undefined where that cannot be told.
 */
function ownStart(
  format: TranscriptFormat,
  place: RecordPlace,
  prompt: Prompt,
  agent: Observation | undefined,
): RecordPlace | undefined {
  if (!format.isShared?.(headOf(place.path))) return place;
  const owners = agent ? ownersIn(locationOf(agent), agent) : undefined;
  if (owners?.get(place.path) === 'own') return place;
  const others = (owners ? [...owners.keys()] : filesBeside(place, prompt)).filter(
    (path) => path !== place.path,
  );
  const own = others.filter((path) => owners?.get(path) === 'own');
  return findStart(format, own, prompt) ?? (findStart(format, others, prompt) ? undefined : place);
}

function filesBeside({ path }: RecordPlace, { typedAt }: Prompt): string[] {
  return orElse([], isSystemError, () => readdirSync(dirname(path)))
    .map((name) => join(dirname(path), name))
    .filter((each) => each.endsWith('.jsonl') && writtenAt(each) >= (typedAt ?? 0));
}

/** Where the turn of a prompt begins, in the first of these transcripts that holds it. */
function findStart(format: TranscriptFormat, paths: string[], prompt: Prompt): RecordPlace | undefined {
  const { readCode, typedAt, takenAt } = prompt;
  const words = withoutInvisibles(prompt.text);
  const latest = takenAt + (format.isLate ? START_UP_MS : RECORD_LAG_MS);
  const isOurs = ({ at = 0, ...event }: TranscriptEvent): boolean =>
    event.is === 'prompt' &&
    at >= (typedAt ?? takenAt) &&
    at <= latest &&
    withoutInvisibles(event.text) === words;
  for (const path of paths) {
    const transcript = new Transcript(format, path);
    const newRecords = transcript.follow(transcript.log.tail());
    for (const { line, events, start } of newRecords())
      if (readCode ? line.includes(readCode) : events.some(isOurs)) return { path, offset: start };
  }
  return undefined;
}
