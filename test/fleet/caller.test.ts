// Who runs readback, where a courier stands between or no process can be seen.
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { recordsOf } from '../rig/ledger.ts';
import { send } from '../rig/mail.ts';

/** Discovery takes a script named `claude` for an agent. This one runs each line that is typed as a tool. */
const AGENT = `const output = require('node:fs').openSync(__filename + '.output', 'a');
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) =>
  require('node:child_process').spawn('sh', ['-c', line], { detached: true, stdio: ['ignore', output, 'ignore'] }));
console.log('ready');`;

async function startAgent(fleet: Fleet, env: Record<string, string> = {}) {
  await writeFile(join(fleet.dir, 'claude'), AGENT);
  const pane = await fleet.open('api', [process.execPath, join(fleet.dir, 'claude')], { env });
  await pane.shows('ready');
  return (command: string) => pane.type(`${command}\r`);
}

const cliOf = (fleet: Fleet) => `${process.execPath} ${join(fleet.dist, 'readback.js')}`;

// Each leaves the courier a descendant of the agent, for as long as the test needs.
const OVER_MCP = [
  {
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 't', version: '0' } },
  },
  { method: 'notifications/initialized' },
  {
    id: 2,
    method: 'tools/call',
    params: { name: 'send', arguments: { to: 'other', text: 'Wake a courier' } },
  },
]
  .map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  .join('');

test.for([
  ['an MCP send', 'tail -f requests | READBACK_COURIER= CLI mcp', ''],
  ['send --wait', 'CLI send other hello --wait 60s', ''],
  ['receipt --wait', 'CLI receipt ID --wait 60s', ''],
  ['alarms', 'CLI alarms', ''],
  ['ls --summary', 'CLI ls --summary', ''],
  ['alarms, with its environment cleared', 'CLI alarms', 'env -i'],
])('on_alarm is not the agent whose courier runs it: %s', async ([, command, prefix]) => {
  const fleet = await startFleet();
  const run = await startAgent(fleet);
  await (await fleet.standIn('other', 'codex')).scroll();
  const { id, readCommand } = await send(fleet, 'api', 'For the agent alone', '--no-type');
  const [output, done] = ['output', 'done'].map((name) => join(fleet.dir, name));
  const config = join(fleet.env.HOME, '.config', 'readback');
  await mkdir(config, { recursive: true });
  const onAlarm = `${prefix} ${readCommand} >> ${output}; touch ${done}`;
  await writeFile(join(config, 'config.toml'), `notify = []\nalarm_after = "1ms"\non_alarm = "${onAlarm}"\n`);
  await writeFile(join(fleet.dir, 'requests'), OVER_MCP);

  await run(command.replace('CLI', cliOf(fleet)).replace(' ID ', ` ${id} `));
  await expect.poll(() => existsSync(done)).toBe(true);
  expect(await readFile(output, 'utf8')).toContain('For the agent alone');
  const record = recordsOf(fleet);
  expect(record(id).status).toBe('inbox');

  await run(readCommand);
  await expect.poll(() => record(id).status).toBe('delivered');
});

async function withPs(fleet: Fleet, script: string) {
  await writeFile(join(fleet.dir, 'bin', 'ps'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { READBACK_PROCESSES: 'ps', PATH: `${join(fleet.dir, 'bin')}:${fleet.env.PATH}` };
}

test('where ps is refused, inbox lists by the pane, and the code of a read delivers it', async () => {
  const fleet = await startFleet();
  const [api, web] = [await fleet.standIn('api', 'codex'), await fleet.standIn('web', 'codex')];
  const own = await send(fleet, 'api', 'For api', '--no-type');
  await send(fleet, 'web', 'For web', '--no-type');
  const env = {
    ...(await withPs(fleet, 'echo "ps: Operation not permitted" >&2; exit 1')),
    TMUX: `${fleet.socket},${await api.fact('pid')},0`,
    TMUX_PANE: api.pane,
  };

  expect(await fleet.readback(['inbox', '--json'], { env })).toMatchObject({
    exitCode: 0,
    stderr: '',
    json: [{ id: own.id }],
  });

  // Codex's daemon gives the tools of `web` the pane of `api`, which started it.
  const underDaemon = { ...env, PATH: `/h/.codex/packages/app-server-daemon/codex-path:${env.PATH}` };
  const refused = await fleet.readback(['inbox'], { env: underDaemon });
  expect(refused).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining(web.name) });

  const { stdout, stderr } = await fleet.readback(['read', own.id], { env });
  expect(stdout).toBe('For api');
  await api.say(stderr);
  expect((await fleet.readback(['receipt', own.id])).exitCode).toBe(0);
});

test("under a daemon, an idempotency key belongs to its thread, and never to the daemon's parent", async () => {
  const fleet = await startFleet();
  const run = await startAgent(fleet);
  const lead = await fleet.standIn('lead', 'claude');
  const daemon = `require('node:child_process').execSync(process.env.TOOL)`;
  await writeFile(join(fleet.dir, 'codex'), daemon);
  for (const [turn, thread] of ['one', 'two', 'one'].entries()) {
    const tool = `${cliOf(fleet)} send lead done --idempotency-key done`;
    await run(`CODEX_THREAD_ID=${thread} TOOL='${tool}' node codex app-server; touch sent-${turn}`);
    await expect.poll(() => existsSync(join(fleet.dir, `sent-${turn}`))).toBe(true);
  }
  expect(lead.received()).toEqual(['done', 'done']);
});

test('a read that delivers a message leaves a courier to follow its turn', async () => {
  const fleet = await startFleet();
  const runAsTool = await startAgent(fleet);
  const { id } = await send(fleet, 'api', 'for you to read', '--no-type');
  await runAsTool(`READBACK_COURIER= ${cliOf(fleet)} read ${id}`);
  await expect.poll(async () => (await fleet.readback(['courier', '--status'])).exitCode).toBe(0);
  expect(recordsOf(fleet)(id)).toMatchObject({ evidence: { kind: 'read' }, outcome: 'working' });
});

test('a read whose output goes nowhere is no delivery', async () => {
  const fleet = await startFleet();
  const runAsTool = await startAgent(fleet);
  const { id } = await send(fleet, 'api', 'for you to read', '--no-type');
  await runAsTool(`${cliOf(fleet)} read ${id} > /dev/null; touch ran`);
  await expect.poll(() => existsSync(join(fleet.dir, 'ran'))).toBe(true);
  expect(recordsOf(fleet)(id).status).toBe('inbox');
});
