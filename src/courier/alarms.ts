import { hostFor } from '../delivery/address.ts';
import type { Message } from '../delivery/message.ts';
import { isOpen, outcomeOf } from '../delivery/progress.ts';
import { receiptOf } from '../delivery/receipt.ts';
import type { MailLedger } from '../delivery/store.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Alarm, AlarmCause } from '../ledger/alarms.ts';
import type { Config } from '../system/config/schema.ts';
import { oneLine } from '../system/text.ts';
import { formatAge } from '../system/time.ts';
import type { Tmux } from '../system/tmux/tmux.ts';
import { isUnderWay } from '../turns/turn.ts';
import { alarmFor, alarmsDue } from './alarm-rules.ts';
import { followedMail } from './mail.ts';
import { type Notice, type Notified, notify } from './notify.ts';

const OVERDUE_MS = 15 * 60_000;
const BLOCKED_MS = 10 * 60_000;

/** Raises a tmux server's alarms. The process that records an alarm is the one that notifies, so that happens once. */
export class AlarmRaiser {
  readonly #config: Config;
  readonly #ledger: MailLedger;
  readonly #tmux: Tmux;

  constructor(config: Config, ledger: MailLedger, tmux: Tmux) {
    this.#config = config;
    this.#ledger = ledger;
    this.#tmux = tmux;
  }

  /**
   * `agents` have just been surveyed. Without them, what is stored of a running turn here may be stale, and raises
   * nothing. Nor does a turn that the next look will settle: after a sleep, it may have been answered hours ago.
   */
  async raiseDue(agents?: Agent[], isSettling: (id: string) => boolean = () => false): Promise<Alarm[]> {
    const { alarm_after: overdueMs = OVERDUE_MS, notify_after: blockedMs = BLOCKED_MS } = this.#config;
    const mail = followedMail(this.#ledger, this.#tmux.socket).filter(
      ({ id, progress }) =>
        (agents && !isSettling(id)) || progress.remote || !isUnderWay(outcomeOf(progress)),
    );
    // Several messages can share a turn, and so a dialog. The last of them speaks for it.
    const atDialog = new Map(mail.filter(isAtDialog).map(({ agent, id }) => [agent, id]));
    const patience = { overdueMs, blockedMs };
    const causesOf = (message: Message): AlarmCause[] =>
      alarmsDue(message, Date.now(), patience).filter((cause) => {
        // A laptop that wakes must first hear from the host, where the turn may have ended hours ago.
        const isOfTurn = cause === 'due' || cause === 'blocked';
        if (isOfTurn && !alarmsDue(message, this.#knownUntil(message), patience).includes(cause))
          return false;
        if (cause === 'blocked') return atDialog.get(message.agent) === message.id;
        // A message that was cancelled while its host was down is still open, but nobody wants it to arrive in time.
        return cause !== 'deadline' || !message.progress.remote?.withdrawn;
      });
    return this.#raise(mail, causesOf, agents);
  }

  /** For when the tmux server has gone. */
  raiseStranded(mail: Message[]): Promise<Alarm[]> {
    return this.#raise(mail, () => ['stranded']);
  }

  /** Tells of each agent that has waited for a person for `notify_after`, once for each wait. */
  async announceWaiting(agents: Agent[]): Promise<void> {
    const limitMs = this.#config.notify_after ?? Infinity;
    await Promise.all(
      agents.map(async (agent) => {
        const at = Date.now();
        const since = agent.state === 'blocked' ? agent.since : agent.stuck ? agent.draftSince : null;
        if (since === null || at - since < limitMs) return;
        const { alarms, messages } = this.#ledger;
        // A dialog in the turn of a message is announced by that message's alarm.
        if (messages.underWay(agent.key).some(isAtDialog) || !alarms.claim(`${agent.key} ${since}`)) return;
        const cause = agent.state === 'blocked' ? 'blocked' : 'stuck';
        const what = oneLine(agent.question ?? agent.draft ?? '').slice(0, 80);
        const standing = agent.blockedBy === 'usage-limit' ? 'at a usage limit' : cause;
        const detail = `${agent.name} has been ${standing} for ${formatAge(at - since)}: ${what}`;
        await this.#send({ cause, to: agent.name, detail, at, agent });
      }),
    );
  }

  /** The time up to which a message is known to have stood as it does. */
  #knownUntil(message: Message): number {
    const { progress } = message;
    const mayHaveMoved = isOpen(progress.status) || isUnderWay(outcomeOf(progress));
    const canBeAsked = progress.remote && this.#config.hosts?.[hostFor(message)];
    return mayHaveMoved && canBeAsked ? (progress.remote.askedAt ?? 0) : Date.now();
  }

  async #raise(
    mail: Message[],
    causesOf: (message: Message) => AlarmCause[],
    agents: Agent[] = [],
  ): Promise<Alarm[]> {
    if (this.#ledger.db.readOnly) return [];
    const raised = mail.flatMap((message) =>
      causesOf(message)
        .filter((cause) => this.#isNews(message, cause))
        .flatMap((cause) => this.#record(message, cause) ?? []),
    );
    await Promise.all(raised.map((alarm) => this.#notify(alarm, agents)));
    return raised;
  }

  /** Each alarm comes once, but a turn that stops at a later dialog raises `blocked` again. */
  #isNews({ id, progress }: Message, cause: AlarmCause): boolean {
    const { alarms } = this.#ledger;
    if (cause !== 'blocked' || progress.status !== 'delivered') return !alarms.has(id, cause);
    return (alarms.raisedAt(id, cause) ?? -Infinity) < progress.outcomeAt;
  }

  #record(message: Message, cause: AlarmCause): Alarm | undefined {
    const { alarms, db, messages } = this.#ledger;
    const alarm = alarmFor(message, cause, Date.now());
    return db.transaction(() => {
      const { id, progress, updatedAt } = messages.get(message.id);
      if (updatedAt !== message.updatedAt) return undefined;
      if (cause === 'blocked' && progress.status === 'delivered')
        alarms.dropIfBefore(id, cause, progress.outcomeAt);
      if (!alarms.raise(alarm)) return undefined;
      messages.addEvent(message.id, { at: alarm.at, kind: 'alarm', detail: alarm.detail });
      return alarm;
    });
  }

  async #notify(alarm: Alarm, agents: Agent[]): Promise<void> {
    const { messages } = this.#ledger;
    const receipt = receiptOf(this.#ledger, this.#tmux.socket, messages.get(alarm.id));
    const agent = agents.find(({ key }) => key === receipt.agent) ?? null;
    const notice = { ...alarm, receipt, ...(alarm.cause === 'blocked' && { agent }) };
    const complaint = (await this.#send(notice)).find(({ channel }) => channel === 'on_alarm')?.complaint;
    if (complaint) messages.addEvent(alarm.id, { at: Date.now(), kind: 'alarm', detail: complaint });
  }

  /** A channel that fails leaves a warning, until it next succeeds. */
  async #send(notice: Notice): Promise<Notified[]> {
    const { warnings } = this.#ledger;
    const results = await notify(this.#config, this.#tmux, notice);
    for (const { channel: kind, complaint } of results) {
      if (complaint) warnings.put({ kind, detail: complaint, at: Date.now() });
      else warnings.clear(kind);
    }
    return results;
  }
}

function isAtDialog({ progress }: Message): boolean {
  return outcomeOf(progress) === 'blocked';
}
