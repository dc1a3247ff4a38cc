import type { Database } from '../ledger/database.ts';
import { Ledger } from '../ledger/ledger.ts';
import { MessageTable } from '../ledger/messages.ts';
import { Refusal } from '../system/errors.ts';
import type { Event } from './events.ts';
import { Memory, needsStoring } from './memory.ts';
import type { Message } from './message.ts';
import { reduce } from './reduce.ts';
import { fromRow, toRow } from './stored.ts';
import { timelineEntry } from './timeline.ts';

/** The ledger, with its rows read as messages. */
export class MailLedger extends Ledger {
  readonly messages: Messages = new Messages(this.db);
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
