import { Failure } from '../system/errors.ts';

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
