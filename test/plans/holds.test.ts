import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { receipt, receiptFrom, send } from '../rig/mail.ts';

const HOUR_MS = 3_600_000;

test('a cut reply holds only what follows it, and a retry of that waits for the other steps', async () => {
  const fleet = await startFleet();
  const api = await fleet.standIn('api', 'claude', {
    turns: [{ ends: 'hang' }, { ends: 'cut', reply: 'The first half' }, { ends: 'hang' }],
  });
  await send(fleet, 'api', 'Warm up');
  const cut = await send(fleet, 'api', 'List them', '--if-busy', 'inbox');
  const other = await send(fleet, 'api', 'Test', '--if-busy', 'inbox');
  const release = await send(fleet, 'api', 'Release', '--after', `${cut.id},${other.id}`);
  fleet.spawn(['courier']);
  await api.answer('Warm');
  await expect.poll(api.received).toEqual(['Warm up', 'List them', 'Test']);

  const reply = await fleet.readback(['reply', cut.id]);
  expect(reply).toMatchObject({ exitCode: 7, stdout: '', stderr: expect.stringContaining('The first half') });
  expect(await receipt(fleet, release.id)).toMatchObject({ reason: 'held', heldBy: 'after' });

  const retried = await fleet.readback(['retry', release.id]);
  expect(retried.exitCode).toBe(4);
  expect(retried.stdout).toContain(`it goes after the answer to ${other.id}.`);
  expect(retried.stdout).toContain('waived only the messages that went wrong');
  expect(api.received()).not.toContain('Release');

  await api.answer('All pass. Shall I tag it?');
  await expect.poll(api.received).toEqual(['Warm up', 'List them', 'Test', 'Release']);
  expect((await fleet.readback(['report'])).stdout).toContain('the answer ends with a question');
});

test("a limit's hold says when the mail goes, also after a person's own turn", async () => {
  const fleet = await startFleet();
  const api = await fleet.standIn('api', 'claude', { turns: [{ limit: { resetsInMs: HOUR_MS } }] });
  const web = await fleet.standIn('web', 'claude', { turns: [{ ends: 'hang' }] });
  const first = await send(fleet, 'web', 'First');
  const planned = await send(fleet, 'api', 'Planned', '--after', first.id);
  await api.type('My own prompt\r');
  await api.shows(/hit your 5-hour limit/);
  await web.answer('Done');
  fleet.spawn(['courier']);

  const resumesAt = expect.toSatisfy((at) => Math.abs(at - Date.now() - HOUR_MS) < HOUR_MS / 10);
  await expect
    .poll(() => receipt(fleet, planned.id))
    .toMatchObject({
      reason: 'held',
      courier: true,
      resumesAt,
      detail: expect.stringMatching(/^it goes at \d/),
    });
  expect(api.received()).toEqual(['My own prompt']);
});

test('ask waits through a limit and for a background shell, says so, and nothing is typed meanwhile', async () => {
  const fleet = await startFleet();
  const background = { command: 'until [ -e go ]; do sleep 0.1; done', report: '3 tests fail.' };
  const api = await fleet.standIn('api', 'claude', {
    turns: [{ limit: { resetsInMs: HOUR_MS, goesOn: true } }, { reply: 'I will report.', background }],
  });
  const asking = fleet.spawn(['ask', 'api', 'Run the tests']);
  let said = '';
  asking.stderr.on('data', (text) => {
    said += text;
  });

  await expect.poll(() => said).toMatch(/api is waiting out a usage limit: .*it goes on at \d/);
  expect(await receiptFrom(fleet, ['ls'])).toMatchObject({ state: 'blocked', waitsFor: 'usage-limit' });
  const early = await send(fleet, 'api', 'Too early');
  expect(early).toMatchObject({ status: 'inbox', typed: false });
  await fleet.readback(['cancel', early.id]);

  await api.goOn();
  await expect.poll(() => said).toContain('api is waiting for work in the background');
  writeFileSync(join(api.folder, 'go'), '');
  expect(await asking).toMatchObject({ exitCode: 0, stdout: 'I will report.\n\n3 tests fail.\n' });
  expect(api.received()).toEqual(['Run the tests']);
});

test('a stall shows in ls, the report and one alarm', async () => {
  const fleet = await startFleet();
  mkdirSync(join(fleet.env.HOME, '.config/readback'), { recursive: true });
  writeFileSync(join(fleet.env.HOME, '.config/readback/config.toml'), 'stall_after = "2s"\n');
  await fleet.standIn('api', 'claude', { turns: [{ ends: 'hang' }] });
  const { id } = await send(fleet, 'api', 'Think');
  fleet.spawn(['courier']);

  const listed = async (command) => (await fleet.readback([command, '--json'])).json;
  await expect.poll(() => listed('alarms')).toMatchObject([{ id, cause: 'stalled' }]);
  expect(await listed('ls')).toMatchObject([{ state: 'busy', stall: 'model' }]);
  expect(await listed('report')).toMatchObject([{ id, outcome: 'working', problems: ['stalled'] }]);
});

test("a person's failure that only the screen shows does not hold mail that was planned after it", async () => {
  const fleet = await startFleet();
  const api = await fleet.standIn('api', 'claude', { faults: { holdTurns: true } });
  await api.type('My own prompt\r');
  await expect.poll(api.received).toEqual(['My own prompt']);
  await fleet.readback(['ls']);
  await api.failTurn('401 Invalid key');
  await api.shows(/Invalid key/);
  await send(fleet, 'api', 'Planned', '--at', '2s');
  fleet.spawn(['courier']);
  await expect.poll(api.received).toEqual(['My own prompt', 'Planned']);
});
