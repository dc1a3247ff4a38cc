import { expect, test } from 'vitest';
import { AlarmRaiser } from '../../src/courier/alarms.ts';
import { MailLedger } from '../../src/delivery/store.ts';
import { Tmux } from '../../src/system/tmux/tmux.ts';
import { startFleet } from '../rig/fleet.ts';

test('a ledger that cannot be read rejects the raising, so that a `catch` on it keeps the courier going', async () => {
  const fleet = await startFleet();
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  const raiser = new AlarmRaiser({ notify: [] }, ledger, new Tmux({ socketPath: fleet.socket }));
  ledger.db.close();

  await expect(raiser.raiseDue()).rejects.toMatchObject({ code: 'ledger-unusable' });
});
