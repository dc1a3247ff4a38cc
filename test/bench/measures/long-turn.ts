import assert from 'node:assert/strict';
import { appendFileSync, statSync } from 'node:fs';
import { MailLedger } from '../../../src/delivery/store.ts';
import type { Fleet } from '../../rig/fleet.ts';
import { send } from '../../rig/mail.ts';
import { until } from '../../rig/until.ts';
import { benchFleet, onCleanUp } from '../fleets.ts';
import { type Row, ratio } from '../row.ts';
import { interleaved, timed } from '../timing.ts';
import { cpuOf, megabytesOf } from '../usage.ts';

const STEPS_BETWEEN_COMPACTIONS = 1000;
const OUTPUT = 'A line of what a tool printed.\n'.repeat(320);
const READ_MS = 180_000;

/** Claude's stand-in at work on a message, with its transcript. */
async function workingAgent(fleet: Fleet, name: string) {
  const agent = await fleet.standIn(name, 'claude', { turns: [{ ends: 'hang' }] });
  const { id, evidence } = await send(fleet, name, 'Work all night');
  return { agent, id, path: evidence.lines[0].replace(/, at \d+$/, '') };
}

/** About 10 MB: a remark, a call and its result for each step, and then a compaction. */
function stretch() {
  const step = [
    { type: 'assistant', message: { content: [{ type: 'text', text: 'Next.' }], stop_reason: 'tool_use' } },
    {
      type: 'assistant',
      message: { content: [{ type: 'tool_use', name: 'Read' }], stop_reason: 'tool_use' },
    },
    { type: 'user', message: { content: [{ type: 'tool_result', content: OUTPUT }] }, toolUseResult: {} },
  ];
  const compaction = [
    { type: 'system', subtype: 'compact_boundary' },
    { type: 'user', isCompactSummary: true, message: { content: 'The story so far.' } },
  ];
  const lines = (records: object[]) =>
    records.map((each) => `${JSON.stringify({ ...each, timestamp: new Date() })}\n`).join('');
  return lines(step).repeat(STEPS_BETWEEN_COMPACTIONS) + lines(compaction);
}

export async function* longTurn(): AsyncGenerator<Row> {
  const fleet = await benchFleet();
  const { agent, id, path } = await workingAgent(fleet, 'api');
  const { db, messages } = new MailLedger(fleet.env.READBACK_HOME);
  onCleanUp(() => db.close());
  const commands = { receipt: ['receipt', id], ls: ['ls'], wait: ['wait', 'api', '--timeout', '0'] };
  const costs = () =>
    interleaved(3, ...Object.values(commands).map((args) => () => timed(() => fleet.readback(args))));
  const short = await costs();

  const { pid } = fleet.spawn(['courier']);
  async function grow(stretches: number) {
    for (let count = 0; count < stretches; count++) appendFileSync(path, stretch());
    const isRead = () => messages.bookmark(id)?.checkup.records === statSync(path).size;
    await until('the courier to read it', isRead, READ_MS);
    return megabytesOf(pid);
  }
  yield { what: 'courier, one turn of 100 MB: memory', figure: await grow(10), unit: ' MB' };
  yield { what: 'courier, one turn of 500 MB: memory', figure: await grow(40), unit: ' MB' };
  const before = cpuOf(pid).own;
  await grow(1);
  yield { what: 'courier, 10 MB more of that turn: CPU', figure: cpuOf(pid).own - before, unit: ' ms' };
  for (const [index, long] of (await costs()).entries())
    yield ratio(
      `${Object.keys(commands)[index]} in that turn, against a short one: CPU`,
      [long, short[index]],
      undefined,
      'cpuMs',
    );

  await agent.answer('All done.');
  assert.equal((await fleet.readback(['reply', id, '--wait', '60s'])).stdout, 'All done.\n');
}
