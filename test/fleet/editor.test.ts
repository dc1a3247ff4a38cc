// What counts as an external editor, among the processes that an agent starts.

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MailLedger } from '../../src/delivery/store.ts';
import { Fleet } from '../../src/fleet/fleet.ts';
import { Tmux } from '../../src/system/tmux/tmux.ts';
import { startFleet } from '../rig/fleet.ts';
import { killIfAlive } from '../rig/processes.ts';
import { builtIn } from '../rig/profiles.ts';

/** Discovery takes a script named `claude` for an agent. At each line typed, this one starts a child, and prints its pid. */
const AGENT = `const [stdin, program, ...args] = JSON.parse(process.env.CHILD);
require('node:readline').createInterface({ input: process.stdin }).on('line', () =>
  console.log('child', require('node:child_process').spawn(program, args, { stdio: [stdin, 'ignore', 'ignore'] }).pid));
console.log('ready');`;
const WAITS = [process.execPath, '-e', 'setInterval(() => {}, 1000)', '--'];

async function agentWith(child: string[], ...args: string[]) {
  const fleet = await startFleet();
  await writeFile(join(fleet.dir, 'claude'), AGENT);
  const env = { CHILD: JSON.stringify(child) };
  const pane = await fleet.open('api', [process.execPath, join(fleet.dir, 'claude'), ...args], { env });
  await pane.shows('ready');
  async function startChild() {
    await pane.press('Enter');
    return Number(/child (\d+)/.exec(await pane.shows(/child \d+/))[1]);
  }
  return { fleet, startChild };
}

test.for([
  ['an editor', true, ['inherit', ...WAITS, '--wait', '/tmp/prompt.md']],
  ['an editor that is given a line', true, ['inherit', ...WAITS, '-g', '/tmp/prompt.md:1']],
  ['a tool', false, ['ignore', ...WAITS, '/tmp/notes.md']],
  ['an MCP server', false, ['pipe', ...WAITS, '/tmp/memory.txt']],
  ['a sandbox that has the terminal', false, ['inherit', ...WAITS, 'run', '-it', 'image']],
  ["a sandbox that is passed the agent's own brief", false, ['inherit', ...WAITS, 'brief.md']],
] as const)('%s blocks its agent: %s', async ([, isBlocked, child]) => {
  const { fleet, startChild } = await agentWith([...child], 'brief.md');
  await startChild();
  const [{ state }] = (await fleet.readback(['ls', '--json'])).json;
  expect(state).toBe(isBlocked ? 'blocked' : 'starting');
});

test('a watcher sees an editor open, and close with no output', async () => {
  const { fleet, startChild } = await agentWith(['inherit', ...WAITS, '/tmp/prompt.md']);
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());
  const watched = new Fleet(new Tmux({ socketPath: fleet.socket }), ledger, builtIn);
  const state = async () => (await watched.survey()).agents[0].state;
  expect(await state()).toBe('starting');
  const editor = await startChild();
  await expect.poll(state).toBe('blocked');
  killIfAlive(editor);
  await expect.poll(state).toBe('starting');
});
