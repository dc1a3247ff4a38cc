import { createHash, randomInt } from 'node:crypto';
import { Refusal } from '../errors.ts';
import type { Database, Value } from './database.ts';
import type { Message, Status, TimelineEvent } from './message.ts';

const OPEN = "status NOT IN ('delivered', 'cancelled')";
const JSON_COLUMNS = ['options', 'notes', 'watch', 'evidence'];
/** No vowels and no look-alikes, so that an id spells nothing and survives being read aloud. */
const ALPHABET = 'bcdfghjkmnpqrstvwxz23456789';

/** Mail belongs to them if it was recorded under a name that fits, or for one of the keys. */
export interface Addressees {
  isNamed(recipient: string): boolean;
  keys: string[];
}

export interface LogFilter {
  to?: Addressees | undefined;
  sender?: string | undefined;
  status?: Status | undefined;
  since?: number | undefined;
  limit?: number | undefined;
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 27);
}

export function randomWord(length: number): string {
  return Array.from({ length }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
}

/** Messages, their texts and their timelines. Lists come oldest first. */
export class Messages {
  readonly #db: Database;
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
    const columns = Object.keys(message);
    const sql = `INSERT INTO messages (${columns.join(', ')}) VALUES (${columns.map(() => '?').join(', ')})`;
    this.#db.run(sql, ...encode(message));
  }

  update(id: string, changes: Partial<Message>): void {
    const assignments = Object.keys(changes).map((column) => `${column} = ?`);
    this.#db.run(`UPDATE messages SET ${assignments.join(', ')} WHERE id = ?`, ...encode(changes), id);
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
    if (message) return message;
    throw new Refusal('no-such-message', `No message has the id "${id}". \`readback log\` lists them.`);
  }

  /** Asked for at every look, so it is read again only after a write. */
  open(): Message[] {
    const revision = this.#db.revision();
    if (this.#open?.revision !== revision)
      this.#open = { revision, messages: this.#select(`WHERE ${OPEN} ORDER BY seq`) };
    return this.#open.messages;
  }

  /** Whole broadcasts, so that "3 of 4" stays right. */
  openAndRecent(count: number): Message[] {
    const recent = 'SELECT batch FROM messages ORDER BY updatedAt DESC LIMIT ?';
    return this.#select(
      `WHERE batch IN (SELECT batch FROM messages WHERE ${OPEN} UNION ALL SELECT * FROM (${recent})) ORDER BY seq`,
      count,
    );
  }

  /** Those in flight, without the cost of reading them whole. */
  sending(agent?: string): Pick<Message, 'id' | 'agent' | 'socket' | 'ticket'>[] {
    const sql =
      "SELECT id, agent, socket, ticket FROM messages WHERE status = 'sending' AND agent = coalesce(?, agent) ORDER BY seq";
    return this.#db.all(sql, agent ?? null);
  }

  ticketOf(id: string): number | null | undefined {
    return this.#db.one<Pick<Message, 'ticket'>>('SELECT ticket FROM messages WHERE id = ?', id)?.ticket;
  }

  /** Typed messages whose evidence may yet appear, in the order in which they were typed. */
  watched(agent: string): Message[] {
    return this.#select(
      'INDEXED BY messages_watched WHERE watch IS NOT NULL AND agent = ? ORDER BY typedAt',
      agent,
    );
  }

  watchedAgents(socket: string): string[] {
    const sql = 'SELECT DISTINCT agent FROM messages WHERE watch IS NOT NULL AND socket = ?';
    return this.#db.all<{ agent: string }>(sql, socket).map(({ agent }) => agent);
  }

  lastTyped(agent: string, count: number): Message[] {
    return this.#select(
      'WHERE agent = ? AND typedAt IS NOT NULL ORDER BY typedAt DESC LIMIT ?',
      agent,
      count,
    ).reverse();
  }

  withKey(idempotencyKey: string): Message[] {
    return this.#select('WHERE idempotencyKey = ? ORDER BY seq', idempotencyKey);
  }

  withBody(body: string, sender: string, updatedSince: number): Message[] {
    const clauses = 'WHERE body = ? AND updatedAt >= ? AND sender = ? ORDER BY seq';
    return this.#select(`INDEXED BY messages_by_body ${clauses}`, body, updatedSince, sender);
  }

  /** Every name that mail was recorded under. */
  recipients(): string[] {
    return this.#db.all<Message>('SELECT DISTINCT recipient FROM messages').map(({ recipient }) => recipient);
  }

  log({ to, sender, status, since, limit = -1 }: LogFilter): Message[] {
    const among = 'IN (SELECT value FROM json_each(?))';
    const addresses =
      to && [this.recipients().filter(to.isNamed), to.keys].map((list) => JSON.stringify(list));
    const tests: [string, ...(Value | undefined)[]][] = [
      [`(recipient ${among} OR agent ${among})`, ...(addresses ?? [])],
      ['sender = ?', sender],
      ['status = ?', status],
      ['updatedAt >= ?', since],
    ];
    const given = tests.filter(([, value]) => value !== undefined);
    const where = ['1', ...given.map(([test]) => test)].join(' AND ');
    const values = given.flatMap(([, ...each]) => each as Value[]);
    return this.#select(`WHERE ${where} ORDER BY seq DESC LIMIT ?`, ...values, limit).reverse();
  }

  #select(clauses: string, ...values: Value[]): Message[] {
    return this.#db.all<Record<string, Value>>(`SELECT * FROM messages ${clauses}`, ...values).map(decode);
  }
}

function encode(fields: Partial<Message>): Value[] {
  return Object.values(fields).map((value) => {
    if (typeof value === 'boolean') return Number(value);
    return typeof value === 'object' && value !== null ? JSON.stringify(value) : value;
  });
}

function decode({ seq: _seq, ...row }: Record<string, Value>): Message {
  const message: Record<string, unknown> = { ...row, late: row.late === 1 };
  for (const column of JSON_COLUMNS) message[column] = JSON.parse(String(row[column]));
  return message as unknown as Message;
}
