import { expect, onTestFinished, test, vi } from 'vitest';
import { withLease } from '../../src/delivery/actions/at-pane.ts';
import { MailLedger } from '../../src/delivery/store.ts';
import { systemClock } from '../../src/system/time.ts';
import { startFleet } from '../rig/fleet.ts';

test('a pane stays leased for as long as an action on it takes, and no longer', async () => {
  const store = new MailLedger((await startFleet()).env.READBACK_HOME);
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'], now: 0 });
  vi.spyOn(systemClock, 'tick').mockImplementation(() => Date.now());
  onTestFinished(() => [vi.useRealTimers(), store.db.close()]);

  const holder = await withLease({ store, clock: systemClock }, 'pane', async () => {
    vi.advanceTimersByTime(120_000);
    return store.leases.holderPid('pane');
  });

  expect([holder, store.leases.holderPid('pane')]).toEqual([process.pid, undefined]);
});
