import type { Reading } from '../../agents/reading.ts';
import { SHELL_RULE } from '../../agents/tracked/shell.ts';
import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import { judge, LAYOUT_MS, turnIn } from '../../turns/judge.ts';
import { activityOf, lastEcho, markedEchoes, rowsOf, type Shown, shownIn } from '../../turns/screen.ts';
import { STALL_AFTER_MS } from '../../turns/stall.ts';
import { isUnderWay, type Prompt } from '../../turns/turn.ts';
import { Watch } from '../../turns/watch.ts';
import type { End } from '../../turns/work.ts';
import type { Observation } from '../observation.ts';
import type { Profiles } from '../profiles.ts';
import { ownTranscripts } from '../transcripts/own.ts';
import { WorkReader } from '../transcripts/work-reader.ts';
import { Examination, type FollowedTurn, type Stored } from './checkups.ts';
import { findStart, ownStart } from './start.ts';
import { daemonsOf } from './tools.ts';
import { HURRY_MS, type Rest, Waker, type WatchedTurn } from './waker.ts';

/** A query of SQLite, or a search for a transcript's sequel, is made this seldom, but for when a turn has just ended. */
const QUERY_MS = 3000;
/** With no look for this long, a whole turn of someone else's may have passed. */
const UNWATCHED_MS = 30_000;
/** A turn that another process saw end is never asked about again. */
const FORGET_MS = 60_000;

/** Follows the turns of a tmux server's agents. */
export class Turns {
  readonly waker: Waker = new Waker();
  /** By message id, the one longest unused first. */
  readonly #followers = new Map<string, { follower: Follower; usedTick: number }>();
  readonly #profiles: Profiles;
  readonly #stallAfterMs: number;

  constructor(profiles: Profiles, stallAfterMs: number = STALL_AFTER_MS) {
    this.#profiles = profiles;
    this.#stallAfterMs = stallAfterMs;
  }

  /**
   * What has become of the turn that took a prompt. Undefined where this look tells nothing new. `agent` is
   * undefined once it has left its pane, and `isRunning` is true also of one that is only suspended.
   */
  follow(
    prompt: Prompt,
    agent: Observation | undefined,
    isRunning: boolean,
    stored?: Stored,
  ): FollowedTurn | undefined {
    const follower = this.#followerOf(prompt, stored);
    const turn = follower.follow(prompt, agent, isRunning, stored);
    follower.isUnderWay = isUnderWay((turn ?? stored?.turn)?.outcome ?? 'working');
    if (turn?.outcome === 'answered') this.#followers.delete(prompt.id);
    return turn;
  }

  /** Whether another look in a moment would settle the turn, as when the screen must first stand still. */
  isSettling(id: string): boolean {
    return this.#followers.get(id)?.follower.isSettling ?? false;
  }

  /** Rests between two looks, until the transcript of a turn that is under way records its end. */
  resting(rest: Rest, stop?: AbortSignal): Promise<void> {
    const recent = [...this.#followers.values()].filter(
      ({ usedTick }) => performance.now() - usedTick < FORGET_MS,
    );
    return this.waker.during(
      recent.flatMap(({ follower }) => follower.watched ?? []),
      rest,
      stop,
    );
  }

  /** For a process that leaves the polling to another: whether it must look to follow this turn by its transcript. */
  needsLook(id: string): boolean {
    const { follower, usedTick = -Infinity } = this.#followers.get(id) ?? {};
    const tick = performance.now();
    return tick - usedTick > FORGET_MS / 2 || tick - (follower?.watched?.readEnd() ?? -Infinity) < HURRY_MS;
  }

