import type { Reading } from '../agents/reading.ts';
import { clearCutPrompt, interruptTurn } from '../delivery/actions/interrupt.ts';
import { recipientOf } from '../delivery/address.ts';
import { deliver, deliverAgain } from '../delivery/deliver.ts';
import type { Message } from '../delivery/message.ts';
import { evidenceOf, type Work } from '../delivery/progress.ts';
import type { Sender } from '../delivery/sender.ts';
import { describe } from '../delivery/wording.ts';
import { keepsAgent, ownTurnOf } from '../delivery/work.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Survey } from '../fleet/fleet.ts';
import type { Observation } from '../fleet/observation.ts';
import { wasPromptedSince } from '../fleet/turns/prompted.ts';
import { ignoreFailure, keepFailure } from '../system/errors.ts';
import { recordFollowUp } from './follow-up.ts';
import { type Circumstances, type History, hasCompacted, hasInterrupted } from './recovery.ts';
import { advanceWork, checkDue, closingWords, historyOf, joinAnswers, supervisedWork } from './work.ts';

/** More messages than an agent takes between a fault and its follow-up. */
const LATER_MESSAGES = 12;

/** The part of the courier that runs checks, interrupts stalled turns and sends follow-ups. */
export class Mender {
  readonly #sender: Sender;
  readonly #isElected: () => boolean;
  readonly #log: (line: string) => void;
  /** The ids of the messages for which a job is running. */
  readonly #occupied = new Set<string>();
  /** The screens that showed no prompt of a person's. */
  readonly #unprompted = new WeakSet<Reading>();
  readonly #stop = new AbortController();

  constructor(sender: Sender, isElected: () => boolean, log: (line: string) => void) {
    this.#sender = sender;
    this.#isElected = isElected;
    this.#log = log;
  }

