// What `ls` says of an agent's work.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { widthOf } from '../../src/system/ansi/width.ts';
import { followLines } from '../release/lines.ts';
import { startFleet } from '../rig/fleet.ts';

test.each(['claude', 'cursor'] as const)("a watch follows %s's task, answer and branch", async (kind) => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', kind);
  const head = join(agent.folder, '.git/HEAD');
  mkdirSync(join(agent.folder, '.git'));
  writeFileSync(head, 'ref: refs/heads/main\n');
  const printed = followLines(fleet.spawn(['ls', '--watch', '--json']));
  expect(await printed(({ state }) => state === 'idle')).toMatchObject({ task: null, branch: 'main' });

  await agent.holdTurn();
  await agent.finishTurn();
  await agent.willReply('The refunds are mended');
  await fleet.readback(['ask', 'api', 'Mend the refunds']);
  const answered = await printed(({ answerPreview }) => answerPreview?.includes('are mended'));
  expect(answered.task).toBe('Mend the refunds');

  const next = kind === 'claude' ? 'A secret that a person typed' : 'Now the cart';
  if (kind === 'claude') await agent.holdTurn(next);
  else {
    await agent.fault({ failTurns: '401 Expired' });
    await fleet.readback(['send', 'api', next]);
  }
  expect(await printed(({ task }) => task === next)).toMatchObject({ answerPreview: null });
  writeFileSync(head, 'ref: refs/heads/cart\n');
  await printed(({ branch }) => branch === 'cart');

  const state = fleet.env.READBACK_HOME;
  for (const file of readdirSync(state).filter((name) => name.startsWith('ledger')))
    expect(readFileSync(join(state, file), 'latin1')).not.toContain('A secret');
});

test('ls sorts names naturally, and fits its terminal', async () => {
  const fleet = await startFleet();
  const [, second] = await Promise.all([fleet.standIn('w-10', 'claude'), fleet.standIn('w-2', 'claude')]);
  await second.holdTurn(`Translate ${'日本語の'.repeat(20)}`);
  const ls = ['sh', '-c', '"$@"; cat', 'sh', process.execPath, join(fleet.dist, 'readback.js'), 'ls'];
  const pane = await fleet.open('ls', ls, { width: 70 });

  const lines = (await pane.shows('w-10')).trim().split('\n');
  expect(lines).toEqual([
    expect.stringMatching(/w-2 .* Translate 日本語.*…$/),
    expect.stringContaining('w-10'),
  ]);
  expect(widthOf(lines[0])).toBeLessThanOrEqual(70);
});
