import { expect, onTestFinished, test, vi } from 'vitest';
import { MailLedger } from '../../src/delivery/store.ts';
import { steppingClock } from '../rig/clock-step.ts';
import { startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';

const HOUR = 3_600_000;

test('a lease outlasts a step of the clock, and not a reboot', async () => {
  const { db, leases } = new MailLedger((await startFleet()).env.READBACK_HOME);
  onTestFinished(() => db.close());
  const ticket = leases.draw('pane');
  const now = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + HOUR);
  const holder = leases.holder('pane');
  now.mockRestore();
  expect(holder).toBe(ticket);

  db.run('UPDATE leases SET expiresAt = expiresAt + ?', HOUR);
  expect(leases.holder('pane')).toBeUndefined();
});

test('a courier goes on after the clock has stepped back', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  const { env, stepTo } = steppingClock(fleet);
  await send(fleet, 'mgr', 'before the step');
  await fleet.readback(['wait', 'mgr']);
  await agent.scroll();
  await send(fleet, 'mgr', 'after the step');
  fleet.spawn(['courier'], { env });
  await expect.poll(async () => (await fleet.readback(['courier', '--status'])).exitCode).toBe(0);

  stepTo(-HOUR);
  await agent.unscroll();
  await expect.poll(agent.received).toEqual(['before the step', 'after the step']);
});

test('a wait ends on time though the clock steps back', async () => {
  const fleet = await startFleet();
  await (await fleet.standIn('mgr', 'claude')).scroll();
  const { env, stepTo } = steppingClock(fleet);
  const { id } = await send(fleet, 'mgr', 'held up');
  const waits = [
    fleet.readback(['wait', 'mgr', '--timeout', '4s'], { env }),
    fleet.readback(['receipt', id, '--wait', '4s'], { env }),
  ];
  let offset = 0;
  const stepping = setInterval(() => stepTo(--offset * HOUR), 200);
  onTestFinished(() => clearInterval(stepping));

  expect(await Promise.all(waits)).toMatchObject([{ exitCode: 124 }, { exitCode: 4 }]);
});

test('a wait for the end of a turn ends after the clock has stepped back', async () => {
  const fleet = await startFleet();
  await fleet.standIn('mgr', 'claude');
  const { env, stepTo } = steppingClock(fleet);
  await send(fleet, 'mgr', 'before the step');
  stepTo(-HOUR);
  expect((await fleet.readback(['wait', 'mgr', '--timeout', '30s'], { env })).exitCode).toBe(0);
});
