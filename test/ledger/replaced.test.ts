import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { watch } from '../../src/index.ts';
import { openDeck } from '../deck/driver.ts';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';

const SAID = 'was deleted or replaced';
const hasCourier = async (fleet: Fleet) => (await fleet.readback(['courier', '--status'])).exitCode === 0;

/** Renamed first, so that the folder goes in one step. */
function deleteState({ env: { READBACK_HOME: home } }: Fleet) {
  renameSync(home, `${home}.gone`);
  rmSync(`${home}.gone`, { recursive: true });
}

test('a deck says that its state folder was deleted, and records and delivers in the new one', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  const deck = await openDeck(fleet, { width: 160 });
  await deck.shows(/mgr.*idle/);
  await deck.send('before');
  await deck.shows(/mgr +delivered/);

  deleteState(fleet);
  await deck.shows(SAID);
  await agent.scroll();
  await deck.send('after');
  await deck.shows(/mgr +inbox/);
  expect((await fleet.readback(['log', '--json'])).json).toMatchObject([{ preview: 'after', courier: true }]);
  await agent.unscroll();
  await expect.poll(agent.received).toEqual(['before', 'after']);
  await fleet.readback(['ack']);
  await expect.poll(deck.screen).not.toContain(SAID);
});

test.each([
  ['its folder is deleted', deleteState],
  [
    'the file is moved aside',
    ({ env, dir }: Fleet) => renameSync(join(env.READBACK_HOME, 'ledger.db'), join(dir, 'old.db')),
  ],
])('a courier and ls --watch go on, and say so, when %s', async (_, remove) => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  await agent.scroll();
  const printed = [['courier'], ['ls', '--watch']].map((args) => {
    const { stdout, stderr } = fleet.spawn(args);
    let text = '';
    for (const stream of [stdout, stderr])
      stream.on('data', (chunk) => {
        text += chunk;
      });
    return () => text;
  });
  await expect.poll(printed[0]).toContain('on duty');
  await expect.poll(printed[1]).toContain('scrolled');

  remove(fleet);
  for (const text of printed) await expect.poll(text).toContain(SAID);
  await send(fleet, 'mgr', 'into the new ledger');
  await agent.unscroll();
  await expect.poll(agent.received).toEqual(['into the new ledger']);
});

test('a courier that changes ledgers under mail which is already in the new one loses none of it', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  await agent.scroll();
  const courier = fleet.spawn(['courier']);
  await expect.poll(() => hasCourier(fleet)).toBe(true);
  const other = join(fleet.dir, 'other');
  await fleet.readback(['send', 'mgr', 'from the other folder'], { env: { READBACK_HOME: other } });

  courier.kill('SIGSTOP');
  deleteState(fleet);
  renameSync(other, fleet.env.READBACK_HOME);
  courier.kill('SIGCONT');
  await agent.unscroll();
  await expect.poll(agent.received).toEqual(['from the other folder']);
});

test('a detached courier ends with its state folder, and does not make it again', async () => {
  const fleet = await startFleet();
  await (await fleet.standIn('mgr', 'claude')).scroll();
  await fleet.readback(['send', 'mgr', 'held up'], { env: { READBACK_COURIER: undefined } });
  await expect.poll(() => hasCourier(fleet)).toBe(true);
  deleteState(fleet);
  await expect.poll(fleet.couriers).toEqual([]);
  expect(existsSync(fleet.env.READBACK_HOME)).toBe(false);
});

test("the library's watch says so, and shows the new mail", async () => {
  const fleet = await startFleet();
  await (await fleet.standIn('mgr', 'claude')).scroll();
  let sent: Promise<unknown>;
  for await (const { receipts, warnings } of watch({
    socketPath: fleet.socket,
    home: fleet.env.READBACK_HOME,
  })) {
    if (receipts.length > 0) {
      expect({ receipts, warnings }).toMatchObject({
        receipts: [{ preview: 'new' }],
        warnings: [{ kind: 'ledger-replaced' }],
      });
      break;
    }
    if (sent) continue;
    deleteState(fleet);
    sent = send(fleet, 'mgr', 'new');
  }
  await sent;
});
