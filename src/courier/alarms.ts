import { hostFor, recipientOf } from '../delivery/address.ts';
import type { Message } from '../delivery/message.ts';
import { isOpen, outcomeOf } from '../delivery/progress.ts';
import { receiptOf } from '../delivery/receipt.ts';
import type { MailLedger } from '../delivery/store.ts';
import { awaitsCourier, isPastUntil } from '../delivery/waiting.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Alarm, AlarmCause } from '../ledger/alarms.ts';
import type { News } from '../ledger/posts.ts';
import type { Patience } from '../plans/faults.ts';
import { type Notice, noticesOf } from '../plans/notices.ts';
import { describeEnd, progressOf } from '../plans/progress.ts';
import type { Config } from '../system/config/schema.ts';
import { isDiskFull, isFailure, orElse } from '../system/errors.ts';
import { oneLine, plural, shellQuote } from '../system/text.ts';
import { formatAge } from '../system/time.ts';
import type { Tmux } from '../system/tmux/tmux.ts';
import { isUnderWay } from '../turns/turn.ts';
import { alarmFor, alarmsDue, isNews, isSpokenFor, occasionOf } from './alarm-rules.ts';
import { followedMail } from './mail.ts';
import { Routes } from './notify.ts';

const OVERDUE_MS = 15 * 60_000;
const BLOCKED_MS = 10 * 60_000;
/** Time for tmux and its agents to be started again. */
const STRANDED_MS = 60_000;

/** Raises a tmux server's alarms. The process that records an alarm is the one that notifies, so that happens once. */
export class AlarmRaiser {
  readonly routes: Routes;
  readonly patience: Patience;
  readonly #config: Config;
  readonly #ledger: MailLedger;
  readonly #tmux: Tmux;
  readonly #strandedOnHosts = new Set<string>();
  #serverGoneAt: number | undefined;

  constructor(config: Config, ledger: MailLedger, tmux: Tmux, changed?: () => Promise<Config | undefined>) {
    this.routes = new Routes(config, ledger, tmux, changed);
    this.patience = {
      overdueMs: config.alarm_after ?? OVERDUE_MS,
      blockedMs: config.notify_after ?? BLOCKED_MS,
    };
    this.#config = config;
    this.#ledger = ledger;
    this.#tmux = tmux;
  }

  noteServer({ isGone }: { isGone: boolean }): void {
    this.#serverGoneAt = isGone ? (this.#serverGoneAt ?? Date.now()) : undefined;
  }

  /** A host counts the minute without its tmux server, and says which of the mail it was asked about is stranded. */
  noteHost(asked: Message[], stranded: Message[]): void {
    for (const { id } of asked) this.#strandedOnHosts.delete(id);
    for (const { id } of stranded) this.#strandedOnHosts.add(id);
  }

