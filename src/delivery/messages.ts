import type { Bookmark } from '../fleet/turns/checkups.ts';
import { Table, type Value } from '../ledger/database.ts';
import { dropText } from '../ledger/ledger.ts';
import { conditionFor, type LogFilter, type TimelineEvent } from '../ledger/log.ts';
import { PLAN_OF } from '../ledger/plans.ts';
import { Refusal } from '../system/errors.ts';
import { digestOf, randomWord } from '../system/text.ts';
import type { RecordPlace } from '../turns/turn.ts';
import type { Event } from './events.ts';
import { Memory, needsStoring } from './memory.ts';
import type { Message } from './message.ts';
import { isPlanned } from './progress.ts';
import { reduce } from './reduce.ts';
import { encodePlace, fromRow, type MessageRow, toRow } from './stored.ts';
import { timelineEntry } from './wording.ts';
import { ownTurnOf } from './work.ts';

const OPEN = "status NOT IN ('delivered', 'cancelled')";
const MAY_GO_ON = `INDEXED BY messages_gone_wrong WHERE outcome IN ('failed', 'unknown') AND failure IS NOT 'exited'
  AND NOT EXISTS (SELECT 1 FROM messages later INDEXED BY messages_ended WHERE later.outcome IN ('answered', 'failed')
    AND later.agent = messages.agent AND later.outcomeAt > messages.outcomeAt)`;
/** The ledger has an index on these very words. */
const BRIEFS = "INDEXED BY messages_briefs WHERE json_extract(options, '$.manager') IS NOT NULL";
const IN_FLIGHT =
  "SELECT id FROM messages WHERE watch IS NOT NULL UNION SELECT id FROM messages WHERE status = 'sending'";

/** Messages, their texts and their timelines. A message changes through `apply` alone. Lists come oldest first. */
export class Messages extends Table {
  readonly #memory = new Memory();
  readonly #cache = new Map<
    string,
    { revision: string; byStamp: Map<string, Message>; messages: Message[] }
  >();

  /** Puts an event through `reduce`, and keeps the result. Only a change that must be stored takes the write lock. */
  apply(id: string, event: Event): Message {
    const before = this.get(id);
    const after = reduce(before, event);
    const entry = timelineEntry(before, event, after);
    if (entry || needsStoring(before, after)) {
      // Another process may have changed the message since it was read.
      if (!this.db.inTransaction) return this.db.transaction(() => this.apply(id, event));
      this.#update(before, after);
      if (entry) this.addEvent(id, entry);
    }
    this.#memory.keep(after);
    this.#memory.prune(() => this.db.all<MessageRow>(IN_FLIGHT).map((row) => row.id));
    return after;
  }

  get(id: string): Message {
    const message = this.find(id);
    if (message) return this.#memory.restore(message);
    throw new Refusal('no-such-message', `No message has the id "${id}". \`readback log\` lists them.`);
  }

  /** Call it in the transaction that inserts the message. */
  unusedId(id: string = randomWord(6)): string {
    return /^\d/.test(id) || this.find(id) ? this.unusedId() : id;
  }

  /** A broadcast stores its text once. Returns the digest that finds it again. */
  storeText(text: string): string {
    const digest = digestOf(text);
    this.db.run('INSERT OR IGNORE INTO texts VALUES (?, ?)', digest, text);
    return digest;
  }

  text(digest: string): string {
    return this.db.one<{ text: string }>('SELECT text FROM texts WHERE digest = ?', digest)?.text ?? '';
  }

  insert(message: Message): void {
    const row = toRow(message);
    const columns = Object.keys(row);
    const sql = `INSERT INTO messages (${columns.join(', ')}) VALUES (${columns.map(() => '?').join(', ')})`;
    this.db.run(sql, ...Object.values(row));
  }

  addEvent(id: string, { at, kind, detail }: TimelineEvent): void {
    this.db.run('INSERT INTO events VALUES (?, ?, ?, ?)', id, at, kind, detail);
  }

  timeline(id: string): TimelineEvent[] {
    return this.db.all('SELECT at, kind, detail FROM events WHERE message = ? ORDER BY rowid', id);
  }

