import { writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { receipt, receiptFrom, send } from '../rig/mail.ts';
import { realAgent } from './agents.ts';
import { startTeam } from './team.ts';
import { SELDOM } from './wait.ts';

const WORDS = 'No deploys on Fridays';

/** A prompt hook that refuses every text with "deploy" in it, until the file `allowed` exists. */
const guarded = ({ home }) => ({
  'hook.sh': `#!/bin/sh\ngrep -q deploy && [ ! -e ${home}/allowed ] || exit 0\nsleep 0.5\necho '${WORDS}' >&2\nexit 2\n`,
  '.claude/settings.json': {
    hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command: `${home}/hook.sh` }] }] },
  },
});

test("a prompt that Claude's hook refuses is in the inbox with an alarm, and is our leftover", async () => {
  const { fleet, hire } = await startTeam();
  const claude = await hire('api', realAgent('claude'), { files: guarded });
  const text = 'Please deploy the parser';

  const sent = await send(fleet, 'api', text);
  expect(sent).toMatchObject({ exitCode: 4, reason: 'refused', detail: expect.stringContaining(WORDS) });
  expect((await fleet.readback(['alarms', '--json'])).json).toMatchObject([
    { id: sent.id, cause: 'refused' },
  ]);
  await expect.poll(async () => (await fleet.readback(['ls', '--json'])).json[0].draftId).toBe(sent.id);
  expect(await receiptFrom(fleet, ['retry', sent.id])).toMatchObject({ exitCode: 4, reason: 'refused' });
  expect(claude.model.copiesOf(text)).toBe(0);

  await writeFile(`${claude.home}/allowed`, '');
  await claude.becomes('draft');
  expect(await receiptFrom(fleet, ['retry', sent.id])).toMatchObject({ exitCode: 0 });
  await expect.poll(() => claude.model.copiesOf(text)).toBe(1);
});

test('with no transcript, a refusal after the echo is not a plain green', async () => {
  const { fleet, hire } = await startTeam();
  const env = { CLAUDE_CODE_SKIP_PROMPT_HISTORY: '1' };
  const claude = await hire('api', realAgent('claude'), { files: guarded, env });
  const { id } = await send(fleet, 'api', 'Please deploy the lexer');
  await claude.shows(WORDS);
  await expect
    .poll(() => receipt(fleet, id), SELDOM)
    .toSatisfy(({ reason, outcome }) => ['refused', 'failed'].includes(reason ?? outcome));
  expect((await fleet.readback(['alarms', '--json'])).json).toMatchObject([
    { id, detail: expect.stringContaining(WORDS) },
  ]);
  expect(claude.model.copiesOf('deploy')).toBe(0);
});

test('a prompt whose compaction fails is not a plain green', async () => {
  const { fleet, hire } = await startTeam();
  const claude = await hire('api', realAgent('claude'));
  await claude.prompt('FILLCONTEXT please');
  await claude.shows('Nearly full.');
  await claude.becomes('idle');
  claude.model.refuse(/summary/);
  const { id } = await send(fleet, 'api', 'Carry on with the parser');
  await claude.shows(/Prompt is too long|Error during compaction/);
  await expect
    .poll(() => receipt(fleet, id))
    .toSatisfy(({ status, outcome }) => status !== 'delivered' || outcome === 'failed');
  expect(claude.model.copiesOf('Carry on with the parser')).toBe(0);
});

test("a person's recall while ours is queued in Codex vetoes nothing, and is never submitted", async () => {
  const { fleet, hire } = await startTeam();
  const codex = await hire('api', realAgent('codex'));
  const text = 'Then tag the release candidate';
  await codex.prompt('HOLDOPEN for a recall');
  await expect.poll(codex.model.isHolding).toBe(true);
  await codex.becomes('busy');
  const { id, status } = await send(fleet, 'api', text, '--if-busy', 'queue');
  expect(status).toBe('pending');
  await codex.press('Up');
  await expect.poll(async () => (await codex.reading()).draft).toBe(text);

  codex.model.release();
  await expect.poll(() => codex.model.copiesOf(text)).toBe(1);
  expect(await receipt(fleet, id, '--wait', '2m')).toMatchObject({ exitCode: 0 });
  await codex.becomes('draft');
  await receiptFrom(fleet, ['retry', id]);
  expect((await fleet.readback(['ls', '--json'])).json).toMatchObject([{ draft: text, draftId: null }]);
  expect(codex.model.copiesOf(text)).toBe(1);
});
