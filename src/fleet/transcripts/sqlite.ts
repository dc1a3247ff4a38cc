import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { DatabaseSync } from '@photostructure/sqlite';
import { isSqliteError, orElse } from '../../system/errors.ts';

const BUSY_TIMEOUT_MS = 50;

/** Rows from an agent's SQLite file, which is left as it is. Undefined where it is missing, locked or unknown. */
export function queryReadOnly<Row>(
  file: string,
  sql: string,
  ...values: (string | number)[]
): Row[] | undefined {
  // Even a read-only connection makes a -wal and a -shm where there are none, and writes its place into the -shm.
  const mode = existsSync(`${file}-wal`) ? 'readonly_shm=1' : 'immutable=1';
  return orElse(undefined, isSqliteError, () => {
    const location = new URL(`${pathToFileURL(file)}?${mode}`);
    const connection = new DatabaseSync(location, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
    try {
      return connection.prepare(sql).all(...values) as Row[];
    } finally {
      connection.close();
    }
  });
}