  /** The ids of the messages whose timeline has a wait for a usage limit. */
  everLimited(): Set<string> {
    const rows = this.db.all<{ message: string }>("SELECT message FROM events WHERE kind = 'usage-limit'");
    return new Set(rows.map(({ message }) => message));
  }

  find(id: string): Message | undefined {
    return this.#select('WHERE id = ?', id)[0];
  }

  /** Those of them that the ledger still has, each once. */
  findAll(ids: string[]): Message[] {
    return [...new Set(ids)].flatMap((id) => this.find(id) ?? []);
  }

  /** The messages that were sent with `--report-back`, less those whose answer has been passed on. */
  briefs(): Message[] {
    const told = "coalesce(json_extract(options, '$.told') = 'answered', 0)";
    return this.#selectCached(`${BRIEFS} AND ${told} = 0 ORDER BY seq`);
  }

  briefsUnder(first: string): Message[] {
    return this.#select(`${BRIEFS} AND options ->> '$.manager.first' = ? ORDER BY seq`, first);
  }

  open(): Message[] {
    return this.#selectCached(`WHERE ${OPEN} ORDER BY seq`);
  }

  /** The undelivered messages to the agents of one tmux server. */
  openOn(socket: string): Message[] {
    return this.open().filter((message) => message.socket === socket);
  }

  /** The undelivered messages to other hosts. */
  openRemote(): Message[] {
    return this.open().filter(({ progress }) => progress.remote);
  }

  /** The undelivered messages for the same process as this one, or for the same name. */
  openBeside({ socket, agent, recipient }: Message): Message[] {
    const clauses = `WHERE ${OPEN} AND socket = ? AND (agent = ? OR recipient = ?) ORDER BY seq`;
    return this.#select(clauses, socket, agent, recipient);
  }

  /** A tmux server's undelivered messages that have a plan, or that a later failure of some turn may hold. */
  plannedOrAtRisk(socket: string): Message[] {
    const sql = "SELECT max(outcomeAt) AS at FROM messages WHERE outcome = 'failed'";
    const failedAt = this.db.one<{ at: number | null }>(sql)?.at ?? 0;
    return this.openOn(socket).filter(
      ({ progress, createdAt }) => isPlanned(progress) || createdAt <= failedAt,
    );
  }

  /** The steps of a plan's run. */
  ofPlan(id: string): Message[] {
    return this.#select(`WHERE ${PLAN_OF} = ? ORDER BY seq`, id);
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
    return this.db.all(sql, agent ?? null);
  }

  /** Typed messages whose evidence may yet appear, in the order in which they were typed. */
  awaitingEvidence(agent: string): Message[] {
    const clauses = 'INDEXED BY messages_watched WHERE watch IS NOT NULL AND agent = ? ORDER BY typedSeq';
    return this.#select(clauses, agent).map((message) => this.#memory.restore(message));
  }

  agentsAwaitingEvidence(socket: string): string[] {
    const sql = 'SELECT DISTINCT agent FROM messages WHERE watch IS NOT NULL AND socket = ?';
    return this.db.all<{ agent: string }>(sql, socket).map(({ agent }) => agent);
  }

  /** The messages that were typed with this text, into any agent, and still await evidence. */
  awaitingWithText(digest: string): Message[] {
    return this.#select('INDEXED BY messages_watched WHERE watch IS NOT NULL AND wire = ?', digest);
  }

  /** Whether a transcript's record has already proven a message. */
  isClaimed(place: RecordPlace): boolean {
    return this.db.one('SELECT 1 FROM messages WHERE record = ?', encodePlace(place)) !== undefined;
  }

  /** The delivered messages whose turn has yet to end: those of one agent, or all. */
  underWay(agent?: string): Message[] {
    const clauses = "INDEXED BY messages_under_way WHERE outcome IN ('working', 'blocked')";
    return agent === undefined
      ? this.#selectCached(`${clauses} ORDER BY seq`)
      : this.#select(`${clauses} AND agent = ? ORDER BY seq`, agent);
  }

