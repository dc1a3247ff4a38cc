import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { causeOf } from '../../src/delivery/progress.ts';
import { MailLedger } from '../../src/delivery/store.ts';
import { describeCause } from '../../src/delivery/wording.ts';
import { FORMAT_1 } from '../../src/ledger/migrations/format-1.ts';
import { toFormat2 } from '../../src/ledger/migrations/format-2.ts';

const NOON = new Date(2027, 0, 2, 12).getTime();
const WORDS = 'id batch sender recipient socket agent pane kind cwd body wire preview code'.split(' ');
const ROW = {
  ...Object.fromEntries(WORDS.map((column) => [column, column])),
  ...{ options: '{}', notes: '[]', late: 0, createdAt: NOON, updatedAt: NOON },
};

/** Stores one row in a ledger of format 2, and returns the message that this readback makes of it. */
function migrated(columns) {
  const home = mkdtempSync(join(tmpdir(), 'rb-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const old = new DatabaseSync(join(home, 'ledger.db'));
  const run = (sql, ...values) => old.prepare(sql).all(...values);
  const row = { ...ROW, ...columns };
  old.exec(`BEGIN; ${FORMAT_1}`);
  toFormat2({ run, all: run });
  run(
    `INSERT INTO messages (${Object.keys(row)}) VALUES (${Object.keys(row).fill('?')})`,
    ...Object.values(row),
  );
  old.exec('PRAGMA user_version = 2; COMMIT');
  old.close();
  const { db, messages } = new MailLedger(home);
  const message = messages.get('id');
  db.close();
  return message;
}

const badEnd = (words, end) => [
  'held',
  `it was to go after k3f9ab, ${words}`,
  { is: 'bad-end', id: 'k3f9ab', end },
];

test.each([
  ['scheduled', '13:00', { is: 'not-yet-time' }],
  ['after', 'k3f9ab', { is: 'unanswered', ids: ['k3f9ab'] }],
  ['after', 'k3f9ab, m2x7cd', { is: 'unanswered', ids: ['k3f9ab', 'm2x7cd'] }],
  [
    'after',
    'k3f9ab, m2x7cd, which has yet to reach its host',
    { is: 'not-on-host', ids: ['k3f9ab', 'm2x7cd'] },
  ],
  ['blocked', 'usage limit: resets 3pm', { is: 'usage-limit', notice: 'resets 3pm' }],
  ['held', 'a turn before it failed (k3f9ab)', { is: 'failure-before', id: 'k3f9ab' }],
  badEnd('which is no longer in the ledger', 'missing'),
  badEnd('which was cancelled', 'cancelled'),
  badEnd('which has expired', 'expired'),
  badEnd('which its host refused', 'host-refused'),
  badEnd('whose turn failed', 'failed'),
  badEnd('whose turn was interrupted', 'interrupted'),
  badEnd('whose outcome is not known', 'unknown'),
])('a message that is %s with "%s" gets a tag, and reads as before', (reason, cause, tagged) => {
  const message = migrated({ status: 'inbox', reason, cause, options: `{"at":${NOON + 3_600_000}}` });
  expect(causeOf(message.progress)).toEqual(tagged);
  expect(describeCause(message)).toBe(cause);
});

test.each([
  ['inbox', 'blocked', 'Do you trust this folder?'],
  ['inbox', 'refused', 'usage limit: said by a hook'],
  ['inbox', 'refused', 'a turn before it failed (k3f9ab)'],
  ['inbox', 'exited', 'build1 lists no such agent'],
  ['inbox', 'error', 'This readback has no profile for "x". Restore or mend agents/x.toml, or upgrade.'],
  ['unconfirmed', 'link-lost', 'build1 has no record of it'],
  ['sending', 'sending', 'by the courier'],
  ['cancelled', 'cancelled', 'its text may still be in the box or the queue of mgr'],
  ['cancelled', 'cancelled', 'mgr has since exited'],
  ['cancelled', 'cancelled', 'only here, since build1 was not told and may still deliver it'],
  ['cancelled', 'cancelled', 'build1 has no record of it, though a send that was cut off may yet reach it'],
])('a message that is %s (%s) keeps "%s" word for word', (status, reason, cause) => {
  const message = migrated({ status, reason, cause });
  expect(causeOf(message.progress)).toEqual({ is: 'quoted', words: cause });
  expect(describeCause(message)).toBe(cause);
});

test.each([
  ['failed', 'usage limit: resets 3pm', 'usage-limit'],
  ['failed', 'API Error: 401', 'other'],
  ['failed', null, 'other'],
  ['blocked', 'usage limit: resets 3pm', null],
])('a turn that is %s with "%s" has the failure %s', (outcome, outcomeDetail, failure) => {
  const { progress } = migrated({ status: 'delivered', evidence: '{}', outcome, outcomeDetail });
  expect(progress).toMatchObject({ outcome, outcomeDetail, failure });
});

test('a slash command for a host stays one', () => {
  const options = JSON.stringify({ remote: { slash: true, crossed: true } });
  const message = migrated({ status: 'inbox', reason: 'unreachable', options });
  expect([message.options, message.progress.remote]).toEqual([{ slash: true }, { crossed: true }]);
});
