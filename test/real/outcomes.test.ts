import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { until } from '../rig/until.ts';
import type { RealAgent } from './agent.ts';
import { REAL_AGENTS, realAgent } from './agents.ts';
import type { LaunchOptions } from './launch.ts';
import { ERROR_WORDS, QUOTED_ERROR, SURVIVED } from './model.ts';
import { openSession, type Session } from './open-session.ts';

/** Claude would try a 401 ten times, over three minutes. */
const FEW_RETRIES = { CLAUDE_CODE_MAX_RETRIES: '1' };
const INTERRUPT_KEYS: Record<string, string[]> = {
  grok: ['C-c'],
  copilot: ['C-c'],
  opencode: ['Escape', 'Escape'],
};

/** One running agent for all the tests of a suite, which run in order. */
function withAgent(agent: RealAgent, options: LaunchOptions = {}) {
  let session: Session;
  beforeAll(async () => {
    session = await openSession(agent, { ...options, env: { ...FEW_RETRIES, ...options.env } });
  });
  afterAll(() => session?.close());

  const peek = async () =>
    (await session.fleet.readback(['peek', agent.kind, '--reply', '--json'])).json[0].reply?.trim();
  return {
    session: () => session,
    peek,
    reply: async (id: string) => (await session.fleet.readback(['reply', id])).stdout.trim(),
    outcomeOf: (id: string) => expect.poll(() => session.receipt(id), { timeout: 60_000 }),
    async deliver(text: string): Promise<string> {
      await until('an empty box', async () => {
        const { state, draft } = await session.reading();
        // Some agents put the prompt of a turn that was cut back in the box.
        if (draft) await session.pane.press('C-u');
        return state === 'idle';
      });
      const { id, status } = await session.send(text);
      expect(status).toBe('delivered');
      return id;
    },
  };
}

describe.each([
  ...REAL_AGENTS.map((agent) => ({ name: agent.kind, agent, options: {} })),
  { name: 'codex with its daemon', agent: realAgent('codex'), options: { command: ['codex'] } },
])('a turn in $name', ({ agent, options }) => {
  const { session, deliver, outcomeOf, reply, peek } = withAgent(agent, options);
  let first: string;

  test.each([
    ['a plain reply', 'CASEPLAIN', 'Understood.'],
    ['a reply that quotes an error', 'CASEQUOTE', QUOTED_ERROR],
    ['a 429 that is survived', 'CASE429', SURVIVED],
  ])('is answered after %s', async (_, word, answer) => {
    const id = await deliver(`${word} please`);
    first ??= id;
    await outcomeOf(id).toMatchObject({ outcome: 'answered' });
    expect(await reply(id)).toBe(answer);
  });

  test.each([400, 401])('has failed after HTTP %i, and leaves no reply to peek at', async (status) => {
    await outcomeOf(await deliver(`CASE${status} please`)).toMatchObject({
      outcome: 'failed',
      outcomeDetail: expect.stringMatching(`${ERROR_WORDS}|${status}`),
    });
    expect(await peek()).toBeUndefined();
  });

  test.runIf(agent.signs.dialog)('is blocked at a dialog, and interrupted once that is refused', async () => {
    const id = await deliver('CASEASK please');
    await outcomeOf(id).toMatchObject({ outcome: 'blocked', outcomeDetail: expect.any(String) });
    await session().pane.press(agent.refuseKey ?? 'Escape');
    await outcomeOf(id).toMatchObject({ outcome: 'interrupted' });
  });

  test('is working, and interrupted once a person cuts it', async () => {
    const id = await deliver('CASEHOLD please');
    await until('the reply to be held', session().model.isHolding);
    await session().becomes('busy');
    expect(await session().receipt(id)).toMatchObject({ outcome: 'working' });
    for (const key of INTERRUPT_KEYS[agent.kind] ?? ['Escape']) await session().pane.press(key);
    await outcomeOf(id).toMatchObject({ outcome: 'interrupted' });
    expect(await peek()).toBeUndefined();
  });

  test('has failed when the agent exits in it, and earlier answers can still be read', async () => {
    const { model, fleet } = session();
    model.release();
    const id = await deliver('CASEHOLD to the end');
    await until('the reply to be held', model.isHolding);
    await fleet.tmux('respawn-pane', '-k', '-t', agent.kind, 'cat');
    await outcomeOf(id).toMatchObject({
      outcome: 'failed',
      outcomeDetail: expect.stringContaining('exited'),
    });
    expect(await reply(first)).toBe('Understood.');
  });
});

describe.each([
  ['its transcript', {}],
  ['only its screen', { CLAUDE_CODE_SKIP_PROMPT_HISTORY: '1' }],
])('Claude, by %s,', (_, env) => {
  const { session, deliver, outcomeOf, reply, peek } = withAgent(realAgent('claude'), { env });

  test('is working, and is waited for, until its background subagent has reported', async () => {
    const { model, fleet, pane, receipt } = session();
    model.planCall('Agent', { description: 'Look', prompt: 'CASEHOLD', run_in_background: true });
    const id = await deliver('CALLTHIS please');
    await pane.shows('Waiting for 1 background agent');
    expect(await fleet.readback(['wait', 'claude', '--timeout', '2s'])).toMatchObject({ exitCode: 124 });
    expect(await receipt(id)).toMatchObject({ outcome: 'working' });
    await until('the subagent to be held', model.isHolding);
    model.release();
    await outcomeOf(id).toMatchObject({ outcome: 'answered' });
    expect(await fleet.readback(['wait', 'claude', '--timeout', '20s'])).toMatchObject({ exitCode: 0 });
  });

  test('has answered a command that starts no turn with nothing, and keeps the answer before it', async () => {
    const { pane, send, becomes } = session();
    const id = await deliver('CASEPLAIN before the end');
    await pane.shows(/before the end.*Understood/s);
    await becomes('idle');
    await outcomeOf(id).toMatchObject({ outcome: 'answered' });
    const command = await send('/clear', '--slash');
    await outcomeOf(command.id).toMatchObject({ outcome: 'answered' });
    expect([await reply(id), await reply(command.id), await peek()]).toEqual(['Understood.', '', undefined]);
  });

  test('has no reply to peek at after a failure', async () => {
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
  const { session, deliver, outcomeOf, peek } = withAgent(realAgent(kind));

  test(`has no reply to peek at after ${command}`, async () => {
    const { pane } = session();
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
    await until('the box', async () => (await session().reading()).draft !== null);
    expect(await peek()).toBeUndefined();
  });
});
