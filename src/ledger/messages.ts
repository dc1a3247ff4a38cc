import { Refusal } from '../errors.ts';
import { digestOf } from '../message/digest.ts';
import type { Event } from '../message/events.ts';
import { Memory, needsStoring } from '../message/memory.ts';
import type { Message } from '../message/message.ts';
import type { RecordPlace } from '../message/progress.ts';
import { reduce } from '../message/reduce.ts';
import { type TimelineEvent, timelineEntry } from '../message/timeline.ts';
import type { Database, Value } from './database.ts';
import { conditionFor, type LogFilter, mentions } from './log-filter.ts';
import { encodePlace, fromRow, type MessageRow, toRow } from './message-row.ts';
import { randomWord } from './random-word.ts';

const IN_FLIGHT =
  "SELECT id FROM messages WHERE watch IS NOT NULL UNION SELECT id FROM messages WHERE status = 'sending'";
const OPEN = "status NOT IN ('delivered', 'cancelled')";

/** Messages, their texts and their timelines. Lists come oldest first. */
export class Messages {
  readonly #db: Database;
  readonly #memory = new Memory();
  #open: { revision: string; messages: Message[] } | undefined;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Call it in the transaction that inserts the message. */
  unusedId(): string {
    const id = randomWord(6);
    return /^\d/.test(id) || this.find(id) ? this.unusedId() : id;
  }

  /** A broadcast stores its text once. Returns the digest that finds it again. */
  storeText(text: string): string {
    const digest = digestOf(text);
    this.#db.run('INSERT OR IGNORE INTO texts VALUES (?, ?)', digest, text);
    return digest;
  }

  text(digest: string): string {
    return this.#db.one<{ text: string }>('SELECT text FROM texts WHERE digest = ?', digest)?.text ?? '';
  }

  insert(message: Message): void {
    const row = toRow(message);
    const columns = Object.keys(row);
    const sql = `INSERT INTO messages (${columns.join(', ')}) VALUES (${columns.map(() => '?').join(', ')})`;
    this.#db.run(sql, ...Object.values(row));
  }