  /** Starts the jobs that this survey calls for, one at a time for each message, and returns them. */
  round(survey: Survey): Promise<void>[] {
    return supervisedWork(this.#sender)
      .filter(({ id }) => !this.#occupied.has(id))
      .map(({ id }) => {
        this.#occupied.add(id);
        return this.#mend(id, survey).finally(() => this.#occupied.delete(id));
      });
  }

  /** A check may last half an hour, so a courier that resigns ends it. The next one runs it again. */
  stop(): void {
    this.#stop.abort();
  }

  async #mend(id: string, { agents, observations }: Survey): Promise<void> {
    const { messages } = this.#sender.store;
    const history = historyOf(messages, id) as History;
    const agent = recipientOf(history.latest, agents);
    if (checkDue(history)) return this.#check(history, agent?.cwd || history.message.cwd);
    const seen = this.#seen(history, agent, agent && observations.get(agent.key));
    const step = advanceWork(this.#sender, id, seen);
    if (agent && step.do === 'interrupt') await this.#interrupt(history, agent);
    if (agent && step.do === 'submit')
      await deliverAgain(this.#sender, messages.get(step.id), agent, 'the courier');
    if (agent && step.do === 'follow-up') await this.#followUp(history, agent, seen);
  }

  #seen(
    history: History,
    agent: Agent | undefined,
    observation: Observation | undefined,
  ): Circumstances['agent'] {
    const { clock, panes, store } = this.#sender;
    const { message, latest, ending } = history;
    // One that is only suspended may come back.
    if (!agent || !observation) return agent || panes.isAgentRunning(latest.agent) ? undefined : 'gone';
    const seen = {
      state: agent.state,
      since: agent.since,
      isClear: agent.state === 'busy' && !agent.queued && !observation.reading.draft,
      resumesItself: observation.reading.limit?.resumes ?? false,
      // Cursor goes on showing a text that it has taken.
      unsentId: agent.state === 'draft' && !observation.profile.input.keepsSentText ? agent.draftId : null,
    };
    // A compaction can leave records that look like a person's prompt.
    if (!keepsAgent(message) || hasCompacted(history)) return { ...seen, wasPrompted: false };
    // A limit can last for hours. The transcript is read again only if the screen changes, or a follow-up is due.
    const { progress } = message;
    const isWaiting = progress.status === 'delivered' && clock.now() < (progress.resumesAt ?? 0);
    if (isWaiting && this.#unprompted.has(observation.reading)) return { ...seen, wasPrompted: false };
    const typed = store.messages.lastTyped(agent.key, LATER_MESSAGES);
    const textOf = ({ typedText }: Message): string => store.messages.text(typedText);
    const wasPrompted = wasPromptedSince(agent, observation, {
      text: textOf(latest),
      takenAt: evidenceOf(latest.progress)?.at ?? 0,
      endedAt: (ownTurnOf(latest) ?? ending).outcomeAt,
      laterTexts: typed.slice(typed.findIndex(({ id }) => id === latest.id) + 1).map(textOf),
    });
    if (!wasPrompted) this.#unprompted.add(observation.reading);
    return { ...seen, wasPrompted };
  }

  async #check(history: History, cwd: string): Promise<void> {
    const { clock, store } = this.#sender;
    const { id, batch, options, createdAt } = history.message;
    const [due, { signal }] = [checkDue(history), this.#stop];
    const { runCheck } = await import('./check.ts');
    if (!due || !options.check || signal.aborted) return;
    const input = joinAnswers(store.messages, closingWords(history));
    const check = { command: options.check, cwd, input, mark: `${id}-${batch}`, since: createdAt };
    const result = await runCheck(check, signal);
    // The courier that took over has ended this run, and made its own.
    if (signal.aborted || !this.#isElected()) return;
    const at = clock.now();
    store.db.transaction(() => {
      store.messages.apply(id, { type: 'checked', at, result: { ...due, ...result, at } });
      advanceWork(this.#sender, id);
    });
    this.#log(`${id}: its check ${result.how}`);
  }

  async #interrupt({ message: { id }, work, latest }: History, { key, queued }: Agent): Promise<void> {
    const { clock, store } = this.#sender;
    const note = (stage: NonNullable<Work['interrupt']>['stage']): unknown =>
      store.messages.apply(id, { type: 'interrupting', at: clock.now(), of: latest.id, stage });
    // Agents drop their queue at an interrupt, or send it at once.
    if (queued) return void note('put-off');
    note('begun');
    const failure = await interruptTurn(this.#sender, key).catch(keepFailure);
    // A courier that died may have pressed the key. How the turn ended is then left to the judge.
    const wasStopped = work.interrupt?.stage === 'begun' && failure?.code === 'not-working';
    const isPutOff = failure?.code === 'not-working' || failure?.code === 'draft';
    store.db.transaction(() => {
      note(!failure || wasStopped ? 'stopped' : isPutOff ? 'put-off' : 'failed');
      // Some agents leave no record of it, so the judge would wait long.
      const stopped = { outcome: 'interrupted', detail: null, since: null } as const;
      if (!failure) store.messages.apply(latest.id, { type: 'turn-seen', at: clock.now(), ...stopped });
    });
    this.#log(`${id} had stalled: ${failure?.message ?? 'interrupted'}`);
  }

  async #followUp(before: History, agent: Agent, seen: Circumstances['agent']): Promise<void> {
    const { message, latest } = before;
    const { db, messages } = this.#sender.store;
    if (hasInterrupted(before))
      await clearCutPrompt(this.#sender, agent.key, messages.text(latest.typedText)).catch(ignoreFailure);
    // Finding it due and recording it are one step, so no second courier, nor one that is killed, makes two.
    const followUp = db.transaction(() => {
      const step = advanceWork(this.#sender, message.id, seen);
      const history = historyOf(messages, message.id) as History;
      return step.do === 'follow-up' && recordFollowUp(this.#sender, history, agent, step.purpose);
    });
    if (!followUp) return;
    const sent = await deliver(this.#sender, followUp);
    this.#log(`${sent.id}, which follows up ${message.id}, ${sent.progress.status}: ${describe(sent)}`);
  }
}