  #followerOf(prompt: Prompt, stored: Stored | undefined): Follower {
    const follower =
      this.#followers.get(prompt.id)?.follower ??
      new Follower(prompt, stored, this.#profiles.of(prompt.kind)?.transcript, this.#stallAfterMs);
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
  isUnderWay = true;
  readonly #prompt: Prompt;
  readonly #format: TranscriptFormat | undefined;
  readonly #stallAfterMs: number;
  readonly #screens = new Watch();
  #reader: WorkReader | undefined;
  /** The recorded end of its work, and when that was first read. */
  #end: { end: End; tick: number } | undefined;
  #hasSearched = false;
  /** The transcript turned out to be one that may be a neighbour's. */
  #isDisowned = false;
  #queriedAt = -Infinity;
  #restingSince: number | undefined;
  #unbusySince: number | undefined;
  #busyAt: number | undefined;
  #boxlessSince: number | undefined;
  /** The last time at which its turn is known to have been the agent's latest. */
  #watchedAt: number;
  /** The last busy screen, in which the turn had not ended. */
  #seenBusy: Reading | undefined;

  constructor(
    prompt: Prompt,
    stored: Stored | undefined,
    format: TranscriptFormat | undefined,
    stallAfterMs: number,
  ) {
    const { record, takenAt } = prompt;
    this.#prompt = prompt;
    this.#format = format;
    this.#stallAfterMs = stallAfterMs;
    this.#reader = format && record ? new WorkReader(format, record, stored?.bookmark?.skips) : undefined;
    this.#watchedAt = takenAt;
    Object.assign(this.#screens, stored?.bookmark?.tasksSeen);
  }

  follow(
    prompt: Prompt,
    agent: Observation | undefined,
    isRunning: boolean,
    stored: Stored | undefined,
  ): FollowedTurn | undefined {
    const spans = this.#watch(agent);
    const [format, reader] = [this.#format, this.#read(prompt, agent, spans.restedMs, stored)];
    this.isSettling = false;
    const ended = stored && !isUnderWay(stored.turn.outcome) ? stored.turn : undefined;
    if (ended && !(agent && isTakenUp(ended, prompt, agent, reader))) return undefined;

    const screen = agent && this.#shown(prompt, agent);
    if (screen) this.#screens.see(screen, agent.at);
    const examination = new Examination({ prompt, stored, agent, reader, stallAfterMs: this.#stallAfterMs });
    const verdict = judge({
      work: reader?.work,
      screen,
      watch: this.#screens,
      releasedShells: examination.releasedShells,
      now: agent?.at,
      typed: prompt.readCode ? undefined : prompt.text,
      isClosed: reader?.isClosed,
      isLate: format?.isLate,
      isSuspended: agent ? isRunning : isRunning || this.#runsInDaemon(),
      mayHaveEnded: this.#isDisowned,
      quietMs: agent ? agent.at - (reader?.work?.lastAt ?? prompt.takenAt) : 0,
      busyAt: this.#busyAt,
      ...spans,
    });
    this.isSettling = verdict === 'settling';
    const turn = turnIn(verdict) ?? (ended ? undefined : stored?.turn);
    // Its rest counts from when its subagents have gone, since the turn goes on a moment after that.
    if (turnIn(verdict)?.outcome === 'working') this.#restingSince = undefined;
    const { hasSeenTasks, tasksEndedAt } = this.#screens;
    if (turn && isUnderWay(turn.outcome))
      return examination.withProgress(turn, screen, { hasSeenTasks, tasksEndedAt });
    if (!turn || !format || !reader?.work || !prompt.record) return turn;

    const place = ownStart(format, reader.place, prompt, agent);
    if (place === reader.place) return { ...turn, progressAt: reader.work.lastAt };
    this.#isDisowned = !place;
    this.#reader = place && new WorkReader(format, place);
    return this.follow({ ...prompt, record: null }, agent, isRunning, stored);
  }

  /** Not for a transcript in SQLite, where each write to any session would cost a query for each agent. */
  get watched(): WatchedTurn | undefined {
    if (!this.isUnderWay || !this.#reader || this.#format?.rows) return undefined;
    const readEnd = (): number | undefined => {
      this.#readOn();
      const end = this.#reader?.work?.end;
      if (end !== this.#end?.end) this.#end = end && { end, tick: performance.now() };
      return this.#end?.tick;
    };
    return { path: this.#reader.path, readEnd };
  }

  /** Codex's daemon finishes a turn whose pane has closed. */
  #runsInDaemon(): boolean {
    const work = this.#reader?.work;
    return work !== undefined && (!work.end || work.awaitsTasks) && daemonsOf(this.#reader).length > 0;
  }

  #watch(agent: Observation | undefined): Record<'restedMs' | 'unbusyMs' | 'boxlessMs', number> {
    const tick = agent?.tick ?? 0;
    const activity = agent && activityOf(agent.reading);
    const isBoxless = agent?.tracked && [SHELL_RULE, 'no-box', 'nothing-drawn'].includes(agent.reading.rule);
    this.#restingSince = activity === 'resting' ? (this.#restingSince ?? tick) : undefined;
    this.#unbusySince = activity === 'working' ? undefined : (this.#unbusySince ?? agent?.tick);
    if (activity === 'working') this.#busyAt = agent?.at;
    if (agent) this.#boxlessSince = isBoxless ? (this.#boxlessSince ?? tick) : undefined;
    if (agent && agent.at - this.#watchedAt < UNWATCHED_MS) this.#watchedAt = agent.at;
    const since = (start = tick): number => tick - start;
    return {
      restedMs: since(this.#restingSince),
      unbusyMs: since(this.#unbusySince),
      boxlessMs: since(this.#boxlessSince),
    };
  }

  #read(
    prompt: Prompt,
    agent: Observation | undefined,
    restedMs: number,
    stored: Stored | undefined,
  ): WorkReader | undefined {
    const format = this.#format;
    if (!format || this.#isDisowned) return undefined;
    // Once at first, and again before the screen has the last word: a record can come after its echo.
    const mayEnd = restedMs >= LAYOUT_MS && (!stored || isUnderWay(stored.turn.outcome));
    if (agent && !this.#reader && (!this.#hasSearched || mayEnd)) {
      this.#hasSearched = true;
      const place = findStart(format, ownTranscripts(agent), prompt);
      this.#reader = place && new WorkReader(format, place, stored?.bookmark?.skips);
    }
    const isUrgent = !agent || (activityOf(agent.reading) === 'resting' && restedMs < QUERY_MS);
    const isDue = isUrgent || agent.tick - this.#queriedAt >= QUERY_MS;
    if (isDue) this.#queriedAt = agent?.tick ?? -Infinity;
    if (isDue || !format.rows) this.#readOn();
    const hasLeft = (path: string): boolean => !agent || !ownTranscripts(agent).includes(path);
    if (isDue && format.carriesOn && this.#reader && hasLeft(this.#reader.path)) this.#reader.findSequel();
    return this.#reader;
  }

  #readOn(): void {
    if (this.#reader?.readOn() !== false) return;
    const { format, path } = this.#reader;
    const place = findStart(format, [path], this.#prompt, 0);
    if (place) this.#reader = new WorkReader(format, place);
    this.#reader.readOn();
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

/** Whether an agent has gone on, unprompted, with work that had failed or whose end was not known. */
function isTakenUp(
  ended: Stored['turn'],
  prompt: Prompt,
  agent: Observation,
  reader: WorkReader | undefined,
): boolean {
  const work = reader?.work;
  if (work) {
    // On a busy machine, a record can be written long after the time that it bears.
    const isLate = ended.outcome === 'unknown' && work.endSoFar?.kind === 'answered' && !work.awaitsTasks;
    return isLate || (work.end?.at ?? work.lastAt ?? 0) > ended.since;
  }
  // Where echoes have no mark, a person's prompt would pass for more of the answer.
  const isBusy = agent.at > ended.since && activityOf(agent.reading) === 'working';
  return isBusy && markedEchoes(agent).length > 0 && lastEcho(agent, prompt.text)?.isOurs === true;
}