  /** Puts an event through `reduce`, and keeps the result. Only a change that must be stored takes the write lock. */
  apply(id: string, event: Event): Message {
    const before = this.get(id);
    const after = reduce(before, event);
    const entry = timelineEntry(before, event, after);
    if (entry || needsStoring(before, after)) {
      // Another process may have changed the message since it was read.
      if (!this.#db.inTransaction) return this.#db.transaction(() => this.apply(id, event));
      this.#update(toRow(before), toRow(after));
      if (entry) this.addEvent(id, entry);
    }
    this.#memory.keep(after);
    this.#memory.prune(() => this.#db.all<Message>(IN_FLIGHT).map((message) => message.id));
    return after;
  }

  addEvent(id: string, { at, kind, detail }: TimelineEvent): void {
    this.#db.run('INSERT INTO events VALUES (?, ?, ?, ?)', id, at, kind, detail);
  }

  timeline(id: string): TimelineEvent[] {
    return this.#db.all('SELECT at, kind, detail FROM events WHERE message = ? ORDER BY rowid', id);
  }

  find(id: string): Message | undefined {
    return this.#select('WHERE id = ?', id)[0];
  }

  get(id: string): Message {
    const message = this.find(id);
    if (message) return this.#memory.restore(message);
    throw new Refusal('no-such-message', `No message has the id "${id}". \`readback log\` lists them.`);
  }

  /** Asked for at every look, so it is read again only after a write. */
  open(): Message[] {
    const revision = this.#db.revision();
    if (this.#open?.revision !== revision)
      this.#open = { revision, messages: this.#select(`WHERE ${OPEN} ORDER BY seq`) };
    return this.#open.messages;
  }

  /** The undelivered messages to the agents of one tmux server. */
  openOn(socket: string): Message[] {
    return this.open().filter((message) => message.socket === socket);
  }

  /** Those of them that are for the same process as this message, or for the same name. */
  openBeside({ socket, agent, recipient }: Message): Message[] {
    const clauses = `WHERE ${OPEN} AND socket = ? AND (agent = ? OR recipient = ?) ORDER BY seq`;
    return this.#select(clauses, socket, agent, recipient);
  }

  /** Those of them that have a plan, or that a later failure of some turn may hold. */
  plannedOrAtRisk(socket: string): Message[] {
    const lastFailure = "SELECT max(outcomeAt) FROM messages WHERE outcome = 'failed'";
    const mayMove = `reason IN ('scheduled', 'after', 'held') OR createdAt <= (${lastFailure})`;
    return this.#select(`WHERE ${OPEN} AND socket = ? AND (${mayMove}) ORDER BY seq`, socket);
  }

  /** The undelivered messages to other hosts. */
  openRemote(): Message[] {
    return this.open().filter(({ progress }) => progress.remote);
  }

  /** Whole broadcasts, so that "3 of 4" stays right. */
  openAndRecent(count: number): Message[] {
    const recent = 'SELECT batch FROM messages ORDER BY updatedAt DESC LIMIT ?';
    return this.#select(
      `WHERE batch IN (SELECT batch FROM messages WHERE ${OPEN} UNION ALL SELECT * FROM (${recent})) ORDER BY seq`,
      count,
    );
  }

  /** Those that are being sent, without the cost of reading them whole. */
  sending(agent?: string): Pick<MessageRow, 'id' | 'agent' | 'socket' | 'ticket'>[] {
    const sql =
      "SELECT id, agent, socket, ticket FROM messages WHERE status = 'sending' AND agent = coalesce(?, agent) ORDER BY seq";
    return this.#db.all(sql, agent ?? null);
  }

  /** Typed messages whose evidence may yet appear, in the order in which they were typed. */
  tracked(agent: string): Message[] {
    return this.#select(
      'INDEXED BY messages_watched WHERE watch IS NOT NULL AND agent = ? ORDER BY typedSeq',
      agent,
    ).map((message) => this.#memory.restore(message));
  }

  trackedAgents(socket: string): string[] {
    const sql = 'SELECT DISTINCT agent FROM messages WHERE watch IS NOT NULL AND socket = ?';
    return this.#db.all<{ agent: string }>(sql, socket).map(({ agent }) => agent);
  }

  /** The tracked messages that were typed with this text, into any agent. */
  trackedWithText(digest: string): Message[] {
    return this.#select('INDEXED BY messages_watched WHERE watch IS NOT NULL AND wire = ?', digest);
  }

  /** Whether a transcript's record has already proven a message. */
  isClaimed(place: RecordPlace): boolean {
    return this.#db.one('SELECT 1 FROM messages WHERE record = ?', encodePlace(place)) !== undefined;
  }

  /** The delivered messages whose turn has yet to end: those of one agent, or all. */
  underWay(agent?: string): Message[] {
    const clauses = "INDEXED BY messages_under_way WHERE outcome IN ('working', 'blocked')";
    return agent === undefined
      ? this.#select(`${clauses} ORDER BY seq`)
      : this.#select(`${clauses} AND agent = ? ORDER BY seq`, agent);
  }

  /** The agents of a tmux server that have such a message. */
  agentsUnderWay(socket: string): string[] {
    const sql =
      "SELECT DISTINCT agent FROM messages INDEXED BY messages_under_way WHERE outcome IN ('working', 'blocked') AND socket = ?";
    return this.#db.all<{ agent: string }>(sql, socket).map(({ agent }) => agent);
  }

  /** The message to any of these agents whose turn was the last to be answered or to fail. */
  lastEnded(agents: string[]): Message | undefined {
    const latest =
      "INDEXED BY messages_ended WHERE outcome IN ('answered', 'failed') AND agent = ? ORDER BY outcomeAt DESC LIMIT 1";
    const endOf = ({ progress }: Message): number =>
      progress.status === 'delivered' ? progress.outcomeAt : 0;
    return [...new Set(agents)]
      .flatMap((agent) => this.#select(latest, agent))
      .sort((a, b) => endOf(b) - endOf(a))[0];
  }

  /** Those whose turn failed, and that have yet to raise their alarm. */
  failedUnannounced(): Message[] {
    const hasAlarm = "EXISTS (SELECT 1 FROM alarms WHERE message = id AND alarms.cause = 'failed')";
    return this.#select(`WHERE outcome = 'failed' AND NOT ${hasAlarm}`);
  }

  lastTyped(agent: string, count: number): Message[] {
    return this.#select(
      'WHERE agent = ? AND typedSeq IS NOT NULL ORDER BY typedSeq DESC LIMIT ?',
      agent,
      count,
    ).reverse();
  }

  /** What readback last typed into an agent. It finds the turn where echoes have no mark. */
  lastTypedText(agent: string): string | undefined {
    const [last] = this.lastTyped(agent, 1);
    return last && this.text(last.typedText);
  }

  withKey(idempotencyKey: string): Message[] {
    return this.#select('WHERE idempotencyKey = ? ORDER BY seq', idempotencyKey);
  }

  withBody(body: string, updatedSince: number): Message[] {
    const clauses = 'WHERE body = ? AND updatedAt >= ? ORDER BY seq';
    return this.#select(`INDEXED BY messages_by_body ${clauses}`, body, updatedSince);
  }

  /** Every name that mail was recorded under. */
  recipients(): string[] {
    return this.#db.all<Message>('SELECT DISTINCT recipient FROM messages').map(({ recipient }) => recipient);
  }

  log(filter: LogFilter): Message[] {
    const { grep, limit = -1 } = filter;
    const { where, values } = conditionFor(filter, () => this.recipients());
    const latest = (count: number): Message[] =>
      this.#select(`WHERE ${where} ORDER BY seq DESC LIMIT ?`, ...values, count).reverse();
    if (grep === undefined) return latest(limit);
    const found = latest(-1).filter((message) => mentions(message, grep, (digest) => this.text(digest)));
    return limit < 0 ? found : found.slice(-limit);
  }

  #select(clauses: string, ...values: Value[]): Message[] {
    return this.#db.all<MessageRow>(`SELECT * FROM messages ${clauses}`, ...values).map(fromRow);
  }

  /** Names only the columns that differ, so that SQLite leaves the indexes of the others alone. */
  #update(before: MessageRow, after: MessageRow): void {
    const changed = (Object.keys(after) as (keyof MessageRow)[]).filter(
      (column) => after[column] !== before[column],
    );
    if (changed.length === 0) return;
    const assignments = changed.map((column) => `${column} = ?`).join(', ');
    this.#db.run(
      `UPDATE messages SET ${assignments} WHERE id = ?`,
      ...changed.map((column) => after[column]),
      after.id,
    );
  }
}
