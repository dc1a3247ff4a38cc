import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { DatabaseSync } from '@photostructure/sqlite';
import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import { valueAt } from '../../agents/transcripts/record.ts';
import { isBadJson, isSqliteError, isSystemError, orElse } from '../../system/errors.ts';
import { lengthOf, linesBackwards, linesFrom, readBytes } from '../../system/files/lines.ts';

/** A night's transcript runs to gigabytes, and what is wanted is near its end. */
const TAIL_BYTES = 8 * 1024 * 1024;
const MARK_BYTES = 64;
const ROWS_A_QUERY = 20;
const TAIL_ROWS = 200;
const BUSY_TIMEOUT_MS = 50;

/** One transcript, as lines of JSON at growing offsets, whether it is such a file, one JSON document or rows in SQLite. */
export interface Log {
  /** The offset that its next record will have at least. */
  end(): number;
  /** The offset from which its last stretch can be read at little cost. */
  tail(): number;
  /** A record that is still being written, and all after it, are left for the next call. */
  from(offset: number): Iterable<{ line: string; start: number; end: number }>;
  /** The last few bytes before an offset, where a rewrite of the file would move the records. */
  before?: ((offset: number) => string) | undefined;
  /** Its last stretch, newest first. */
  backwards(): Iterable<string>;
  /** We cannot read it, or the agent cannot write it. */
  isLocked(): boolean;
  /** When it came to be, where that is known. */
  bornAt(): number | undefined;
}

interface RecordRow {
  line: string;
  position: number;
  isSettled: number;
}

export function logAt(format: TranscriptFormat, path: string): Log {
  if (format.records) return documentLog(path, format.records);
  return format.rows ? rowsLog(path, format.rows) : fileLog(path);
}

function fileLog(path: string): Log {
  const isOpenToUs = (): boolean => {
    accessSync(path, constants.R_OK);
    const stats = statSync(path);
    return stats.isFile() && (stats.mode & constants.S_IWUSR) !== 0;
  };
  return {
    end: () => lengthOf(path),
    tail: () => Math.max(0, lengthOf(path) - TAIL_BYTES),
    from: (offset) => linesFrom(path, offset),
    before: (offset) =>
      readBytes(path, Math.max(0, offset - MARK_BYTES), Math.min(offset, MARK_BYTES)).toString(),
    backwards: () => linesBackwards(path, TAIL_BYTES),
    isLocked: () => existsSync(path) && !orElse(false, isSystemError, isOpenToUs),
    bornAt: () => orElse(undefined, isSystemError, () => Math.ceil(statSync(path).birthtimeMs)),
  };
}

/** A record's offset is its place in the list. */
function documentLog(path: string, field: string): Log {
  let last = { version: '', lines: [] as string[] };
  // The agent writes the whole file anew each time. While it is half written, its last whole version stands.
  const lines = (): string[] =>
    orElse(last.lines, [isSystemError, isBadJson], () => {
      const { mtimeMs, size } = statSync(path);
      const version = `${mtimeMs} ${size}`;
      if (version === last.version) return last.lines;
      const records = valueAt(JSON.parse(readFileSync(path, 'utf8')), field);
      last = { version, lines: Array.isArray(records) ? records.map((each) => JSON.stringify(each)) : [] };
      return last.lines;
    });
  return {
    ...fileLog(path),
    before: undefined,
    end: () => lines().length,
    tail: () => Math.max(0, lines().length - TAIL_ROWS),
    from: (offset) =>
      lines()
        .map((line, start) => ({ line, start, end: start + 1 }))
        .slice(offset),
    backwards: () => lines().slice(-TAIL_ROWS).reverse(),
  };
}

function rowsLog(path: string, rowsOf: (session: string) => string): Log {
  const [file, session] = [path.slice(0, path.lastIndexOf('#')), path.slice(path.lastIndexOf('#') + 1)];
  const select = (columns: string, rest: string, ...values: number[]): RecordRow[] | undefined =>
    queryReadOnly<RecordRow>(file, `SELECT ${columns} FROM (${rowsOf(session)}) ${rest}`, session, ...values);
  const positionBack = (count: number): number | undefined =>
    select('position', 'ORDER BY position DESC LIMIT 1 OFFSET ?2', count)?.[0]?.position;
  function* inPages(rest: string, most: number, ...values: number[]): Iterable<RecordRow> {
    for (let skipped = 0; skipped < most; skipped += ROWS_A_QUERY) {
      const page = select('*', `${rest} LIMIT ${ROWS_A_QUERY} OFFSET ${skipped}`, ...values) ?? [];
      yield* page;
      if (page.length < ROWS_A_QUERY) return;
    }
  }
  return {
    end: () => (positionBack(0) ?? -1) + 1,
    tail: () => positionBack(TAIL_ROWS) ?? 0,
    *from(offset) {
      for (const row of inPages('WHERE position >= ?2 ORDER BY position', Infinity, offset)) {
        if (!row.isSettled) return;
        yield { line: row.line, start: row.position, end: row.position + 1 };
      }
    },
    *backwards() {
      for (const { line, isSettled } of inPages('ORDER BY position DESC', TAIL_ROWS))
        if (isSettled) yield line;
    },
    isLocked: () => select('position', 'LIMIT 1') === undefined,
    bornAt: () => undefined,
  };
}

/** Rows from an agent's SQLite file, which is left as it is. Undefined where it is missing, locked or unknown. */
export function queryReadOnly<Columns>(
  file: string,
  sql: string,
  ...values: (string | number)[]
): Columns[] | undefined {
  // Even a read-only connection makes a -wal and a -shm where there are none, and writes its place into the -shm.
  const mode = existsSync(`${file}-wal`) ? 'readonly_shm=1' : 'immutable=1';
  return orElse(undefined, isSqliteError, () => {
    const location = new URL(`${pathToFileURL(file)}?${mode}`);
    const connection = new DatabaseSync(location, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
    try {
      return connection.prepare(sql).all(...values) as Columns[];
    } finally {
      connection.close();
    }
  });
}
