import { describe, expect, test } from 'vitest';
import { realAgent } from './agents.ts';
import { outcomes, withTurns } from './cases/outcomes.ts';
import { shareSession } from './session.ts';
import { until } from './wait.ts';

describe('codex outcomes with its daemon', () => {
  const codex = { ...realAgent('codex'), outlivesPane: true };
  outcomes(codex, shareSession(codex, { command: ['codex'] }));
});

describe.each([
  ['its transcript', {}],
  ['only its screen', { CLAUDE_CODE_SKIP_PROMPT_HISTORY: '1' }],
])('claude, by %s,', (_, env) => {
  const borrow = shareSession(realAgent('claude'), { env });

  test('is working, and is waited for, until its background subagent has reported', async () => {
    const { model, fleet, pane, receipt, deliver, outcomeOf } = withTurns(await borrow());
    model.planCall('Agent', { description: 'Look', prompt: 'CASEHOLD', run_in_background: true });
    const id = await deliver('CALLTHIS please');
    await pane.shows('Waiting for 1 background agent');
    expect(await fleet.readback(['wait', 'claude', '--timeout', '2s'])).toMatchObject({ exitCode: 124 });
    expect(await receipt(id)).toMatchObject({ outcome: 'working' });
    await until('the subagent to be held', model.isHolding);
    model.release();
    await outcomeOf(id).toMatchObject({ outcome: 'answered' });
    expect(await fleet.readback(['wait', 'claude', '--timeout', '2m'])).toMatchObject({ exitCode: 0 });
  });

  test('has answered a command that starts no turn with nothing, and keeps the answer before it', async () => {
    const { pane, send, becomes, deliver, outcomeOf, reply, peek } = withTurns(await borrow());
    const id = await deliver('CASEPLAIN before the end');
    await pane.shows(/before the end.*Understood/s);
    await becomes('idle');
    await outcomeOf(id).toMatchObject({ outcome: 'answered' });
    const command = await send('/clear', '--slash');
    await outcomeOf(command.id).toMatchObject({ outcome: 'answered' });
    expect([await reply(id), await reply(command.id), await peek()]).toEqual(['Understood.', '', undefined]);
  });

  test('has no reply to peek at after a failure', async () => {
    const { deliver, outcomeOf, peek } = withTurns(await borrow());
    await outcomeOf(await deliver('CASE400 please')).toMatchObject({ outcome: 'failed' });
    expect(await peek()).toBeUndefined();
  });
});

describe.each([
  {
    kind: 'claude',
    command: '/rewind',
    menus: [
      [/\(current\)/, 'Up'],
      [/^ +❯ CASEPLAIN/m, 'Enter'],
      [/Restore conversation/, 'Enter'],
    ],
  },
  { kind: 'codex', command: '/new', menus: [[/Where should/, 'Enter']] },
])('$kind', ({ kind, command, menus }) => {
  const borrow = shareSession(realAgent(kind));

  test(`has no reply to peek at after ${command}`, async () => {
    const { pane, reading, deliver, outcomeOf, peek } = withTurns(await borrow());
    await outcomeOf(await deliver('CASEPLAIN please')).toMatchObject({ outcome: 'answered' });
    expect(await peek()).toBe('Understood.');
    await pane.paste(command);
    await pane.shows(command);
    await pane.press('Enter');
    for (const [sign, key] of menus as [RegExp, string][]) {
      await pane.shows(sign);
      await pane.press(key);
    }
    await until('the reply to go', async () => !(await pane.screen()).includes('Understood.'));
    await until('the box', async () => (await reading()).draft !== null);
    expect(await peek()).toBeUndefined();
  });
});
