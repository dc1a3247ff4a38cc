import { digestOf, randomWord } from '../system/text.ts';
import type { Answer, FailureKind, Outcome, RecordPlace } from '../turns/turn.ts';
import type { Database, Value } from './database.ts';

const OPEN = "status NOT IN ('delivered', 'cancelled')";

/** A message as the `messages` table holds it. */
export interface MessageRow {
  id: string;
  batch: string;
  sender: string;
  recipient: string;
  socket: string;
  agent: string;
  pane: string;
  kind: string;
  cwd: string;
  body: string;
  preview: string;
  code: string;
  senderKey: string | null;
  idempotencyKey: string | null;
  createdAt: number;
  updatedAt: number;
  wire: string;
  options: string;
  notes: string;
  status: string;
  reason: string | null;
  cause: string | null;
  ticket: number | null;
  evidence: string | null;
  late: number;
  outcome: Outcome | null;
  outcomeDetail: string | null;
  outcomeAt: number | null;
  failure: FailureKind | null;
  answer: string | null;
  answerSource: Answer['source'] | null;
  answerCut: number;
  releasedAt: number | null;
  greenShown: number;
  typedAt: number | null;
  typedSeq: number | null;
  record: string | null;
  shown: string | null;
  watch: string | null;
}

/** One step of a message's timeline. */
export interface TimelineEvent {
  at: number;
  kind: string;
  detail: string;
}

/** Mail belongs to them if it was recorded under a name that fits, or for one of the keys. */
export interface Addressees {
  isNamed(recipient: string): boolean;
  keys: string[];
}

export interface LogFilter {
  to?: Addressees | undefined;
  sender?: string | undefined;
  status?: string | undefined;
  since?: number | undefined;
  /** Plain text, in any case, anywhere in the message or its answer. */
  grep?: string | undefined;
  limit?: number | undefined;
}

/** Messages, their texts and their timelines. Lists come oldest first. A subclass says what a row means. */
export abstract class MessageTable<Message> {
  readonly #db: Database;
  readonly #cache = new Map<string, { revision: string; messages: Message[] }>();

  constructor(db: Database) {
    this.#db = db;
  }

  protected abstract toRow(message: Message): MessageRow;
  protected abstract fromRow(row: MessageRow): Message;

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
    const row = this.toRow(message);
    const columns = Object.keys(row);
    const sql = `INSERT INTO messages (${columns.join(', ')}) VALUES (${columns.map(() => '?').join(', ')})`;
    this.#db.run(sql, ...Object.values(row));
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

  open(): Message[] {
    return this.#selectCached(`WHERE ${OPEN} ORDER BY seq`);
  }

  /** The undelivered messages for the same process as this one, or for the same name. */
  openBeside({ socket, agent, recipient }: Pick<MessageRow, 'socket' | 'agent' | 'recipient'>): Message[] {
    const clauses = `WHERE ${OPEN} AND socket = ? AND (agent = ? OR recipient = ?) ORDER BY seq`;
    return this.#select(clauses, socket, agent, recipient);
  }

  /** A tmux server's undelivered messages that have a plan, or that a later failure of some turn may hold. */
  plannedOrAtRisk(socket: string): Message[] {
    const lastFailure = "SELECT max(outcomeAt) FROM messages WHERE outcome = 'failed'";
    const mayMove = `reason IN ('scheduled', 'after', 'held') OR createdAt <= (${lastFailure})`;
    return this.#select(`WHERE ${OPEN} AND socket = ? AND (${mayMove}) ORDER BY seq`, socket);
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
    );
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
      ? this.#selectCached(`${clauses} ORDER BY seq`)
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
    const [row] = [...new Set(agents)]
      .flatMap((agent) => this.#rows(latest, agent))
      .sort((a, b) => Number(b.outcomeAt) - Number(a.outcomeAt));
    return row && this.fromRow(row);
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
    const [last] = this.#rows(
      'WHERE agent = ? AND typedSeq IS NOT NULL ORDER BY typedSeq DESC LIMIT 1',
      agent,
    );
    return last && this.text(last.wire);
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
    return this.#db
      .all<MessageRow>('SELECT DISTINCT recipient FROM messages')
      .map(({ recipient }) => recipient);
  }

  log(filter: LogFilter): Message[] {
    const { grep, limit = -1 } = filter;
    const { where, values } = conditionFor(filter, () => this.recipients());
    const clauses = `WHERE ${where} ORDER BY seq DESC LIMIT ?`;
    if (grep === undefined) return this.#select(clauses, ...values, limit).reverse();
    // SQLite knows the case of ASCII letters only. An answer from the screen breaks its lines where the pane did.
    const fold = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ');
    const holds = (digest: string | null): boolean =>
      digest !== null && fold(this.text(digest)).includes(fold(grep));
    const found = this.#rows(clauses, ...values, -1).filter(
      ({ body, answer }) => holds(body) || holds(answer),
    );
    return (limit < 0 ? found : found.slice(0, limit)).reverse().map((row) => this.fromRow(row));
  }

  /** The ids of those that are being sent, or that await evidence. */
  protected inFlight(): string[] {
    const sql =
      "SELECT id FROM messages WHERE watch IS NOT NULL UNION SELECT id FROM messages WHERE status = 'sending'";
    return this.#db.all<MessageRow>(sql).map(({ id }) => id);
  }

  #select(clauses: string, ...values: Value[]): Message[] {
    return this.#rows(clauses, ...values).map((row) => this.fromRow(row));
  }

  /** For the lists that a courier asks for several times a second. They are read again only after a write. */
  #selectCached(clauses: string): Message[] {
    const revision = this.#db.revision();
    const cached = this.#cache.get(clauses);
    const messages = cached?.revision === revision ? cached.messages : this.#select(clauses);
    this.#cache.set(clauses, { revision, messages });
    return messages;
  }

  #rows(clauses: string, ...values: Value[]): MessageRow[] {
    return this.#db.all(`SELECT * FROM messages ${clauses}`, ...values);
  }

  /** Names only the columns that differ, so that SQLite leaves the indexes of the others alone. */
  protected update(was: Message, is: Message): void {
    const [before, after] = [this.toRow(was), this.toRow(is)];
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

/** The filter as SQL, but for `grep` and `limit`. `recipients` gives every name that mail was recorded under. */
function conditionFor(
  { to, sender, status, since }: LogFilter,
  recipients: () => string[],
): { where: string; values: Value[] } {
  const among = 'IN (SELECT value FROM json_each(?))';
  const addresses = to && [recipients().filter(to.isNamed), to.keys].map((list) => JSON.stringify(list));
  const tests: [string, ...(Value | undefined)[]][] = [
    [`(recipient ${among} OR agent ${among})`, ...(addresses ?? [])],
    ['sender = ?', sender],
    ['status = ?', status],
    ['(updatedAt >= ? OR outcomeAt >= ?)', since, since],
  ];
  const given = tests.filter(([, value]) => value !== undefined);
  return {
    where: ['1', ...given.map(([test]) => test)].join(' AND '),
    values: given.flatMap(([, ...each]) => each as Value[]),
  };
}

/** Always in the same order, so that equal places are equal texts. */
export function encodePlace({ path, offset }: RecordPlace): string {
  return JSON.stringify({ path, offset });
}
