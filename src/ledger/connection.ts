import { accessSync, closeSync, constants, existsSync, mkdirSync, openSync, rmSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { Failure, isSystemError, orElse } from '../system/errors.ts';
import { lengthOf } from '../system/files/lines.ts';

export const BUSY_TIMEOUT_MS = 15_000;
/** On macOS a plain fsync stops at the drive's cache. Without `secure_delete`, a deleted row stays in the file. */
const SETTINGS = 'PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON';

export function openForWriting(home: string, path: string): DatabaseSyncInstance {
  if (!existsSync(path)) {
    removeStrayJournal(path);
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

/** A file that was moved aside leaves its journal, which a running readback still uses. A new ledger must not share it. */
function removeStrayJournal(path: string): void {
  for (const file of [`${path}-wal`, `${path}-shm`]) {
    // In this order, since another process may be making the new ledger and its journal just now.
    const stray = identityOf(file);
    if (stray && !existsSync(path) && identityOf(file) === stray) rmSync(file, { force: true });
  }
}

export function openForReading(path: string): DatabaseSyncInstance {
  // With nothing in its journal the file is whole, and SQLite must be told not to make one.
  const location = lengthOf(`${path}-wal`) > 0 ? path : new URL(`${pathToFileURL(path)}?immutable=1`);
  return new DatabaseSync(location, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
}

/** Tells the file that is at a path now from one that was there before. Undefined where there is none. */
export function identityOf(path: string): string | undefined {
  const stats = orElse(undefined, isSystemError, () => statSync(path, { bigint: true }));
  return stats && `${stats.dev} ${stats.ino}`;
}

/** A copy that can be migrated where the file cannot be written. It closes `source`. */
export function copyToMemory(source: DatabaseSyncInstance, format: number): DatabaseSyncInstance {
  const copy = new DatabaseSync(':memory:');
  source.exec('BEGIN');
  copy.exec(`PRAGMA user_version = ${format}; BEGIN; PRAGMA defer_foreign_keys = ON`);
  const schema =
    "SELECT type, name, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite_%' ORDER BY type = 'table' DESC";
  for (const { type, name, sql } of source.prepare(schema).all()) {
    copy.exec(sql);
    const rows = type === 'table' ? source.prepare(`SELECT * FROM ${name}`).all() : [];
    if (rows.length === 0) continue;
    const insert = copy.prepare(`INSERT INTO ${name} VALUES (${Object.keys(rows[0]).fill('?').join(', ')})`);
    for (const row of rows) insert.run(...Object.values<string | number | null>(row));
  }
  copy.exec('COMMIT');
  source.close();
  return copy;
}

/** SQLite's error as a cause and a remedy. */
export function explain(cause: string, path: string): Failure {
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