  /** The messages whose agents may yet take up their failed work: one agent's, or all from the last day. */
  mayGoOn(agent?: string): Message[] {
    return agent === undefined
      ? this.#selectCached(
          `${MAY_GO_ON} AND coalesce(resumesAt, outcomeAt) > unixepoch('now', '-1 day') * 1000`,
        )
      : this.#select(`${MAY_GO_ON} AND agent = ?`, agent);
  }

  bookmark(id: string): Bookmark | undefined {
    const row = this.db.one<{ bookmark: string | null }>('SELECT bookmark FROM messages WHERE id = ?', id);
    return row?.bookmark ? JSON.parse(row.bookmark) : undefined;
  }

  saveBookmark(id: string, bookmark: Bookmark): void {
    this.db.run('UPDATE messages SET bookmark = ? WHERE id = ?', JSON.stringify(bookmark), id);
  }

  /** The agents of a tmux server that have a message under way. */
  agentsUnderWay(socket: string): string[] {
    const sql =
      "SELECT DISTINCT agent FROM messages INDEXED BY messages_under_way WHERE outcome IN ('working', 'blocked') AND socket = ?";
    return this.db.all<{ agent: string }>(sql, socket).map(({ agent }) => agent);
  }

  /** The message to any of these agents whose work was the last to be answered or to fail. A follow-up has none of its own. */
  lastEnded(agents: string[]): Message | undefined {
    const latest =
      "INDEXED BY messages_ended WHERE outcome IN ('answered', 'failed') AND agent = ? AND options ->> 'continues' IS NULL ORDER BY outcomeAt DESC LIMIT 1";
    const endOf = ({ progress }: Message): number =>
      progress.status === 'delivered' ? progress.outcomeAt : 0;
    const ended = [...new Set(agents)].flatMap((agent) => this.#select(latest, agent));
    return ended.sort((a, b) => endOf(b) - endOf(a))[0];
  }

  lastTyped(agent: string, count: number): Message[] {
    const clauses = 'WHERE agent = ? AND typedSeq IS NOT NULL ORDER BY typedSeq DESC LIMIT ?';
    return this.#select(clauses, agent, count).reverse();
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
    return this.db
      .all<MessageRow>('SELECT DISTINCT recipient FROM messages')
      .map(({ recipient }) => recipient);
  }

  log(filter: LogFilter): Message[] {
    const { where, values } = conditionFor(filter, () => this.recipients());
    return this.#select(`WHERE ${where} ORDER BY seq DESC LIMIT ?`, ...values, filter.limit ?? -1).reverse();
  }

  #select(clauses: string, ...values: Value[]): Message[] {
    return this.db.all<MessageRow>(`SELECT * FROM messages ${clauses}`, ...values).map(fromRow);
  }

  /** For the lists that a courier asks for several times a second. After a write, only the changed rows are read again. */
  #selectCached(clauses: string): Message[] {
    const revision = this.db.revision();
    const last = this.#cache.get(clauses);
    if (last?.revision === revision) return last.messages;
    const byStamp = this.db.snapshot(() => {
      const rows = this.db.all<{ id: string; stamp: number }>(`SELECT id, stamp FROM messages ${clauses}`);
      const keyed = rows.map(({ id, stamp }): [string, Message] => {
        const key = `${id} ${stamp}`;
        return [key, last?.byStamp.get(key) ?? (this.find(id) as Message)];
      });
      return new Map(keyed);
    });
    const messages = [...byStamp.values()];
    this.#cache.set(clauses, { revision, byStamp, messages });
    return messages;
  }

  /** Names only the columns that differ, so that SQLite leaves the indexes of the others alone. */
  #update(was: Message, is: Message): void {
    const [before, after] = [toRow(was), toRow(is)];
    const changed = (Object.keys(after) as (keyof MessageRow)[]).filter(
      (column) => after[column] !== before[column],
    );
    if (changed.length === 0) return;
    // Not a count, which would come again after a rollback.
    const sql = `UPDATE messages SET ${changed.map((column) => `${column} = ?`).join(', ')}, stamp = random() >> 16 WHERE id = ?`;
    this.db.run(sql, ...changed.map((column) => after[column]), after.id);
    // An edit replaces its text, and an answer the words so far.
    const kept = textsOf(is);
    for (const digest of textsOf(was)) if (digest && !kept.includes(digest)) dropText(this.db, digest);
  }
}

function textsOf(message: Message): (string | undefined)[] {
  const { body, typedText, progress } = message;
  const answer = progress.status === 'delivered' ? progress.answer : null;
  return [body, typedText, answer?.digest, ownTurnOf(message)?.answer?.digest];
}
