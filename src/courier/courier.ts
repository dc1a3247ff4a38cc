import { deliverAgain, settleOrphans } from '../delivery/deliver.ts';
import { hasArrived } from '../delivery/evidence/location.ts';
import type { Message } from '../delivery/message.ts';
import { evidenceOf } from '../delivery/progress.ts';
import type { Sender } from '../delivery/sender.ts';
import { lineOn, nextInLine } from '../delivery/waiting.ts';
import { describe } from '../delivery/wording.ts';
import { awaitsDelegates, ownTurnOf } from '../delivery/work.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Survey } from '../fleet/fleet.ts';
import type { Alarm } from '../ledger/alarms.ts';
import { Election } from '../ledger/roles.ts';
import { Mender } from '../plans/mender.ts';
import { advancePlans, mayGoUnaided } from '../plans/next.ts';
import { writeReportBacks } from '../plans/report-backs.ts';
import type { Config } from '../system/config/schema.ts';
import { codeOf, isDiskFull, isFailure, messageOf, orElse, warnOfBug } from '../system/errors.ts';
import { systemClock } from '../system/time.ts';
import type { AlarmRaiser } from './alarms.ts';
import { KeepAwake } from './awake.ts';
import type { Reviver } from './revive.ts';

/** An agent can look idle for a moment after it takes a message, before its turn shows. */
const TURN_START_MS = 600;
/** After a try that typed nothing, so that a pane which refuses is not tried at every look. */
const BACK_OFF_MS = 2000;
/** How long an idle agent's mail waits for the outcome of its last turn. One that waits for subagents has none for long. */
const OUTCOME_MS = 15_000;

export type Log = (line: string) => void;

/** Types waiting mail, sees work through and raises alarms, for as long as it is the one elected. */
export class Courier {
  readonly #sender: Sender;
  readonly #alarms: AlarmRaiser;
  readonly #election: Election;
  readonly #log: Log;
  readonly #tasks: Tasks;
  readonly #reviver: Reviver;
  readonly #mender: Mender;
  readonly #awake: KeepAwake | undefined;
  readonly #backOffUntil = new Map<string, number>();
  /** Since when each agent has been at rest with a turn still under way. */
  #atRestSince = new Map<string, number>();
  #isSettling = false;

  constructor(sender: Sender, config: Config, alarms: AlarmRaiser, reviver: Reviver, log: Log = () => {}) {
    this.#sender = sender;
    this.#alarms = alarms;
    this.#reviver = reviver;
    this.#election = new Election(sender.store.leases, 'courier', sender.socket);
    this.#log = log;
    this.#tasks = new Tasks(log);
    this.#mender = new Mender(sender, () => this.isElected(), log);
    this.#awake = config.keep_awake === false ? undefined : new KeepAwake(log);
  }

