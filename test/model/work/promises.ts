import { isDeepStrictEqual } from 'node:util';
import type { Message } from '../../../src/delivery/message.ts';
import { outcomeOf, type Standing } from '../../../src/delivery/progress.ts';
import { ownTurnOf } from '../../../src/delivery/work.ts';
import type { Agent as Listed } from '../../../src/fleet/agent.ts';
import type { Alarm } from '../../../src/ledger/alarms.ts';
import { INTERRUPT_KEY_BYTES, KEY_BYTES } from '../../../src/system/keys.ts';
import { isUnderWay } from '../../../src/turns/turn.ts';
import type { Agent, Turn } from './agent.ts';
import { MINUTE } from './plays.ts';
import type { Sent, World } from './world.ts';

export type PromiseName =
  | 'answered only once it has finished, and passed its check'
  | 'nothing goes before what it waits for'
  | 'an answer is whole, and its own'
  | 'no end is told that did not happen'
  | 'a receipt comes to say what is so'
  | 'each failure and stall is told once'
  | 'recovery keeps to its table'
  | 'each message is typed once'
  | 'nothing is typed over a draft or a dialog'
  | 'nothing is typed after --until, or under a pause'
  | 'recovery races nobody'
  | 'a passing fault is mended'
  | 'mail goes once it may'
  | 'the work comes to rest';

export interface Breach {
  promise: PromiseName;
  detail?: string;
  turn?: Turn;
  /** What readback said of that turn. */
  said?: Pick<Standing, 'outcome' | 'failure'>;
}

/** The table of docs/reference/states.md, stated apart from the product's: the least wait before each follow-up. */
const WAITS: Record<string, number[]> = {
  'usage-limit': Array(8).fill(0),
  transient: [0.5, 2, 8, 30].map((minutes) => minutes * MINUTE),
  cut: [0],
  empty: [0],
  question: [0],
  context: Array(8).fill(0),
  check: [0, 0],
  exited: [0, 0],
  stall: [0],
};
const MOST_FOLLOW_UPS = 8;
const DAY = 24 * 60 * MINUTE;
/** How long a receipt may lag behind the truth: as a rule, and where only a long silence can tell. */
const LAG_MS = { usual: 15_000, most: 4 * MINUTE };
/** A send that has begun is not called back. */
const SEND_MS = 50;

/** Holds each thing that readback does or says against what the simulated agents know. */
export class Referee {
  readonly breaches: Breach[] = [];
  readonly #world: World;
  readonly #followUps = new Map<Sent, number>();
  readonly #pasted: Message[] = [];
  readonly #interrupted = new Set<Turn>();
  #watchedSince = 0;
  #roundAt = 0;
  #seenAliveAt = 0;

  constructor(world: World) {
    this.#world = world;
  }

  breach(promise: PromiseName, detail?: string, more: Partial<Breach> = {}) {
    if (this.breaches.some((each) => each.promise === promise && each.turn === more.turn)) return;
    this.breaches.push({ promise, detail, ...more });
    this.#world.log(`BROKEN: ${promise}: ${detail}`);
  }

