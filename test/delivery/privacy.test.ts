import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { recordsOf } from '../rig/ledger.ts';
import { receipt, receiptFrom, send } from '../rig/mail.ts';

const SECRET = 'sk-live-5f2a9c1e77d04b';

test('what a pane showed is in no file of the state folder, while mail is open or afterwards', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  // An open connection keeps the journal from being folded away.
  recordsOf(fleet);
  const home = fleet.env.READBACK_HOME;
  const stored = () =>
    readdirSync(home)
      .map((file) => readFileSync(join(home, file), 'latin1'))
      .join('');
  await agent.say(`The key is ${SECRET}`);

  expect(await send(fleet, 'mgr', 'Rotate the key')).toMatchObject({ status: 'delivered' });
  await agent.holdTurn();
  const [queued, cancelled] = [
    await send(fleet, 'mgr', 'Then redeploy'),
    await send(fleet, 'mgr', 'Or wait'),
  ];
  await receiptFrom(fleet, ['cancel', cancelled.id]);
  await agent.finishTurn();
  expect(await receipt(fleet, queued.id, '--wait', '20s')).toMatchObject({ status: 'delivered' });

  expect(await agent.screen()).toContain(SECRET);
  expect([stored().includes('Then redeploy'), stored().includes(SECRET)]).toEqual([true, false]);
});
