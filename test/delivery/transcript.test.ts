import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { receipt, send } from '../rig/mail.ts';

/** A busy Claude stand-in whose screen will show no echo, with a transcript that the test writes. */
async function withTranscript(fleet, name) {
  const agent = await fleet.standIn(name, 'claude', { faults: { dropQueued: 9 } });
  await agent.holdTurn();
  const root = join(fleet.env.HOME, '.claude');
  for (const folder of ['sessions', 'projects/-shared']) mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(
    join(root, 'sessions', `${agent.pid()}.json`),
    JSON.stringify({ sessionId: name, cwd: '/shared' }),
  );
  const write = (text) => appendFileSync(join(root, 'projects/-shared', `${name}.jsonl`), text);
  return { ...agent, write };
}
const user = (content, more = {}) => `${JSON.stringify({ type: 'user', message: { content }, ...more })}\n`;

test('only a new, whole user record in its own file delivers a message', async () => {
  const fleet = await startFleet();
  const [agent, neighbour] = [await withTranscript(fleet, 'a'), await withTranscript(fleet, 'b')];
  agent.write(user('continue'));
  const { id } = await send(fleet, 'a', 'continue');
  await agent.finishTurn();

  neighbour.write(user('continue'));
  agent.write('not JSON\n{"type":"queue-operation","operation":"enqueue","content":"continue"}\nnull\n');
  agent.write(user('continue', { isSidechain: true }) + user('continue, please'));
  agent.write(user([{ type: 'tool_result', content: 'continue' }]));
  agent.write(user('continue', { timestamp: '2020-01-01T00:00:00Z' }));
  const record = user('<pasted_content id="1">\ncontinue\n</pasted_content id="1">');
  agent.write(record.slice(0, 30));
  expect(await receipt(fleet, id)).toMatchObject({ status: 'unconfirmed' });

  agent.write(record.slice(30));
  expect(await receipt(fleet, id)).toMatchObject({ exitCode: 0, evidence: { kind: 'transcript' } });
});

test('one record settles one of two twins, also once the agent has gone', async () => {
  const fleet = await startFleet();
  const agent = await withTranscript(fleet, 'a');
  for (const from of ['ann', 'bob']) await send(fleet, 'a', 'continue', '--from', from);
  agent.write(
    `${JSON.stringify({ type: 'attachment', attachment: { type: 'queued_command', prompt: 'continue' } })}\n`,
  );
  await agent.exit();
  for (const _ of ['first look', 'second look']) {
    expect((await fleet.readback(['log', '--json'])).json).toMatchObject([
      { status: 'delivered' },
      { status: 'unconfirmed' },
    ]);
  }
});
