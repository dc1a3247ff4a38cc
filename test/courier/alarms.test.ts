import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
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

test('many alarms at once each reach on_alarm, by a few processes at a time', async () => {
  const fleet = await startFleet();
  const [running, counts] = [join(fleet.dir, 'running'), join(fleet.dir, 'counts')];
  mkdirSync(running);
  // None ends until eight have run side by side.
  const on_alarm = `cd ${running}; touch $$; echo * >> ${counts}
    until [ $(wc -l < ${counts}) -ge 8 ]; do sleep 0.05; done; rm $$`;
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  const { routes } = new AlarmRaiser(
    { notify: [], on_alarm },
    ledger,
    new Tmux({ socketPath: fleet.socket }),
  );

  await Promise.all(Array.from({ length: 30 }, (_, id) => routes.runHook({ id })));
  ledger.db.close();

  const seen = readFileSync(counts, 'utf8').trim().split('\n');
  expect(seen).toHaveLength(30);
  expect(Math.max(...seen.map((pids) => pids.split(' ').length))).toBe(8);
});
