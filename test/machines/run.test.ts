import { expect, test } from 'vitest';
import { writePlan } from '../rig/plans.ts';
import { lacksSshd, startHosts } from './sshd.ts';

test.skipIf(lacksSshd)('a host runs all of a plan, and its steps are ordinary remote mail here', async () => {
  const { here, there } = await startHosts({ shared: true });
  const web = there.unstartedStandIn('claude', { turns: [{ ends: 'hang' }] });
  const plan = (text: string) => ({
    host: 'build1',
    agents: { web: { command: web.argv, cwd: web.folder } },
    steps: {
      a: { to: 'web', text: 'First' },
      b: { to: 'web', text },
      c: { to: 'web', text: 'Later', at: '2h' },
    },
  });
  const first = await here.readback(['run', writePlan(here, plan('Old {{answer.a}}')), '--json']);
  expect(first.json, first.stderr).toMatchObject(['a', 'b', 'c'].map((step) => ({ step, to: 'build1:web' })));
  expect(first.stderr).toContain('Starting build1:web');
  const again = await here.readback(['run', writePlan(here, plan('New {{answer.a}}')), '--json']);
  expect(again.json.map(({ id }) => id)).toEqual(first.json.map(({ id }) => id));

  // The laptop has no part in it from here on.
  there.spawn(['courier']);
  await expect.poll(web.received).toEqual(['First']);
  await web.answer('Forty-two.');
  await expect.poll(web.received).toEqual(['First', 'New Forty-two.']);

  expect((await here.readback(['reply', first.json[1].id, '--wait', '30s'])).exitCode).toBe(0);
  expect((await here.readback(['report', '--plan', 'night'])).stdout).toMatch(
    /^night on build1: 2 of 3 answered/,
  );
  const cancelled = await here.readback(['cancel', '--plan', 'night', '--json']);
  expect(cancelled.json.map(({ status }) => status)).toEqual(['delivered', 'delivered', 'cancelled']);
  expect((await there.readback(['inbox', '--json'])).json).toEqual([]);
});
