import { expect, onTestFinished, test } from 'vitest';
import { MailLedger } from '../../src/delivery/store.ts';
import { startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';

test('a ledger that fails once a planned message is recorded does not hide its id', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  const first = await send(fleet, 'mgr', 'Add pagination');
  expect(await fleet.readback(['reply', first.id, '--wait', '30s'])).toMatchObject({ exitCode: 0 });
  const { db } = new MailLedger(fleet.env.READBACK_HOME);
  onTestFinished(() => db.close());
  db.run(`CREATE TRIGGER broken BEFORE UPDATE ON messages WHEN old.id != '${first.id}'
    BEGIN SELECT RAISE(ABORT, 'disk I/O error'); END`);

  const { exitCode, json } = await fleet.readback([
    'send',
    'mgr',
    '--after',
    first.id,
    'Document it',
    '--json',
  ]);
  expect({ exitCode, ...json[0] }).toMatchObject({ exitCode: 4, status: 'inbox', typed: false });
  expect(agent.received()).toEqual(['Add pagination']);

  db.run('DROP TRIGGER broken');
  expect(await fleet.readback(['retry', json[0].id])).toMatchObject({ exitCode: 0 });
  expect(agent.received()).toEqual(['Add pagination', 'Document it']);
});
