import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LAYOUT_MS } from '../../src/turns/judge.ts';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';
import type { StandIn } from '../rig/stand-in.ts';

const wait = (fleet: Fleet, target: string, timeout: string, ...flags: string[]) =>
  fleet.readback(['wait', target, '--timeout', timeout, '--json', ...flags]);

/** Gives a Claude stand-in a transcript, and returns what appends to it. */
function keepTranscript(fleet: Fleet, agent: StandIn) {
  const root = join(fleet.env.HOME, '.claude');
  for (const folder of ['sessions', 'projects/-shop']) mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(
    join(root, 'sessions', `${agent.pid()}.json`),
    JSON.stringify({ sessionId: 's', cwd: '/shop' }),
  );
  return (type: 'user' | 'assistant', content: unknown, stop_reason = 'end_turn') =>
    appendFileSync(
      join(root, 'projects/-shop/s.jsonl'),
      `${JSON.stringify({ type, timestamp: new Date(), message: { content, stop_reason } })}\n`,
    );
}

test.each(['claude', 'codex', 'cursor', 'grok'] as const)(
  'send, wait and peek read the answer of %s from its screen',
  async (kind) => {
    const fleet = await startFleet();
    const agent = await fleet.standIn('api', kind, { faults: { holdTurns: true } });
    await send(fleet, 'api', 'What is the answer?');
    expect(await wait(fleet, 'api', '0')).toMatchObject({
      exitCode: 124,
      json: [{ state: 'busy', reached: false }],
    });
    await agent.say('Forty-two.');
    await agent.finishTurn();

    expect(await wait(fleet, 'api', '0')).toMatchObject({ exitCode: 0, json: [{ reached: true }] });
    const { stdout, stderr } = await fleet.readback(['peek', 'api', '--reply']);
    expect(stdout).toContain('Forty-two.');
    expect(stdout).not.toContain('What is the answer?');
    expect(stderr).toContain('may be cut');
    const screen = (await fleet.readback(['peek', 'api'])).stdout;
    expect(screen).toContain('What is the answer?');
    expect(screen).not.toContain('\x1b');
  },
);

test('an answer that only the screen holds is given time to be laid out', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'cursor', { faults: { holdTurns: true } });
  await send(fleet, 'api', 'Report');
  await agent.say('Done.');
  expect(await wait(fleet, 'api', '0')).toMatchObject({ json: [{ state: 'busy' }] });
  const finishedAt = Date.now();
  await agent.finishTurn();

  expect(await wait(fleet, 'api', '20s')).toMatchObject({ exitCode: 0 });
  expect(Date.now() - finishedAt).toBeGreaterThanOrEqual(LAYOUT_MS);
});

test('an idle screen is not enough until the transcript holds the answer, which is then printed whole', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude', { faults: { holdTurns: true } });
  const write = keepTranscript(fleet, agent);
  write('user', 'An earlier question');
  write('assistant', 'An earlier answer');
  await send(fleet, 'api', 'Report');
  await agent.finishTurn();
  expect(await wait(fleet, 'api', '0')).toMatchObject({ exitCode: 124, json: [{ state: 'idle' }] });

  const report = '日本語 report\n'.repeat(150_000);
  write('user', 'Report');
  write('assistant', 'Let me look.', 'tool_use');
  write('assistant', [{ type: 'tool_use', name: 'Bash' }], 'tool_use');
  write('assistant', [{ type: 'text', text: `\x1b]0;title\x07${report}` }]);
  expect(await wait(fleet, 'api', '0')).toMatchObject({ exitCode: 0 });
  const { stdout, stderr } = await fleet.readback(['peek', 'api', '--reply']);
  expect([stdout === report, stderr]).toEqual([true, '']);
});

test('an answer that is on screen long before it is in the transcript is waited for', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude', { faults: { holdTurns: true } });
  await send(fleet, 'api', 'Report');
  const write = keepTranscript(fleet, agent);
  write('user', 'Report');
  await agent.say('All is well.');
  await agent.finishTurn();

  const waiting = wait(fleet, 'api', '60s');
  // Past the five seconds of idle that end a wait with no answer in sight.
  const later = wait(fleet, 'api', '7s', '--for', 'exited');
  expect(await Promise.race([waiting, later])).toMatchObject({ exitCode: 124 });
  write('assistant', 'All is well.');
  expect(await waiting).toMatchObject({ exitCode: 0 });
  const { json } = await fleet.readback(['peek', 'api', '--reply', '--json']);
  expect(json).toMatchObject([{ reply: 'All is well.', source: 'transcript' }]);
});

test('a message that is never answered holds a wait only for a while', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  keepTranscript(fleet, agent)('user', 'An earlier question');
  await send(fleet, 'api', 'Report');
  expect(await wait(fleet, 'api', '20s')).toMatchObject({ exitCode: 0 });
  expect(await fleet.readback(['peek', 'api', '--reply', '--json'])).toMatchObject({
    exitCode: 1,
    json: [{ error: 'no-reply' }],
  });
});

test('the idle between two turns does not count while a message is pending', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude', { faults: { dropQueued: 1 } });
  await agent.holdTurn();
  expect(await send(fleet, 'api', 'Next')).toMatchObject({ status: 'pending' });
  await agent.finishTurn();
  expect(await wait(fleet, 'api', '0.5')).toMatchObject({ exitCode: 124, json: [{ state: 'idle' }] });
});

test('a glob waits for all, in any of the states, and an exit ends it', async () => {
  const fleet = await startFleet();
  const [, web] = [await fleet.standIn('mgr-api', 'claude'), await fleet.standIn('mgr-web', 'codex')];
  await web.openDialog();
  expect(await wait(fleet, 'mgr-*', '0')).toMatchObject({ exitCode: 124 });
  expect(await wait(fleet, 'mgr-*', '0', '--for', 'idle,blocked')).toMatchObject({ exitCode: 0 });
  expect(await wait(fleet, 'mgr-*', '0', '--for', 'done')).toMatchObject({ exitCode: 2 });

  const waiting = wait(fleet, 'mgr-*', '20s');
  await web.exit();
  expect(await waiting).toMatchObject({ exitCode: 1, json: [{ state: 'idle' }, { state: 'exited' }] });
  expect(await wait(fleet, 'mgr-web', '0', '--for', 'exited')).toMatchObject({ exitCode: 0 });
});

test('with --any, the first agent to finish ends the wait, and one that exits does not', async () => {
  const fleet = await startFleet();
  const [api, web, old] = await Promise.all(
    ['api', 'web', 'old'].map((name) => fleet.standIn(name, 'claude')),
  );
  await Promise.all([api.holdTurn(), web.holdTurn(), fleet.readback(['ls'])]);
  await old.exit();
  expect((await wait(fleet, 'api,web,old', '500ms', '--any')).exitCode).toBe(124);
  expect((await wait(fleet, 'old', '60s', '--any')).exitCode).toBe(1);

  const waiting = wait(fleet, 'api,web,old', '60s', '--any');
  await web.finishTurn();
  expect(await waiting).toMatchObject({ exitCode: 0, json: [{ name: 'web', reached: true }] });
});
