import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Fleet } from '../rig/fleet.ts';
import { recordsOf } from '../rig/ledger.ts';
import { receipt, runAsPrinted, send } from '../rig/mail.ts';
import type { RealAgent } from './agent.ts';
import { realAgent } from './agents.ts';
import { type Member, startTeam } from './team.ts';

const TEXT = 'The release branch is frozen until Monday';

/** Its shell tool asks no permission. */
const CLAUDE: RealAgent = { ...realAgent('claude'), command: ['claude', '--allowedTools', 'Bash'] };

/** It asks to leave its sandbox for each command. */
const CODEX = realAgent('codex');

/** The sandbox would otherwise let it write to /tmp, where a test's state folder is. */
const SANDBOXED_CODEX: RealAgent = {
  ...CODEX,
  command: [
    ...CODEX.command,
    ...['--sandbox', 'workspace-write'],
    ...['-c', 'sandbox_workspace_write.exclude_slash_tmp=true'],
    ...['-c', 'sandbox_workspace_write.exclude_tmpdir_env_var=true'],
  ],
  shellTool: { ...CODEX.shellTool, input: (cmd) => ({ cmd, yield_time_ms: 30_000 }) },
};

/** Has the agent run a command through its own shell tool, and resolves with what its model got back. */
async function run({ agent, model, prompt, becomes, shows, press }: Member, command: string) {
  const calls = model.toolOutputs.length;
  await becomes('idle');
  model.plan(command);
  await prompt(`RUNTHIS, call ${calls + 1}.`);
  if (agent === CODEX) {
    await shows(agent.signs.dialog);
    await press('Enter');
  }
  await expect.poll(() => model.toolOutputs.length).toBeGreaterThan(calls);
  return model.toolOutputs[calls];
}

const leaveInInbox = (fleet: Fleet, { name }: Member, text = TEXT) => send(fleet, name, text, '--no-type');

/** How a printed read command calls readback. */
const programOf = (readCommand: string) => readCommand.replace(/ read \w+$/, '');

test("Claude Code's own read turns its receipt green, and nobody else's does", async () => {
  const { fleet, hire } = await startTeam();
  const [reader, other] = await Promise.all([hire('reader', CLAUDE), hire('other', CLAUDE)]);
  const { id, readCommand } = await leaveInInbox(fleet, reader);

  expect((await runAsPrinted(fleet, readCommand)).stdout).toContain(TEXT);
  expect(await run(other, readCommand)).toContain(TEXT);
  expect(await receipt(fleet, id)).toMatchObject({ status: 'inbox', exitCode: 4 });

  for (const cut of ['| head -c 12', '| tail -c 12', '> /dev/null']) {
    await run(reader, `${readCommand} ${cut}`);
    await reader.becomes('idle');
    expect(await receipt(fleet, id)).toMatchObject({ status: 'inbox' });
  }

  expect(await run(reader, readCommand)).toContain(TEXT);
  expect(await receipt(fleet, id, '--wait', '1m')).toMatchObject({
    status: 'delivered',
    evidence: { kind: 'read' },
  });
  expect(reader.model.copiesOf(TEXT)).toBe(0);
});

test('a read whose code is hidden turns green by its text', async () => {
  const { fleet, hire } = await startTeam();
  const reader = await hire('reader', CLAUDE);
  const { id, readCommand } = await leaveInInbox(fleet, reader);
  expect(await run(reader, `${readCommand} 2>/dev/null`)).toBe(TEXT);
  expect(await receipt(fleet, id, '--wait', '1m')).toMatchObject({ evidence: { kind: 'read' } });
});

test('a read inside the sandbox of Codex records nothing, and turns green by its code', async () => {
  const { fleet, hire } = await startTeam();
  const codex = await hire('reader', SANDBOXED_CODEX);
  const { id, readCommand } = await leaveInInbox(fleet, codex);
  const record = recordsOf(fleet);

  const probe = join(fleet.env.READBACK_HOME, 'probe');
  expect(await run(codex, `touch '${probe}'`)).toMatch(/Read-only file system|not permitted/);
  expect(existsSync(probe)).toBe(false);

  const output = await run(codex, readCommand);
  expect(output).toContain(TEXT);
  expect(output).toContain(record(id).code);
  expect(record(id).status).toBe('inbox');

  expect(await receipt(fleet, id, '--wait', '2m')).toMatchObject({
    exitCode: 0,
    evidence: { kind: 'read' },
  });
  expect(codex.model.copiesOf(TEXT)).toBe(0);
});

test.for([CLAUDE, SANDBOXED_CODEX])('the inbox, run by $kind, lists its own mail only', async (agent) => {
  const { fleet, hire } = await startTeam();
  const [reader, other] = await Promise.all([hire('reader', agent), hire('other', agent)]);
  const own = await leaveInInbox(fleet, reader);
  const foreign = await leaveInInbox(fleet, other, 'The staging database moves tonight');

  const listing = await run(reader, `${programOf(own.readCommand)} inbox`);
  expect(listing).toContain(own.id);
  expect(listing).not.toContain(foreign.id);
  expect((await fleet.readback(['inbox', '--json'])).json).toHaveLength(2);
});

test('a message from Claude Code names it, and Codex answers with the command that it was given', async () => {
  const { fleet, hire } = await startTeam();
  const [claude, codex] = await Promise.all([hire('lead', CLAUDE), hire('reviewer', CODEX)]);
  const question = 'Is the parser ready to merge?';
  const receipts = async () => (await fleet.readback(['log', '--json'])).json;

  await run(claude, `node '${fleet.dist}/readback.js' send reviewer '${question}'`);
  expect(await receipts()).toMatchObject([{ from: 'lead', to: 'reviewer', status: 'delivered' }]);
  await expect.poll(() => codex.model.copiesOf(question)).toBe(1);
  const heard = codex.model.heard.find((text) => text.includes(question));
  const signature = heard.trimEnd().split('\n').at(-1);
  expect(signature).toContain('lead');

  await claude.becomes('idle');
  const [, command, answer] = signature.match(/run: (.+ '(.+)')/);
  await run(codex, command);
  await expect.poll(() => claude.model.copiesOf(`${answer}\n(From the agent reviewer.`)).toBe(1);
  await expect
    .poll(receipts)
    .toContainEqual(expect.objectContaining({ from: 'reviewer', to: 'lead', status: 'delivered' }));
});
