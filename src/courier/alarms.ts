import type { Config } from '../config/schema.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { type Alarm, type AlarmCause, alarmFor, alarmsDue } from '../message/alarm.ts';
import type { Message } from '../message/message.ts';
import { oneLine } from '../screen/plain.ts';
import { receiptOf } from '../send/receipts.ts';
import { formatAge } from '../time.ts';
import type { Tmux } from '../tmux/tmux.ts';
import { courierMail } from './mail.ts';
import { type Notified, notify } from './notify.ts';

const OVERDUE_MS = 15 * 60_000;

/** Raises a tmux server's alarms. The process that records an alarm is the one that notifies, so that happens once. */
export class AlarmRaiser {
  readonly #config: Config;
  readonly #ledger: Ledger;
  readonly #tmux: Tmux;

  constructor(config: Config, ledger: Ledger, tmux: Tmux) {
    this.#config = config;
    this.#ledger = ledger;
    this.#tmux = tmux;
  }

  raiseDue(): Promise<Alarm[]> {
    const overdueMs = this.#config.alarm_after ?? OVERDUE_MS;
    const { messages } = this.#ledger;
    const mail = [...courierMail(messages, this.#tmux.socket), ...messages.failedUnannounced()];
    // A message that was cancelled while its host was down is still open, but nobody wants it to arrive in time.
    return this.#raise(mail, (message) =>
      alarmsDue(message, Date.now(), overdueMs).filter(
        (cause) => cause !== 'deadline' || !message.progress.remote?.withdrawn,
      ),
    );
  }

  /** For when the tmux server has gone. */
  raiseStranded(): Promise<Alarm[]> {
    return this.#raise(this.#ledger.messages.openOn(this.#tmux.socket), () => ['stranded']);
  }

  /** Tells of each agent that has waited for a person for `notify_after`, once for each wait. */
  async announceWaiting(agents: Agent[]): Promise<void> {
    const limitMs = this.#config.notify_after ?? Infinity;
    await Promise.all(
      agents.map(async (agent) => {
        const at = Date.now();
        const since = agent.state === 'blocked' ? agent.since : agent.stuck ? agent.draftSince : null;
        if (since === null || at - since < limitMs || !this.#ledger.alarms.claim(`${agent.key} ${since}`))
          return;
        const cause = agent.state === 'blocked' ? 'blocked' : 'stuck';
        const what = oneLine(agent.question ?? agent.draft ?? '').slice(0, 80);
        const detail = `${agent.name} has been ${cause} for ${formatAge(at - since)}: ${what}`;
        const notice = { cause, to: agent.name, detail, at, agent };
        await this.#send(notice);
      }),
    );
  }

  async #raise(mail: Message[], causesOf: (message: Message) => AlarmCause[]): Promise<Alarm[]> {
    const { alarms, db } = this.#ledger;
    if (db.readOnly) return [];
    const raised = mail.flatMap((message) =>
      causesOf(message)
        .filter((cause) => !alarms.has(message.id, cause))
        .flatMap((cause) => this.#record(message, cause) ?? []),
    );
    await Promise.all(raised.map((alarm) => this.#notify(alarm)));
    return raised;
  }

  #record(message: Message, cause: AlarmCause): Alarm | undefined {
    const { alarms, db, messages } = this.#ledger;
    const alarm = alarmFor(message, cause, Date.now());
    return db.transaction(() => {
      if (messages.get(message.id).updatedAt !== message.updatedAt || !alarms.raise(alarm)) return undefined;
      messages.addEvent(message.id, { at: alarm.at, kind: 'alarm', detail: alarm.detail });
      return alarm;
    });
  }

  async #notify(alarm: Alarm): Promise<void> {
    const { messages } = this.#ledger;
    const notice = { ...alarm, receipt: receiptOf(this.#ledger, this.#tmux.socket, messages.get(alarm.id)) };
    const complaint = (await this.#send(notice)).find(({ channel }) => channel === 'on_alarm')?.complaint;
    if (complaint) messages.addEvent(alarm.id, { at: Date.now(), kind: 'alarm', detail: complaint });
  }

  /** A channel that fails leaves a warning, until it next succeeds. */
  async #send(notice: { detail: string }): Promise<Notified[]> {
    const { warnings } = this.#ledger;
    const results = await notify(this.#config, this.#tmux, notice);
    for (const { channel: kind, complaint } of results) {
      if (complaint) warnings.put({ kind, detail: complaint, at: Date.now() });
      else warnings.clear(kind);
    }
    return results;
  }
}
