import type { Database } from '../ledger/database.ts';
import type { Leases } from '../ledger/leases.ts';
import { Ledger } from '../ledger/ledger.ts';
import { MessageTable, type TimelineEvent } from '../ledger/messages.ts';
import type { Roles } from '../ledger/roles.ts';
import { Refusal } from '../system/errors.ts';
import { hostFor } from './address.ts';
import { keyFor } from './attempt.ts';
import type { Event } from './events.ts';
import { Memory, needsStoring } from './memory.ts';
import type { Message } from './message.ts';
import { reduce } from './reduce.ts';
import { fromRow, toRow } from './stored.ts';
import { describe, describeOutcome } from './wording.ts';

/** The ledger, with its rows read as messages. */
export class MailLedger extends Ledger {
  readonly messages: Messages = new Messages(this.db);
}

/** The part of the ledger that a send uses. */
export interface SenderLedger extends Pick<MailLedger, 'commit' | 'tidy'> {
  db: Pick<Database, 'readOnly' | 'transaction'>;
  messages: Pick<
    Messages,
    | 'get'
    | 'apply'
    | 'text'
    | 'openOn'
    | 'openBeside'
    | 'plannedOrAtRisk'
    | 'sending'
    | 'tracked'
    | 'trackedAgents'
    | 'lastTyped'
    | 'isClaimed'
    | 'trackedWithText'
    | 'find'
    | 'storeText'
    | 'underWay'
    | 'agentsUnderWay'
    | 'lastEnded'
  >;
  leases: Pick<Leases, 'draw' | 'holder' | 'isLive' | 'renew' | 'release'>;
  roles: Pick<Roles, 'isCourierRunning'>;
}

/** The stored messages, with what only this process knows of them. They change through `apply` alone. */
export class Messages extends MessageTable<Message> {
  protected readonly toRow = toRow;
  protected readonly fromRow = fromRow;
  readonly #db: Database;
  readonly #memory = new Memory();

  constructor(db: Database) {
    super(db);
    this.#db = db;
  }

  /** Puts an event through `reduce`, and keeps the result. Only a change that must be stored takes the write lock. */
  apply(id: string, event: Event): Message {
    const before = this.get(id);
    const after = reduce(before, event);
    const entry = timelineEntry(before, event, after);
    if (entry || needsStoring(before, after)) {
      // Another process may have changed the message since it was read.
      if (!this.#db.inTransaction) return this.#db.transaction(() => this.apply(id, event));
      this.update(before, after);
      if (entry) this.addEvent(id, entry);
    }
    this.#memory.keep(after);
    this.#memory.prune(() => this.inFlight());
    return after;
  }

  get(id: string): Message {
    const message = this.find(id);
    if (message) return this.#memory.restore(message);
    throw new Refusal('no-such-message', `No message has the id "${id}". \`readback log\` lists them.`);
  }

  override tracked(agent: string): Message[] {
    return super.tracked(agent).map((message) => this.#memory.restore(message));
  }

  /** The undelivered messages to the agents of one tmux server. */
  openOn(socket: string): Message[] {
    return this.open().filter((message) => message.socket === socket);
  }

  /** The undelivered messages to other hosts. */
  openRemote(): Message[] {
    return this.open().filter(({ progress }) => progress.remote);
  }
}

/** What the timeline says of an event: each write to a pane or a link, and each change of status or reason. */
function timelineEntry(before: Message, event: Event, after: Message): TimelineEvent | undefined {
  const entry = (kind: string, detail: string): TimelineEvent => ({ at: event.at, kind, detail });
  const { progress } = after;
  const attempt = progress.status === 'sending' ? progress.attempt : undefined;
  if (event.type === 'pasting')
    return entry('typing', `pasting into ${after.pane}, seen ${event.screen.reading.state}`);
  if (event.type === 'paste-withheld') return entry('held back', `${event.why}, and nothing was pasted`);
  if (event.type === 'pressing' && attempt)
    return entry('pressing', `the box holds the text; ${keyFor(attempt)}, press ${attempt.presses + 1}`);
  if (event.type === 'sender-died' && progress.status === 'sending')
    return entry('adopted', 'its sender died after the paste');
  if (event.type === 'turn-seen')
    return after === before ? undefined : entry(event.outcome, describeOutcome(after) ?? '');
  if (event.type === 'forwarding') return entry('forwarded', `to ${hostFor(after)}`);
  const hasMoved = progress.status !== before.progress.status || after.updatedAt !== before.updatedAt;
  return hasMoved ? entry(progress.status, describe(after)) : undefined;
}