  isElected(): boolean {
    if (this.#sender.store.db.readOnly) return false;
    const isElected = orElse(undefined, isDiskFull, () => this.#election.isElected());
    if (isElected === undefined) this.#tasks.start(this.#alarms.announceFullDisk());
    if (isElected === false) this.#awake?.set(false);
    // On a full disk nobody can be elected, and nobody can type. Alarms must still go out.
    return isElected ?? true;
  }

  /** Starts what this survey calls for, and returns at once: a slow pane must not hold up the next one. */
  round(survey: Survey): void {
    if (!this.isElected()) return;
    const { agents, observations, noServer } = survey;
    const { socket, store } = this.#sender;
    const now = Date.now();
    this.#alarms.noteServer({ isGone: noServer !== null });
    // A step that only a person can free must not keep a laptop awake for days.
    const unfinished = [...store.messages.open(), ...store.messages.underWay()];
    const goesOn = (step: Message): boolean =>
      step.progress.status === 'delivered' || mayGoUnaided(step, now);
    this.#awake?.set(unfinished.some((each) => each.socket === socket && each.options.plan && goesOn(each)));
    for (const [key, until] of this.#backOffUntil)
      if (until <= systemClock.tick()) this.#backOffUntil.delete(key);
    const ready = this.#withOutcomeKnown(agents);
    const next = (): [Agent, Message][] => nextInLine(lineOn(store, socket), agents, now);
    // Another process may have read a failure since the survey.
    if (next().some(([agent]) => this.#isFree(agent, now))) advancePlans(this.#sender, agents);
    orElse(undefined, isDiskFull, () => writeReportBacks(this.#sender, agents, this.#alarms.patience));
    for (const job of this.#mender.round(survey)) this.#tasks.start(job);
    for (const [agent, message] of next()) {
      // The work that a follow-up belongs to is under way until it goes.
      const isReady = ready.has(agent) || message.options.continues;
      if (isReady && this.#isFree(agent, now) && !observations.get(agent.key)?.pane.inputOff)
        this.#tasks.start(this.#type(agent, message));
    }
    this.#tasks.start(this.#reviver.round(this.#log));
    this.#tasks.start(this.#settleOrphans());
    this.#raiseAlarms(agents);
    orElse(undefined, isFailure, () => store.tidy());
  }

  /** In place of a round whose survey failed: mail is late also while tmux hangs. Throws the error again. */
  failRound(error: unknown): never {
    if (codeOf(error) === 'no-tmux') this.#alarms.noteServer({ isGone: true });
    if (isDiskFull(error)) this.#tasks.start(this.#alarms.announceFullDisk());
    if (orElse(false, isFailure, () => this.isElected())) this.#raiseAlarms();
    throw error;
  }

  /** Finishes what it has started, and leaves the role to the next in line. */
  async resign(): Promise<void> {
    // If the ledger cannot be written, the place ends with this process.
    orElse(undefined, isFailure, () => this.#election.withdraw());
    this.#awake?.set(false);
    this.#mender.stop();
    await this.#tasks.ended();
  }

  /** An agent looks idle a moment before its failure can be read, and the next brief must not go in between. */
  #withOutcomeKnown(agents: Agent[]): Set<Agent> {
    const tick = systemClock.tick();
    const turns = this.#sender.store.messages.underWay().filter((each) => !awaitsDelegates(each));
    const underWay = new Set(turns.map(({ agent }) => agent));
    const atRest = agents.filter(
      ({ key, state }) => underWay.has(key) && (state === 'idle' || state === 'draft'),
    );
    this.#atRestSince = new Map(atRest.map(({ key }) => [key, this.#atRestSince.get(key) ?? tick]));
    return new Set(
      agents.filter(({ key }) => tick - (this.#atRestSince.get(key) ?? -Infinity) >= OUTCOME_MS),
    );
  }

  #isFree({ key, state, draftId }: Agent, now: number): boolean {
    const [last] = this.#sender.store.messages.lastTyped(key, 1);
    // A slash command can be recorded as done before the turn that it starts.
    const hasAnswered = last && !last.options.slash && ownTurnOf(last)?.answer?.source === 'transcript';
    const takenAt = (last && !hasAnswered && evidenceOf(last.progress)?.at) || 0;
    // After the clock has stepped back, that time is still to come.
    if (this.#backOffUntil.has(key) || Math.abs(now - takenAt) < TURN_START_MS) return false;
    // Delivered text that the agent kept in its box is cleared by the send.
    return (
      state === 'idle' || (state === 'draft' && draftId !== null && last !== undefined && hasArrived(last))
    );
  }

  async #type(agent: Agent, message: Message): Promise<void> {
    const sent = await deliverAgain(this.#sender, message, agent, 'the courier');
    if (!sent) return;
    if (!sent.progress.paste) this.#backOffUntil.set(agent.key, systemClock.tick() + BACK_OFF_MS);
    // The next look begins to follow its turn.
    else this.#sender.panes.turns.waker.wake();
    this.#log(`${sent.id} ${sent.progress.status}: ${describe(sent)}`);
  }

  async #settleOrphans(): Promise<void> {
    if (this.#isSettling) return;
    this.#isSettling = true;
    await settleOrphans(this.#sender).finally(() => {
      this.#isSettling = false;
    });
  }

  #raiseAlarms(agents?: Agent[]): void {
    const { turns } = this.#sender.panes;
    this.#tasks.logAlarms(this.#alarms.raiseDue(agents, (id) => turns.isSettling(id)));
    this.#tasks.start(this.#alarms.routes.postDue());
    if (agents) this.#tasks.start(this.#alarms.announceWaiting(agents));
  }
}

/** Work that no round waits for, such as an `on_alarm` command that takes 30 s. What fails is logged. */
export class Tasks {
  readonly #running = new Set<Promise<void>>();
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  start(task: Promise<void>): void {
    const running = task
      .catch((error) => warnOfBug(error) ?? this.#log(messageOf(error)))
      .finally(() => this.#running.delete(running));
    this.#running.add(running);
  }

  logAlarms(raising: Promise<Alarm[]>): void {
    const logged = raising.then((raised) => {
      for (const { detail } of raised) this.#log(`alarm: ${detail}`);
    });
    this.start(logged);
  }

  async ended(): Promise<void> {
    await Promise.all(this.#running);
  }
}
