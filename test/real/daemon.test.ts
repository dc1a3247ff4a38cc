// Agents whose tools run under a daemon that another agent may have started.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recordsOf } from '../rig/ledger.ts';
import { send } from '../rig/mail.ts';
import { realAgent } from './agents.ts';
import { type Member, startTeam } from './team.ts';

let calls = 0;

/** Has the agent run a command through its own shell tool, and resolves with what its model got back. */
async function run({ agent, model, prompt, becomes, shows, press }: Member, command: string) {
  const before = model.toolOutputs.length;
  await becomes('idle');
  model.plan(command);
  await prompt(`RUNTHIS, call ${++calls}.`);
  if (agent.kind === 'codex') {
    await shows(agent.signs.dialog);
    await press('Enter');
  }
  await expect.poll(() => model.toolOutputs.length).toBeGreaterThan(before);
  return model.toolOutputs[before];
}

test('of two Codexes on one daemon, the second is never taken for the first', async () => {
  const { fleet, hire } = await startTeam();
  const shellTool = realAgent('codex').shellTool;
  const codex = {
    ...realAgent('codex'),
    command: ['codex'],
    shellTool: { ...shellTool, input: (cmd: string) => ({ ...shellTool.input(cmd), yield_time_ms: 30_000 }) },
  };
  const cli = `node ${join(fleet.dist, 'readback.js')}`;
  await fleet.standIn('log', 'claude');
  // The daemon starts the MCP servers too. This one sends a message as it starts, when no thread is named.
  const server = {
    command: 'sh',
    args: ['-c', `${cli} send log --no-type "Server $$" >&2; exec ${cli} mcp`],
    env: fleet.env,
  };
  const first = await hire('first', codex, {
    files: { '.codex/config.toml': { mcp_servers: { readback: server } } },
  });
  await run(first, 'true');
  const second = await hire('second', codex, { beside: first });
  const lead = await fleet.standIn('lead', 'claude');
  const record = recordsOf(fleet);
  const forFirst = await send(fleet, 'first', 'The release branch is frozen', '--no-type');
  const forSecond = await send(fleet, 'second', 'The database moves tonight', '--no-type');

  const receipt = (id: string, ...flags: string[]) => fleet.readback(['receipt', id, ...flags]);
  const senders = async (to: string) =>
    (await fleet.readback(['log', '--to', to, '--json'])).json.map(({ from }) => from);

  expect(await run(second, forFirst.readCommand)).toContain('The release branch is frozen');
  const listing = await run(second, `${cli} inbox`);
  expect([listing.includes(forFirst.id), listing.includes(forSecond.id)]).toEqual([false, true]);
  expect(await run(second, forSecond.readCommand)).toContain(record(forSecond.id).code);
  expect((await receipt(forSecond.id, '--wait', '2m')).exitCode).toBe(0);
  expect((await receipt(forFirst.id)).exitCode).toBe(4);

  await run(second, `${cli} send lead 'The parser is ready'`);
  await run(second, `env -u CODEX_THREAD_ID ${cli} send lead 'The lexer is ready'`);
  expect(lead.received()).toEqual([expect.stringContaining('(From the agent second.'), 'The lexer is ready']);
  expect((await senders('lead')).sort()).toEqual(['second', 'unnamed codex']);
  expect(new Set(await senders('log'))).toEqual(new Set(['unnamed codex']));
});

test('a Claude session in the background is not taken for the agent that started its daemon', async () => {
  const { fleet, hire } = await startTeam();
  const claude = await hire('first', realAgent('claude'), { args: ['--allowedTools', 'Bash'] });
  const lead = await fleet.standIn('lead', 'codex');
  await run(claude, 'true');
  await claude.becomes('idle');
  await claude.press('Left');
  await claude.shows(/moved to the background[\s\S]*RUNTHIS/);
  await claude.press('Enter');
  await claude.shows('for agents');

  await run(claude, `node ${join(fleet.dist, 'readback.js')} send lead 'The parser is ready'`);
  expect(lead.received()).toEqual(['The parser is ready']);
  expect((await fleet.readback(['log', '--json'])).json).toMatchObject([{ from: 'unnamed claude' }]);

  const { id, readCommand } = await send(fleet, 'first', 'The release branch is frozen', '--no-type');
  await run(claude, readCommand);
  expect(recordsOf(fleet)(id).status).toBe('inbox');
  expect((await fleet.readback(['receipt', id, '--wait', '2m'])).exitCode).toBe(0);
});
