import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';

test('a scripted Claude plays each ending in turn, and goes on in its session after a crash', async () => {
  const fleet = await startFleet();
  const agent = fleet.unstartedStandIn('claude', {
    turns: [
      { error: '529 Overloaded' },
      { ends: 'login' },
      { ends: 'cut', reply: 'So far' },
      { ends: 'context' },
      { ends: 'hang' },
      { limit: { resetsInMs: 3_600_000, goesOn: true } },
      {
        reply: 'Started.',
        background: { command: 'until [ -e go ]; do sleep 0.1; done', report: '3 fail.' },
      },
      { ends: 'crash', appends: { 'work.txt': 'one\n' } },
      { reply: 'Back.', appends: { 'work.txt': 'two\n' } },
    ],
  });
  const pane = await fleet.open('api', agent.argv, { cwd: agent.folder });
  await pane.shows(/for shortcuts/);
  for (const [keys, shown] of [
    ['a\r', /∷ API Error: 529 Overloaded/],
    ['b\r', /∷ Please run \/login/],
    ['c\r', /So far\s+∷ API Error: .*safeguards/],
    ['d\r', /Context limit reached/],
    ['e\r', /❯ e\s+⎿ {2}Context limit reached/],
    ['/compact\r', /Compacted/],
    ['f\r', /esc to interrupt/],
    ['\x1b', /Interrupted/],
    ['g\r', /Continuing automatically at \d+:\d\d[ap]m/],
  ]) {
    await pane.type(keys);
    await pane.shows(shown);
  }
  await agent.goOn();
  await pane.shows(/1 shell still running/);
  writeFileSync(join(agent.folder, 'go'), '');
  await pane.shows(/3 fail\.\s+✻ Worked/);
  await pane.type('h\r');
  await expect.poll(() => agent.events('crashed')).toHaveLength(1);

  const [{ text: session }] = agent.events('session');
  const again = await fleet.open('again', [...agent.argv, '--resume', session], { cwd: agent.folder });
  await again.shows(/for shortcuts/);
  const { stdout } = await fleet.readback(['ask', 'again', 'Go on']);

  expect(stdout).toBe('Back.\n');
  expect(agent.events('resumed')).toMatchObject([{ text: session }]);
  expect(readFileSync(join(agent.folder, 'work.txt'), 'utf8')).toBe('one\ntwo\n');
  expect((await fleet.readback(['log', '--json'])).json).toMatchObject([
    { evidence: { kind: 'transcript' } },
  ]);
});