  /**
   * `agents` have just been surveyed. Without them, what is stored of a running turn here may be stale, and raises
   * nothing. Nor does a turn that the next look will settle: after a sleep, it may have been answered hours ago.
   */
  async raiseDue(agents?: Agent[], isSettling: (id: string) => boolean = () => false): Promise<Alarm[]> {
    await this.routes.reload();
    const mail = followedMail(this.#ledger, this.#tmux.socket).filter(
      ({ id, progress }) =>
        (agents && !isSettling(id)) || progress.remote || !isUnderWay(outcomeOf(progress)),
    );
    // Several messages can share a turn, and so a dialog. The last of them speaks for it.
    const atDialog = new Map(
      mail.filter((each) => isAtDialog(each) && !isSpokenFor(each)).map(({ agent, id }) => [agent, id]),
    );
    const { patience } = this;
    const causesOf = (message: Message): AlarmCause[] =>
      alarmsDue(message, Date.now(), patience).filter((cause) => {
        // A laptop that wakes must first hear from the host, where the turn may have ended hours ago.
        const isByUntil = cause === 'expired' && isPastUntil(message, Date.now());
        const mayBeStale = cause === 'due' || cause === 'blocked' || isByUntil;
        if (mayBeStale && !alarmsDue(message, this.#knownUntil(message), patience).includes(cause))
          return false;
        if (cause === 'blocked') return atDialog.get(message.agent) === message.id;
        // A message that was cancelled while its host was down is still open, but nobody wants it to arrive in time.
        return cause !== 'deadline' || !message.progress.remote?.withdrawn;
      });
    const found = mail.flatMap((message) =>
      [...(this.#isStranded(message) ? (['stranded'] as const) : []), ...causesOf(message)]
        .filter((cause) => isNews(this.#ledger.alarms, message, cause))
        .map((cause) => ({ message, cause })),
    );
    const [raised] = await Promise.all([
      found.length > 0 ? this.#raise(found, agents) : [],
      this.#announceEnds(),
      agents && this.#tellOfNewCauses(mail, agents),
    ]);
    return raised;
  }

  /** For an alarm that no rule finds by looking at the message. */
  async raise(message: Message, cause: 'rounds' | 'plan-stuck'): Promise<void> {
    await this.#raise([{ message, cause }]);
  }

  /**
   * Sends one notice by every route, `on_alarm` included, unless any process has sent one with this key. Only
   * `on_alarm` gets the fields of `more`.
   */
  async announce(key: string, news: News, more: object = {}): Promise<void> {
    const { alarms, db } = this.#ledger;
    if (alarms.isClaimed(key) || this.#isSandboxed()) return;
    const stored = orElse(undefined, isDiskFull, () => db.transaction(() => this.#claim(key, news)));
    if (!(stored ?? this.#mark(key, news))) return;
    await Promise.all([this.routes.runHook({ ...news, ...more }), this.#tell([news])]);
  }

  /** Nothing is typed that cannot be recorded, so all mail stops. */
  async announceFullDisk(): Promise<void> {
    const mail = followedMail(this.#ledger, this.#tmux.socket);
    const detail = `The disk of ${this.#ledger.home} is full, which stops ${plural(mail.length, 'message')}. Free some space, and mail goes on.`;
    const [latest] = mail.toSorted((a, b) => b.createdAt - a.createdAt);
    if (latest) await this.announce(`disk-full ${latest.id}`, { cause: 'disk-full', detail, at: Date.now() });
  }

  /** Tells of each agent that has waited for a person for `notify_after`, once for each wait. */
  async announceWaiting(agents: Agent[]): Promise<void> {
    const limitMs = this.#config.notify_after ?? Infinity;
    await Promise.all(
      agents.map(async (agent) => {
        const at = Date.now();
        const since = agent.state === 'blocked' ? agent.since : agent.stuck ? agent.draftSince : null;
        if (since === null || at - since < limitMs) return;
        // A dialog in the turn of a message is announced by that message's alarm.
        if (this.#ledger.messages.underWay(agent.key).some(isAtDialog)) return;
        const cause = agent.state === 'blocked' ? 'blocked' : 'stuck';
        const what = oneLine(agent.question ?? agent.draft ?? '').slice(0, 80);
        const standing = agent.blockedBy === 'usage-limit' ? 'at a usage limit' : cause;
        const detail = `${agent.name} has been ${standing} for ${formatAge(at - since)}: ${what}`;
        await this.announce(`${agent.key} ${since}`, { cause, to: agent.name, detail, at }, { agent });
      }),
    );
  }

  /** Mail that fell overdue behind a usage limit woke nobody. If it then meets a draft, it has no alarm left to raise. */
  async #tellOfNewCauses(mail: Message[], agents: Agent[]): Promise<void> {
    const { alarms, db } = this.#ledger;
    const before = Date.now() - this.patience.overdueMs;
    const stuck = mail.filter(
      (each) =>
        awaitsCourier(each, Date.now()) &&
        Math.max(each.updatedAt, recipientOf(each, agents)?.since ?? 0) < before,
    );
    if (stuck.length === 0 || db.readOnly) return;
    const ids = new Set(stuck.map(({ id }) => id));
    const overdue = alarms.unacknowledged().filter(({ id, cause }) => cause === 'overdue' && ids.has(id));
    const untold = this.#noticesOf(overdue).filter(({ id, key }) => ids.has(id) && !alarms.isClaimed(key));
    if (untold.length === 0) return;
    const claimed = db.transaction(() => untold.filter((notice) => this.#claim(notice.key, newsOf(notice))));
    await this.#tell(claimed.map(newsOf));
  }

  async #announceEnds(): Promise<void> {
    const { db, plans } = this.#ledger;
    const notices = (db.readOnly ? [] : plans.unannounced(this.#tmux.socket)).map((run) => {
      const [plan, at] = [progressOf(this.#ledger, run), Date.now()];
      const remedy = `readback report --plan ${shellQuote(run.name)}`;
      const news = {
        cause: 'plan-ended',
        detail: `${describeEnd(plan, at)}. To read it: ${remedy}`,
        remedy,
        at,
      } as const;
      // The notice is claimed before the first await, so a courier that dies here loses nothing.
      const told = this.announce(`plan-ended ${run.id}`, news, { plan });
      plans.mark(run, 'endedAt');
      return told;
    });
    await Promise.all(notices);
  }

  /** The time up to which a message is known to have stood as it does. */
  #knownUntil(message: Message): number {
    const { progress } = message;
    const mayHaveMoved = isOpen(progress.status) || isUnderWay(outcomeOf(progress));
    const canBeAsked = progress.remote && this.#config.hosts?.[hostFor(message)];
    return mayHaveMoved && canBeAsked ? (progress.remote.askedAt ?? 0) : Date.now();
  }

  /** A process that may not write leaves the alarms to one that may. On a full disk, there is none. */
  #isSandboxed(): boolean {
    const { db } = this.#ledger;
    return db.readOnly && !isDiskFull(db.writeFailure);
  }

  #isStranded({ id, progress }: Message): boolean {
    if (!isOpen(progress.status) && !isUnderWay(outcomeOf(progress))) return false;
    if (progress.remote) return this.#strandedOnHosts.has(id);
    return Date.now() - (this.#serverGoneAt ?? Infinity) >= STRANDED_MS;
  }

  /** `on_alarm` gets each alarm, and a person one notice for each cause. */
  async #raise(found: { message: Message; cause: AlarmCause }[], agents: Agent[] = []): Promise<Alarm[]> {
    const { alarms, db } = this.#ledger;
    if (this.#isSandboxed()) return [];
    const at = Date.now();
    const due = found.map(({ message, cause }) => ({
      message,
      alarm: alarmFor(message, cause, at),
      key: `${message.id} ${cause} ${occasionOf(message, cause)}`,
    }));
    const store = (): [Alarm[], Notice[]] => {
      const fresh = due.filter(
        (each) => this.#record(each.message, each.alarm) && !alarms.isMarked(each.key),
      );
      const raised = fresh.map(({ alarm }) => alarm);
      return [raised, this.#noticesOf(raised).filter((notice) => this.#claim(notice.key, newsOf(notice)))];
    };
    const mark = (): [Alarm[], Notice[]] => {
      const raised = due.filter(({ key }) => alarms.mark(key)).map(({ alarm }) => alarm);
      return [raised, this.#noticesOf(raised).filter((notice) => this.#mark(notice.key, newsOf(notice)))];
    };
    const [raised, notices] = orElse(undefined, isDiskFull, () => db.transaction(store)) ?? mark();
    await Promise.all([
      ...raised.map((alarm) => this.#runHook(alarm, agents)),
      this.#tell(notices.map(newsOf)),
    ]);
    return raised;
  }

  /** Stranded mail goes on to be overdue, which is no new cause while its server stays away. */
  #noticesOf(raised: Alarm[]): Notice[] {
    const { alarms, messages } = this.#ledger;
    const stranded = alarms
      .unacknowledged()
      .filter(({ id, cause }) => cause === 'stranded' && this.#isStranded(messages.get(id)));
    return noticesOf([...stranded, ...raised], this.#ledger, Date.now()).filter(
      ({ isMending }) => !isMending,
    );
  }

  #claim(key: string, news: News): boolean {
    const isOurs = this.#ledger.alarms.claim(key);
    if (isOurs) this.routes.queue(news);
    return isOurs;
  }

  /** `#claim` for a full disk. */
  #mark(key: string, news: News): boolean {
    const isOurs = this.#ledger.alarms.mark(key);
    if (isOurs) this.routes.remember(news);
    return isOurs;
  }

  async #tell(all: News[]): Promise<void> {
    await Promise.all([this.routes.postDue(), ...all.map((news) => this.routes.tell(news))]);
  }

  /** False where the message has moved on meanwhile, or another process was first. */
  #record(message: Message, alarm: Alarm): boolean {
    const { alarms, messages } = this.#ledger;
    const { id, updatedAt } = messages.get(message.id);
    if (updatedAt !== message.updatedAt) return false;
    alarms.dropIfBefore(id, alarm.cause, occasionOf(message, alarm.cause) ?? 0);
    if (!alarms.raise(alarm)) return false;
    messages.addEvent(id, { at: alarm.at, kind: 'alarm', detail: alarm.detail });
    return true;
  }

  async #runHook(alarm: Alarm, agents: Agent[]): Promise<void> {
    const { messages } = this.#ledger;
    const receipt = receiptOf(this.#ledger, this.#tmux.socket, messages.get(alarm.id));
    const agent = agents.find(({ key }) => key === receipt.agent) ?? null;
    const result = await this.routes.runHook({
      ...alarm,
      receipt,
      ...(alarm.cause === 'blocked' && { agent }),
    });
    const detail = result?.detail;
    if (detail)
      orElse(undefined, isFailure, () =>
        messages.addEvent(alarm.id, { at: Date.now(), kind: 'alarm', detail }),
      );
  }
}

function newsOf({ id, cause, to, detail, remedy, at }: Notice): News {
  return { id, cause, to, detail, remedy, at };
}

function isAtDialog({ progress }: Message): boolean {
  return outcomeOf(progress) === 'blocked';
}