  atPaste(message: Message, agent: Agent) {
    const { now, pausedAt } = this.#world;
    const job = this.#world.jobOf(message);
    const isByCourier = message.options.continues || message.progress.late;
    if (this.#pasted.some(({ id }) => id === message.id)) this.breach('each message is typed once');
    if (agent.box || agent.hasDialog) this.breach('nothing is typed over a draft or a dialog');
    if (now > job.until + SEND_MS || (isByCourier && now > pausedAt + SEND_MS))
      this.breach('nothing is typed after --until, or under a pause');
    if (job.after && !this.#isDone(job.after))
      this.breach('nothing goes before what it waits for', undefined, { turn: job.after.turns.at(-1) });
    if (message.options.continues) this.#atFollowUp(job, message);
    else if (isByCourier && agent.turns.at(-1)?.state === 'usage-limit')
      this.breach('recovery races nobody', 'mail ended the wait for a reset', { turn: agent.turns.at(-1) });
    this.#pasted.push(message);
  }

  atKey(agent: Agent, bytes: string) {
    const { now, pausedAt, jobs } = this.#world;
    const turn = agent.running;
    if (agent.hasDialog || agent.box?.by === 'person')
      this.breach('nothing is typed over a draft or a dialog');
    if (bytes === KEY_BYTES.Enter && turn)
      this.breach('recovery races nobody', 'a key in mid-turn', { turn });
    if (bytes !== INTERRUPT_KEY_BYTES.Escape) return;
    const job = jobs.find(({ turns }) => turns.includes(turn));
    if (turn?.stall !== 'model') this.breach('recovery races nobody', 'it interrupted live work', { turn });
    else if (
      !job?.recover ||
      job.cancelledAt < now - SEND_MS ||
      agent.isTracked ||
      job.turns.some((each) => this.#interrupted.has(each))
    )
      this.breach('recovery keeps to its table', 'an interrupt', { turn });
    if (now > job?.until + SEND_MS || now > pausedAt + SEND_MS)
      this.breach('nothing is typed after --until, or under a pause');
    this.#interrupted.add(turn);
  }

  atCheck(job: Sent, input: string) {
    const turn = job.turns.at(-1);
    if (!hasFinished(turn, job))
      this.breach('answered only once it has finished, and passed its check', 'checked early', { turn });
    else this.#holdAnswer(job, input);
  }

  atAlarm({ id, cause, detail }: Alarm) {
    const job = this.#world.jobs.find((each) => each.id === id);
    if (!job || !['failed', 'unfinished', 'stalled'].includes(cause)) return;
    if (detail.includes('--until') && job.until === Infinity)
      this.breach('no end is told that did not happen', detail);
    const told = this.#world.alarms.filter((each) => each.id === id && each.cause === cause);
    const turn = job.turns.at(-1);
    const since = cause === 'stalled' ? turn.startedAt : (turn.ends.at(-1)?.at ?? turn.startedAt);
    const hasCause =
      cause === 'stalled'
        ? turn.stall || (turn.state === 'background' && job.agent.running?.stall)
        : turn.ends.some((end) => end.outcome !== 'answered') || this.#faultOf(job);
    if (!hasCause || told.some(({ at }) => at >= since))
      this.breach('each failure and stall is told once', `${cause}, ${hasCause ? 'again' : 'falsely'}`, {
        turn,
      });
  }

  /** After each look of any process. */
  atRound(listed: Listed[], { isFresh = false } = {}) {
    const { now, jobs, agents, ledger } = this.#world;
    if (!isFresh) {
      if (now - this.#roundAt > 30_000) this.#watchedSince = now;
      this.#roundAt = now;
    }
    for (const job of jobs) {
      for (const turn of job.turns) this.#holdTurn(turn, ownTurnOf(ledger.messages.get(turn.id)), isFresh);
      const { progress, options } = ledger.messages.get(job.id);
      const followUps = options.followUps?.length ?? 0;
      if (
        followUps > (this.#followUps.get(job) ?? 0) &&
        looksBusy(job.agent) &&
        job.agent.running?.startedAt < ledger.messages.get(options.followUps.at(-1)).createdAt
      )
        this.breach('recovery races nobody', 'a follow-up was made for a busy agent');
      this.#followUps.set(job, followUps);
      if (progress.status !== 'delivered' || progress.outcome !== 'answered') continue;
      const turn = job.turns.at(-1);
      if (this.#isDone(job)) this.#holdAnswer(job, ledger.messages.text(progress.answer.digest));
      else
        this.breach('answered only once it has finished, and passed its check', undefined, {
          turn,
          said: progress,
        });
    }
    for (const { key, name, state, lastTurn } of listed) {
      const last = this.#world.agent(name).turns.at(-1);
      if (
        state === 'idle' &&
        last?.id &&
        isPlainlyAnswered(last, now) &&
        ownTurnOf(ledger.messages.get(last.id))?.outcome === 'working'
      )
        this.breach('a receipt comes to say what is so', 'one look at a recorded answer was not enough', {
          turn: last,
        });
      const turn = agents.find((agent) => agent.key === key && agent.exitedAt)?.turns.at(-1);
      if (
        lastTurn === 'failed' &&
        turn?.ending.outcome === 'answered' &&
        now - turn.ending.at > MINUTE &&
        turn.ending.at > this.#seenAliveAt + MINUTE
      )
        this.breach('no end is told that did not happen', '`ls` says failed', { turn });
    }
    if (agents.every(({ exitedAt }) => !exitedAt)) this.#seenAliveAt = now;
  }

  atEnd() {
    const { jobs, ledger, alarms, notices } = this.#world;
    for (const job of jobs) {
      const { progress } = ledger.messages.get(job.id);
      const turn = job.turns.at(-1);
      const told = (...causes: string[]) =>
        alarms.some(
          ({ id, cause, at }) => id === job.id && causes.includes(cause) && at >= (turn?.startedAt ?? 0),
        );
      if (progress.status === 'cancelled') continue;
      if (!turn) {
        if (this.#mayGo(job)) this.breach('mail goes once it may', JSON.stringify(progress));
        else if (progress.reason !== 'after' && !told('held', 'overdue', 'expired', 'unconfirmed'))
          this.breach('each failure and stall is told once', 'it never went');
        continue;
      }
      const [fault, outcome] = [this.#faultOf(job), outcomeOf(progress)];
      const more = { turn, said: ownTurnOf(ledger.messages.get(turn.id)) };
      if (this.#isDone(job)) {
        if (outcome !== 'answered')
          this.breach('a receipt comes to say what is so', `finished, and ${outcome}`, more);
        continue;
      }
      const isNews = job.recover || !turn.ending || !['interrupted', 'unknown'].includes(turn.ending.outcome);
      if (isNews && !(told(turn.ending ? 'failed' : 'stalled', 'unfinished') && notices.length > 0))
        this.breach('each failure and stall is told once', `${fault} was never told; it is ${outcome}`, more);
      if (
        this.#whyNotMend(job, fault, turn.resetsAt ?? turn.ending?.at) === undefined &&
        !this.#isHindered(job)
      )
        this.breach('a passing fault is mended', fault, more);
    }
    const texts = notices.map(({ detail, at }) => `${at} ${detail}`);
    if (new Set(texts).size < texts.length)
      this.breach('each failure and stall is told once', 'a notice came twice');
  }

  #atFollowUp(job: Sent, { options: { purpose } }: Message) {
    const { now } = this.#world;
    const turn = job.turns.at(-1);
    const fault = this.#faultOf(job);
    if (!turn.ending || job.agent.running)
      return this.breach('recovery races nobody', `it is ${turn.state}`, { turn });
    const dueAt = Math.max(turn.resetsAt ?? 0, turn.ending.at + WAITS[fault]?.[this.#mendings(job, fault)]);
    const why =
      this.#whyNotMend(job, fault, now - SEND_MS) ??
      (now < dueAt
        ? 'too soon'
        : (purpose === 'compact' ? 'context' : purpose) !== fault
          ? `it is for ${purpose}`
          : undefined);
    if (why) this.breach('recovery keeps to its table', `${fault}: ${why}`, { turn });
    if (
      purpose === 'context' &&
      job.agent.turns.findLast(({ text }) => text === '/compact')?.startedAt < turn.startedAt
    )
      this.breach('recovery keeps to its table', 'it was not compacted', { turn });
  }

  /** Why no follow-up may go at this time, if none may. */
  #whyNotMend(job: Sent, fault: string, at: number) {
    const { agent, turns } = job;
    const taken = agent.turns.filter(
      ({ id }) => id && this.#world.ledger.messages.get(id).options.continues === job.id,
    );
    if (!job.recover || job.cancelledAt < at) return 'it is not wanted';
    if (this.#mendings(job, fault) >= (WAITS[fault]?.length ?? 0) || taken.length >= MOST_FOLLOW_UPS)
      return 'over its cap';
    if (at - turns[0].ends[0]?.at > DAY) return 'after a day';
    if (fault === 'context' && agent.habits.cannotCompact) return 'it cannot compact';
    const prompted = agent.turns.some(
      ({ id, startedAt }) => !id && startedAt >= (turns.at(-1).ending?.at ?? Infinity),
    );
    return prompted ? 'a person has taken over' : undefined;
  }

  /** Something that the manual names has kept recovery from its work. */
  #isHindered(job: Sent) {
    const { agent, turns, until, cancelledAt } = job;
    const turn = turns.at(-1);
    const isStuck = agent.running && agent.running !== turn;
    const cannotInterrupt =
      turn.stall &&
      (agent.isTracked || turn.isDeaf || agent.box || job.turns.some((each) => each !== turn && each.stall));
    const wasPrompted = agent.turns.some(({ id, startedAt }) => !id && startedAt > turns[0].startedAt);
    return (
      until < Infinity ||
      cancelledAt ||
      agent.exitedAt ||
      isStuck ||
      cannotInterrupt ||
      wasPrompted ||
      (looksBusy(agent) && !turn.stall)
    );
  }

  #mayGo({ agent, after, until }: Sent) {
    const hasFailed = agent.turns.some(({ ends }) => ends.some(({ outcome }) => outcome === 'failed'));
    const isReleased = !after || outcomeOf(this.#world.ledger.messages.get(after.id).progress) === 'answered';
    return (
      isReleased && until === Infinity && !hasFailed && !agent.exitedAt && !looksBusy(agent) && !agent.box
    );
  }

  #mendings({ turns }: Sent, fault: string) {
    return turns.filter(({ id }) => this.#world.ledger.messages.get(id).options.purpose === fault).length;
  }

  /** What is truly wrong with its latest turn. */
  #faultOf(job: Sent) {
    const turn = job.turns.at(-1);
    const { outcome, failure } = turn.ending ?? {};
    if (this.#interrupted.has(turn) || (!outcome && turn.stall === 'model')) return 'stall';
    if (outcome !== 'answered') return failure ?? outcome ?? turn.stall;
    if (job.check === undefined) return job.recover && turn.asks ? 'question' : undefined;
    return { failed: 'check', unusable: 'other' }[job.verdicts.get(turn)];
  }

  #isDone(job: Sent) {
    const turn = job.turns.at(-1);
    if (!turn || !hasFinished(turn, job)) return false;
    return job.check === undefined ? !this.#faultOf(job) : job.verdicts.get(turn) === 'passed';
  }

  /** The screen cannot tell a broken attempt from the rest, so an answer from there may hold one. */
  #holdAnswer(job: Sent, answer: string) {
    const turn = job.turns.at(-1);
    const since = job.turns.findLastIndex(
      (each) => each !== turn && each.ending?.outcome === 'answered' && job.verdicts.has(each),
    );
    const counted = job.turns
      .slice(since + 1)
      .filter((each) => each === turn || hasFinished(each, job) || each.ending?.failure === 'cut');
    const [whole, drawn] = [counted.flatMap(({ notes }) => notes), counted.flatMap(({ drawn }) => drawn)];
    const notes = [...answer.matchAll(/note (\d+)/g)].map(([, note]) => Number(note));
    const kept =
      turn.habits.transcript === 'whole'
        ? notes
        : notes.filter((note) => whole.includes(note) || !drawn.includes(note));
    if (!isDeepStrictEqual(kept, whole))
      this.breach('an answer is whole, and its own', `${notes} for ${whole}`, { turn });
  }

  /** What the judge says of one turn, against its truth. */
  #holdTurn(turn: Turn, said: Standing | undefined, isFresh: boolean) {
    if (!said) return;
    const { now, stirredAt } = this.#world;
    const words = `${said.outcome} ${said.failure ?? said.waitsFor ?? ''}`;
    const fits = (end: Turn['ending']) =>
      end?.outcome === said.outcome && end.failure === (said.failure ?? undefined);
    if (!isUnderWay(said.outcome) && !turn.ends.some(fits))
      return this.breach(
        'no end is told that did not happen',
        `${words}, for ${JSON.stringify(turn.ending ?? turn.state)}`,
        { turn, said },
      );
    const { agent, ending, state } = turn;
    const isSilent = ending && (ending.outcome === 'unknown' || agent.box || turn.resetsAt);
    const watchedMs = now - Math.max(stirredAt, this.#watchedSince);
    const isHidden =
      agent.cover && (turn.habits.transcript !== 'whole' || !ending || ending.outcome !== 'answered');
    // Work that an agent takes up again is followed from its first new record.
    const isUnrecorded = state === 'working' && turn.ends.length > 0 && agent.profile.transcript;
    // A goal belongs to the conversation, so it also holds a later prompt's outcome.
    const hasGoal = ending && agent.turns.some(({ task }) => task === 'goal');
    if (isFresh || isHidden || isUnrecorded || hasGoal || watchedMs < (isSilent ? LAG_MS.most : LAG_MS.usual))
      return;
    const isSo = ending ? fits(ending) : isUnderWay(said.outcome) && (said.waitsFor ?? 'working') === state;
    if (!isSo)
      this.breach('a receipt comes to say what is so', `${words}, for ${JSON.stringify(ending ?? state)}`, {
        turn,
        said,
      });
  }
}

/** A shell that is left open for ever counts as finished only by a check. */
function hasFinished(turn: Turn, { check }: Sent) {
  return turn.ending?.outcome === 'answered' || (turn.stall === 'background' && check !== undefined);
}

function isPlainlyAnswered({ ending, habits, notes, agent }: Turn, now: number) {
  const isRecorded = habits.transcript === 'whole' && habits.recordLagMs === 0 && now - ending?.at > 10;
  return (
    isRecorded && ending.outcome === 'answered' && notes.length > 0 && agent.turns.every(({ task }) => !task)
  );
}

function looksBusy(agent: Agent) {
  return agent.look().reading.state === 'busy';
}
