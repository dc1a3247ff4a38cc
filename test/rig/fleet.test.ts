import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startFleet } from './fleet.ts';
import { descendantsOf, liveProcesses } from './processes.ts';

test('a stand-in logs every byte, and can be started again under its shell', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('a', 'claude', { shell: true });
  const writes = await fleet.countWrites();
  await agent.paste('héllo');
  await agent.press('Enter');
  await expect.poll(agent.received).toEqual(['héllo']);
  expect(agent.bytes()).toBe('\x1b[200~héllo\x1b[201~\r');
  expect(await writes()).toBe(2);

  const first = agent.pid();
  await agent.exit();
  await agent.start();
  expect(agent.pid()).not.toBe(first);
  await agent.shows('Stand-in for Claude Code');
});

test('a stopped fleet leaves no file and no process', async () => {
  const fleet = await startFleet();
  await fleet.standIn('a', 'grok');
  const ours = async () => (await liveProcesses()).filter(({ args }) => args.includes(fleet.dir));
  expect(await ours()).not.toEqual([]);
  await fleet.stop();
  expect(await ours()).toEqual([]);
  expect(existsSync(fleet.dir)).toBe(false);
});

test.each([0, 1, Number.NaN])('%d is not taken for the root of a family to signal', (pid) => {
  expect(() => descendantsOf(pid)).toThrow('not the id of a process that a test started');
});
