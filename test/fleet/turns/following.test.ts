import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startFleet } from '../../rig/fleet.ts';
import { receipt, send } from '../../rig/mail.ts';
import { startRecovery } from '../../rig/recovery.ts';

/** Adds words to the transcript that proved a message, as its agent would. */
function record({ evidence }, text: string, stop_reason: string) {
  const reply = { type: 'assistant', timestamp: new Date(), message: { content: text, stop_reason } };
  appendFileSync(evidence.lines[0].replace(/, at \d+$/, ''), `${JSON.stringify(reply)}\n`);
}

test('failed work that is taken up under a calm screen is busy, stalls, and at last lets the next step go', async () => {
  const { fleet, stored, json, killCourier } = await startRecovery('stall_after = "2s"');
  const api = await fleet.standIn('api', 'claude', { turns: [{ error: '400 No' }] });
  const docs = await fleet.standIn('docs', 'codex');
  const first = await send(fleet, 'api', 'Add pagination');
  const next = await send(fleet, 'docs', 'Document it', '--after', first.id);
  await stored(next.id).toMatchObject({ reason: 'held' });

  await killCourier();
  record(first, 'Once more.', 'tool_use');
  await api.say('Once more.');
  await stored(first.id).toMatchObject({ outcome: 'working', failure: null, stall: 'model' });
  expect(await json('wait', 'api', '--timeout', '0')).toMatchObject({ exitCode: 124, state: 'busy' });
  expect(docs.received()).toEqual([]);

  record(first, 'Done.', 'end_turn');
  await stored(first.id).toMatchObject({ outcome: 'answered', stall: null });
  await expect.poll(docs.received).toEqual(['Document it']);
});

test('a shell that is left open stalls, and holds its work until it reports', async () => {
  const { fleet, stored, readback } = await startRecovery('stall_after = "2s"');
  const background = { command: 'until [ -e go ]; do sleep 0.2; done', report: '3 fail.' };
  const api = await fleet.standIn('api', 'claude', { turns: [{ reply: 'Started.', background }] });
  const { id } = await send(fleet, 'api', 'Run the tests');
  await stored(id).toMatchObject({ outcome: 'working', waitsFor: 'background', stall: 'background' });
  expect(await readback('wait', 'api', '--timeout', '0')).toMatchObject({ exitCode: 124 });

  writeFileSync(join(api.folder, 'go'), '');
  expect((await readback('reply', id, '--wait', '30s')).stdout).toBe('Started.\n\n3 fail.\n');
});

test('a dialog blocks a turn in a pane that was left in copy mode', async () => {
  const fleet = await startFleet();
  const api = await fleet.standIn('api', 'codex', { faults: { holdTurns: true } });
  const { id } = await send(fleet, 'api', 'Clean up');
  await fleet.tmux('copy-mode', '-t', 'api');
  await api.openDialog();

  expect(await receipt(fleet, id)).toMatchObject({ outcome: 'blocked', waitsFor: 'dialog' });
  expect((await fleet.readback(['ls', '--json'])).json).toMatchObject([
    { state: 'scrolled', lastTurn: 'blocked' },
  ]);
});

test('with no transcript too, work that waits out a limit is blocked, and is followed when it goes on', async () => {
  const fleet = await startFleet();
  await fleet.tmux('set-environment', '-g', 'CLAUDE_CODE_SKIP_PROMPT_HISTORY', '1');
  const api = await fleet.standIn('api', 'claude', {
    turns: [{ limit: { resetsInMs: 3_600_000, goesOn: true } }, { reply: 'All pass.' }],
  });
  const { id, evidence } = await send(fleet, 'api', 'Run the tests');
  expect(evidence.kind).toBe('echo');
  await expect
    .poll(() => receipt(fleet, id))
    .toMatchObject({ outcome: 'blocked', waitsFor: 'usage-limit', resumesAt: expect.any(Number) });

  await api.goOn();
  expect((await fleet.readback(['reply', id, '--wait', '30s'])).stdout).toMatch(/All pass\.\n$/);
});
