import { accessSync, closeSync, constants, existsSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { systemClock } from '../clock.ts';
import { Failure, messageOf } from '../errors.ts';
import { lengthOf } from '../files/lines.ts';
import { MIGRATIONS } from './schema.ts';

const BUSY_TIMEOUT_MS = 15_000;
/** On macOS a plain fsync stops at the drive's cache. Without `secure_delete`, a deleted row stays in the file. */
const SETTINGS = 'PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON';

export type Value = string | number | null;

/** The SQLite file: opening, migrating, transactions, and failures put in the user's terms. */
export class Database {
  readonly path: string;
  /** What every change throws where the file can only be read: inside an agent's sandbox, or on a full disk. */
  readonly #writeFailure: Failure | undefined;
  /** Counts this connection's own transactions, which SQLite's `data_version` leaves out. */
  #writes = 0;
  #inTransaction = false;
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();

  constructor(home: string) {
    this.path = join(home, 'ledger.db');
    try {
      this.#connection = this.#explained(() => openForWriting(home, this.path));
    } catch (error) {
      const writeFailure = error as Failure;
      if (!['ledger-unusable', 'disk-full'].includes(writeFailure.code) || lengthOf(this.path) === 0)
        throw writeFailure;
      this.#writeFailure = writeFailure;
      this.#connection = this.#explained(() => openForReading(this.path));
    }
    this.#migrate();
  }

  /** Queries work, and a change throws. */
  get readOnly(): boolean {
    return this.#writeFailure !== undefined;
  }

  get inTransaction(): boolean {
    return this.#inTransaction;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#explained(() => this.#prepared(sql).all(...values) as Row[]);
  }

  one<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.transaction(() => Number(this.#explained(() => this.#prepared(sql).run(...values).changes)));
  }

  /** Takes the write lock at once, so that what `work` reads still holds when it writes. Nests. */
  transaction<Result>(work: () => Result): Result {
    if (this.#inTransaction) return work();
    if (this.#writeFailure) throw this.#writeFailure;
    this.#exec('BEGIN IMMEDIATE');
    this.#inTransaction = true;
    try {
      // A newer readback may have migrated the file since this one opened it.
      this.#format();
      const result = work();
      this.#exec('COMMIT');
      return result;
    } catch (error) {
      if (this.#connection.isTransaction) this.#exec('ROLLBACK');
      throw error;
    } finally {
      this.#inTransaction = false;
      this.#writes += 1;
    }
  }

  /** A transaction that a power cut may undo, though it cannot damage the file. */
  unsynced(work: () => void): void {
    this.#exec('PRAGMA synchronous = NORMAL');
    try {
      this.transaction(work);
    } finally {
      this.#exec('PRAGMA synchronous = FULL');
    }
  }

  /** Changes whenever any process has written. Inside a transaction it is never the same twice. */
  revision(): string {
    if (this.#inTransaction) this.#writes += 1;
    return `${this.othersRevision()}.${this.#writes}`;
  }

  /** Changes whenever another process has written. */
  othersRevision(): number {
    return this.one<{ data_version: number }>('PRAGMA data_version')?.data_version ?? 0;
  }

  close(): void {
    if (this.#connection.isOpen) this.#connection.close();
  }

  /** Throws for a format that this readback does not know. */
  #format(): number {
    const format = this.one<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
    if (format <= MIGRATIONS.length) return format;
    throw new Failure(
      'ledger-newer',
      `${this.path} was written by a newer readback (format ${format}; this one knows ${MIGRATIONS.length}). Upgrade readback. The file was not changed.`,
    );
  }

  #migrate(): void {
    if (this.#format() === MIGRATIONS.length) return;
    this.#enterWalMode();
    this.transaction(() => {
      for (const migration of MIGRATIONS.slice(this.#format())) {
        if (typeof migration === 'string') this.#exec(migration);
        else migration(this);
      }
      this.#exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }

  /** SQLite does not wait for this lock as it does for others, and a new ledger may be opened by many senders at once. */
  #enterWalMode(): void {
    const deadline = systemClock.tick() + BUSY_TIMEOUT_MS;
    for (;;) {
      try {
        this.#exec('PRAGMA journal_mode = WAL');
        return;
      } catch (error) {
        if ((error as Failure).code !== 'ledger-busy' || systemClock.tick() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }
    }
  }

  #exec(sql: string): void {
    this.#explained(() => this.#connection.exec(sql));
  }

  #prepared(sql: string): StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw explain(messageOf(error), this.path);
    }
  }
}

function openForWriting(home: string, path: string): DatabaseSyncInstance {
  if (!existsSync(path)) {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    // Made here for its mode, which SQLite copies to the journal.
    closeSync(openSync(path, 'a', 0o600));
  }
  // Left to itself, SQLite would open the file for reading without a word.
  for (const each of [home, path]) accessSync(each, constants.W_OK);
  const connection = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
  try {
    // The first read sets up the journal's index, for which a full disk has no room.
    connection.exec(`${SETTINGS}; PRAGMA user_version`);
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}

function openForReading(path: string): DatabaseSyncInstance {
  // With nothing in its journal the file is whole, and SQLite must be told not to make one.
  const location = lengthOf(`${path}-wal`) > 0 ? path : new URL(`${pathToFileURL(path)}?immutable=1`);
  return new DatabaseSync(location, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
}

function explain(cause: string, path: string): Failure {
  if (/disk is full|ENOSPC|EDQUOT|disk I\/O/.test(cause)) {
    return new Failure(
      'disk-full',
      `Cannot write ${path} (${cause}). The disk may be full: free some space, then try again.`,
    );
  }
  if (/not a database|malformed|no such table/.test(cause)) {
    return new Failure(
      'ledger-damaged',
      `${path} is damaged (${cause}), and was left as it is. Move it aside to start afresh; \`sqlite3 FILE .recover\` can salvage its messages.`,
    );
  }
  if (/locked|busy/.test(cause)) {
    return new Failure(
      'ledger-busy',
      `Another process keeps ${path} locked. Check for a stopped readback, then try again.`,
    );
  }
  return new Failure(
    'ledger-unusable',
    `Cannot use ${path} (${cause}). Check its permissions, or set READBACK_HOME to a folder that you can write.`,
  );
}
