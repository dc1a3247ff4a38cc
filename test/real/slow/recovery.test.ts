// Recovery on every real agent, judged by what its model then got.
import { describe, expect, onTestFinished, test } from 'vitest';
import { startRecovery } from '../../rig/recovery.ts';
import { nameOf, type RealAgent } from '../agent.ts';
import { agentsNamed } from '../agents.ts';
import { type LaunchOptions, launch } from '../launch.ts';
import { SUMMARY } from '../script.ts';

/** pi and oh-my-pi would compact nothing of so short a conversation. */
const PI_SETTINGS = { retry: { enabled: false }, compaction: { enabled: false, keepRecentTokens: 1 } };
/** Left alone, these would go on retrying for minutes, or compact by themselves and leave recovery nothing to compact. */
const IMPATIENT: Record<string, LaunchOptions> = {
  claude: { env: { DISABLE_AUTO_COMPACT: '1' } },
  kilo: { env: { KILO_DISABLE_AUTOCOMPACT: '1' } },
  opencode: { env: { OPENCODE_DISABLE_AUTOCOMPACT: '1' } },
  grok: { env: { GROK_MAX_RETRIES: '0' } },
  kimi: { env: { KIMI_LOOP_MAX_ATTEMPTS_PER_STEP: '1' } },
  // Its greeting has a tip of any length. Where that leaves no room for an error, it hides the echo above.
  omp: { height: 50, files: { '.omp/agent/config.yml': PI_SETTINGS } },
  pi: { files: { '.pi/agent/settings.json': PI_SETTINGS } },
  codex: {
    files: {
      '.codex/config.toml': { model_providers: { mock: { request_max_retries: 0, stream_max_retries: 0 } } },
    },
  },
};
/** No setting makes these give up soon, so they show that recovery leaves a retry alone. */
const PERSISTENT = ['gemini', 'opencode', 'kilo', 'qwen'];
const PATIENCE_MS = 75_000;
const BRIEF = 'Paginate the orders';

async function start(agent: RealAgent) {
  const rig = await startRecovery('', { isReal: true });
  const { fleet, json, record } = rig;
  const { model, screen } = await launch(fleet, agent, IMPATIENT[agent.kind]);
  onTestFinished(async ({ task }) => {
    if (task.result.errors) console.log(await screen(), (await fleet.readback(['log'])).stdout);
    await model.close();
  });
  const stored = (id: string) => rig.stored(id, PATIENCE_MS);

  async function send(text: string) {
    await expect.poll(async () => (await json('ls')).state).toBe('idle');
    return (await json('send', agent.kind, text, '--recover')).id;
  }
  /** The model had the brief in the request that it answered, and heard each follow-up once. */
  async function finishes(id: string, followUps: string[]) {
    await stored(id).toMatchObject({ outcome: 'answered' });
    expect(await json('reply', id)).toMatchObject({ answer: 'Understood.' });
    // A fault that is mended wakes nobody.
    const timelines = [id, ...(record(id).options.followUps ?? [])].map((each) => json('receipt', each));
    const events = (await Promise.all(timelines)).flatMap(({ timeline }) => timeline);
    expect(events.filter(({ kind }) => kind === 'alarm')).toEqual([]);
    expect(model.requests().at(-1)).toMatchObject({ reply: null, got: expect.stringContaining(BRIEF) });
    const made = record(id).options.followUps ?? [];
    expect(made.filter((each) => record(each).options.purpose !== 'compact')).toHaveLength(followUps.length);
    // Not `copiesOf`, which would also count the request in which Kimi has the follow-up summarised.
    const got = model.requests().map((request) => request.got);
    for (const words of followUps) expect(got.join('\n').split(words).length - 1).toBe(1);
  }
  return { ...rig, model, screen, stored, send, finishes };
}

describe.for(agentsNamed([]).map((agent) => [nameOf(agent), agent] as const))('%s', ([, agent]) => {
  const { kind } = agent;
  test('finishes its brief after a hang', async () => {
    const { model, send, stored, finishes, configure, killCourier } = await start(agent);
    model.failNext('hang');
    const id = await send(BRIEF);
    await expect.poll(() => model.requests(), { timeout: PATIENCE_MS }).toHaveLength(1);

    // Not before now, or a cold start would pass for the hang.
    configure('stall_after = "5s"');
    await killCourier();

    await stored(id).toMatchObject({ work: { interrupt: { stage: 'stopped' } } });
    await finishes(id, ['so it was interrupted']);
    expect(model.requests()[0]).toMatchObject({ wasAborted: true });
  });

  test('finishes its brief after an outage', async () => {
    const { model, send, stored, finishes } = await start(agent);
    const isPersistent = PERSISTENT.includes(kind);
    model.keepFailing(503);
    const id = await send(BRIEF);
    if (isPersistent)
      await expect.poll(() => model.requests().length, { timeout: PATIENCE_MS }).toBeGreaterThan(1);
    else await stored(id).toMatchObject({ waitsFor: 'recovery', work: { turn: { failure: 'transient' } } });

    model.behave();

    await finishes(id, isPersistent ? [] : ["the model's provider"]);
  });

  test('finishes its brief after a full context', async () => {
    const { model, send, stored, finishes, readback, record, screen } = await start(agent);
    await stored(await send('Document the refunds')).toMatchObject({ outcome: 'answered' });
    // Many agents first compact by themselves. The pause keeps that apart from what recovery does.
    await readback('pause');
    model.keepFailing('context');
    const id = await send(BRIEF);
    await stored(id).toMatchObject({ waitsFor: 'recovery', work: { turn: { failure: 'context' } } });

    const requests = model.play({ replies: [], summary: { ...SUMMARY, takesMs: 3000 } });
    await readback('unpause');

    await finishes(id, ['A full context stopped']);
    // A command that the agent took for a prompt would be a request of its own.
    const senders = requests.map(({ from }) => from).filter((from) => from !== 'side');
    // Cline compacts with no help from the model, and draws no echo of the command.
    if (kind === 'cline') {
      expect(senders).toEqual(['agent']);
      return expect(await screen()).toContain('Context compacted (manual)');
    }
    expect(record(record(id).options.followUps[0])).toMatchObject({ status: 'delivered' });
    expect(senders.join(' ')).toMatch(/^(summary )+agent$/);
  });
});
