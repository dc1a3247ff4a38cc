import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { MailLedger } from '../../src/delivery/store.ts';
import { MIGRATIONS } from '../../src/ledger/migrations/index.ts';
import { startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';
import { expectFailure } from './failure.ts';

const PAGE = 4096;

const rewrite = (change: (bytes: Buffer) => Buffer | string) => (path: string) =>
  writeFileSync(path, change(readFileSync(path)));

function upgrade(path: string) {
  const newer = new DatabaseSync(path);
  newer.exec(`PRAGMA user_version = ${MIGRATIONS.length + 1}`);
  newer.close();
}

test.each([
  ['is not a database', rewrite(() => 'notes\n'.repeat(999)), 'ledger-damaged', 'Move it aside'],
  ['is cut short', rewrite((bytes) => bytes.subarray(0, 2 * PAGE)), 'ledger-damaged', 'Move it aside'],
  ['has ruined pages', rewrite((bytes) => bytes.fill(0xff, PAGE)), 'ledger-damaged', 'Move it aside'],
  ['comes from a newer readback', upgrade, 'ledger-newer', 'Upgrade readback'],
])('a ledger that %s is refused, and left as it is', async (_, spoil, error, remedy) => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  await agent.scroll();
  const { id } = await send(fleet, 'mgr', 'Sent in good time');
  await agent.unscroll();
  const path = join(fleet.env.READBACK_HOME, 'ledger.db');
  spoil(path);
  const spoilt = readFileSync(path);

  for (const command of [['send', 'mgr', 'Sent too late'], ['read', id], ['inbox']]) {
    expectFailure(await fleet.readback([...command, '--json']), error, remedy);
  }
  expect(readFileSync(path).equals(spoilt)).toBe(true);
  expect(agent.bytes()).toBe('');
});

test('a running readback stops writing once a newer one has migrated the ledger', async () => {
  const { db, leases } = new MailLedger((await startFleet()).env.READBACK_HOME);
  onTestFinished(() => db.close());
  upgrade(db.path);

  expect(() => leases.draw('agent')).toThrow('Upgrade readback');
  expect(db.all('SELECT * FROM leases')).toEqual([]);
});

test('a crowd can open a brand-new ledger, which only its owner can read', async () => {
  const fleet = await startFleet();
  await (await fleet.standIn('mgr', 'claude')).scroll();

  const sent = await Promise.all(Array.from({ length: 10 }, (_, n) => send(fleet, 'mgr', `Message ${n}`)));

  expect(sent).toMatchObject(Array(10).fill({ exitCode: 4, reason: 'scrolled' }));
  const listed = (await fleet.readback(['inbox', '--json'])).json;
  expect(listed.map(({ id }) => id).sort()).toEqual(sent.map(({ id }) => id).sort());
  const modeOf = (name: string) => statSync(join(fleet.env.READBACK_HOME, name)).mode & 0o777;
  expect([modeOf('.'), modeOf('ledger.db')]).toEqual([0o700, 0o600]);
});

test("writes go past the drive's cache, and a deleted row is overwritten", async () => {
  const { db, messages } = new MailLedger((await startFleet()).env.READBACK_HOME);
  expect(db.one('PRAGMA fullfsync')).toMatchObject({ fullfsync: 1 });
  for (const text of ['hunter2 '.repeat(2000), 'kept']) messages.storeText(text);
  db.run("DELETE FROM texts WHERE text <> 'kept'");
  db.close();
  expect(readFileSync(db.path).includes('hunter2')).toBe(false);
});
