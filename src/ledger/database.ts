import { join } from 'node:path';
import type { DatabaseSyncInstance, StatementSyncInstance } from '@photostructure/sqlite';
import { codeOf, Failure, isSqliteError, isSystemError, messageOf } from '../system/errors.ts';
import { lengthOf } from '../system/files/lines.ts';
import { holds } from '../system/text.ts';
import { systemClock } from '../system/time.ts';
import {
  BUSY_TIMEOUT_MS,
  copyToMemory,
  explain,
  identityOf,
  openForReading,
  openForWriting,
} from './connection.ts';
import { MIGRATIONS } from './migrations/index.ts';

export type Value = string | number | null;

interface Prepared {
  statement: StatementSyncInstance;
  /** A row with the statement's columns. */
  blank: Record<string, Value>;
}

/** The SQLite file: opening, migrating, transactions, and failures put in the user's terms. */
export class Database {
  readonly path: string;
  /** What every change throws where the file can only be read: inside an agent's sandbox, or on a full disk. */
  #writeFailure: Failure | undefined;
  /** Counts this connection's own transactions, which SQLite's `data_version` leaves out. */
  #writes = 0;
  #inTransaction = false;
  #connection!: DatabaseSyncInstance;
  #identity: string | undefined;
  #generation = 0;
  #onReopened: (() => void) | undefined;
  readonly #home: string;
  readonly #statements = new Map<string, Prepared>();

  constructor(home: string) {
    this.#home = home;
    this.path = join(home, 'ledger.db');
    this.#open();
  }

  /** Whether the file has been deleted, or another put in its place. Nobody else would see what is written here. */
  get isReplaced(): boolean {
    return this.#identity === undefined || identityOf(this.path) !== this.#identity;
  }

  /** Counts the files that have been opened. What was known of one, such as a ticket, means nothing in the next. */
  get generation(): number {
    return this.#generation;
  }

  /** From now on, a file that is replaced is opened again before it is written or asked for its revision. */
  followPath(onReopened: () => void): void {
    this.#onReopened = onReopened;
  }

  reopenIfReplaced(): void {
    if (!this.#onReopened || this.#inTransaction || !this.isReplaced) return;
    // Closed first, since closing drops this process's locks on a journal index that both files may use.
    this.#disconnect();
    this.#open();
    this.#onReopened();
  }

  /** Queries work, and a change throws. */
  get readOnly(): boolean {
    return this.#writeFailure !== undefined;
  }

  get writeFailure(): Failure | undefined {
    return this.#writeFailure;
  }

  get inTransaction(): boolean {
    return this.#inTransaction;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#explained(() => {
      const { statement, blank } = this.#prepared(sql);
      const names = Object.keys(blank);
      // The driver takes twice as long to name the values itself.
      return (statement.all(...values) as Value[][]).map((cells) => {
        const row = { ...blank };
        for (const [index, name] of names.entries()) row[name] = cells[index] as Value;
        return row as Row;
      });
    });
  }

  one<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.transaction(() =>
      Number(this.#explained(() => this.#prepared(sql).statement.run(...values).changes)),
    );
  }

  /** Takes the write lock at once, so that what `work` reads still holds when it writes. Nests. */
  transaction<Result>(work: () => Result): Result {
    if (this.#inTransaction) return work();
    this.reopenIfReplaced();
    if (this.#writeFailure) throw this.#writeFailure;
    return this.#withWriteLock(work);
  }

  /** Has the queries of `work` all see one moment, under one read lock. It must not write. */
  snapshot<Result>(work: () => Result): Result {
    this.#exec('SAVEPOINT snapshot');
    try {
      return work();
    } finally {
      this.#exec('RELEASE snapshot');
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
    const others = this.othersRevision();
    return `${this.#generation}.${others}.${this.#writes}`;
  }

  /** Changes whenever another process has written. */
  othersRevision(): number {
    this.reopenIfReplaced();
    return this.one<{ data_version: number }>('PRAGMA data_version')?.data_version ?? 0;
  }

  /** Leaves no old copy of a row in the file or its journal. False where another process was still reading one. */
  eraseDeleted(): boolean {
    this.#exec('VACUUM');
    return this.one<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy === 0;
  }

  close(): void {
    this.#onReopened = undefined;
    this.#disconnect();
  }

  #withWriteLock<Result>(work: () => Result): Result {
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

  /** Throws for a format that this readback does not know. */
  #format(): number {
    const format = this.one<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
    if (format <= MIGRATIONS.length) return format;
    throw new Failure(
      'ledger-newer',
      `${this.path} was written by a newer readback (format ${format}; this one knows ${MIGRATIONS.length}). Upgrade readback. The file was not changed.`,
    );
  }

  #open(): void {
    this.#generation += 1;
    this.#writeFailure = undefined;
    try {
      this.#connection = this.#explained(() => openForWriting(this.#home, this.path));
    } catch (error) {
      const writeFailure = error as Failure;
      if (!['ledger-unusable', 'disk-full'].includes(writeFailure.code) || lengthOf(this.path) === 0)
        throw writeFailure;
      this.#writeFailure = writeFailure;
      this.#connection = this.#explained(() => openForReading(this.path));
    }
    const identity = identityOf(this.path);
    if (this.#format() < MIGRATIONS.length) this.#migrate();
    this.#connection.function('holds', holds);
    this.#identity = identity;
  }

  #disconnect(): void {
    this.#identity = undefined;
    this.#statements.clear();
    if (this.#connection.isOpen) this.#connection.close();
  }

  #migrate(): void {
    if (this.readOnly) {
      // An agent in a sandbox must still be able to read its mail.
      this.#connection = this.#explained(() => copyToMemory(this.#connection, this.#format()));
      this.#statements.clear();
    } else this.#enterWalMode();
    this.#withWriteLock(() => {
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

  #prepared(sql: string): Prepared {
    const known = this.#statements.get(sql);
    if (known) return known;
    const statement = this.#connection.prepare(sql);
    statement.setReturnArrays(true);
    const blank = Object.fromEntries(statement.columns().map(({ name }) => [name, null]));
    this.#statements.set(sql, { statement, blank });
    return { statement, blank };
  }

  #explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      // Ctrl-C can land after the ledger has been closed.
      const isExpected =
        isSqliteError(error) || isSystemError(error) || codeOf(error) === 'ERR_INVALID_STATE';
      throw isExpected ? explain(messageOf(error), this.path) : error;
    }
  }
}

/** The queries on one part of the ledger. */
export abstract class Table {
  protected readonly db: Database;

  constructor(db: Database) {
    this.db = db;
  }
}
