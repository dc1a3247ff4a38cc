// Recovery on every real agent, judged by what its model then got.
import { expect, onTestFinished, test } from 'vitest';
import { startRecovery } from '../../rig/recovery.ts';
import { agentsNamed } from '../agents.ts';
import { type LaunchOptions, launch } from '../launch.ts';

/** pi and oh-my-pi would compact nothing of so short a conversation. */
const PI_SETTINGS = { retry: { enabled: false }, compaction: { keepRecentTokens: 1 } };
/** Left alone, these would go on retrying for minutes. */
const IMPATIENT: Record<string, LaunchOptions> = {
  grok: { env: { GROK_MAX_RETRIES: '0' } },
  kimi: { env: { KIMI_LOOP_MAX_ATTEMPTS_PER_STEP: '1' } },
  omp: { files: { '.omp/agent/config.yml': PI_SETTINGS } },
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

test.for(agentsNamed([]))(
  '$kind finishes its brief after a hang, an outage and a full context',
  async (agent) => {
    const { fleet, json, record, stored, configure, killCourier } = await startRecovery('', { isReal: true });
    const { model, screen } = await launch(fleet, agent, IMPATIENT[agent.kind]);
    onTestFinished(async ({ task }) => {
      if (task.result.errors) console.log(await screen(), (await fleet.readback(['log'])).stdout);
      await model.close();
    });
    async function send(brief: string) {
      await expect.poll(async () => (await json('ls')).state).toBe('idle');
      return (await json('send', agent.kind, brief, '--recover')).id;
    }
    async function finishes(id: string, brief: string, followUps: string[]) {
      await stored(id, PATIENCE_MS).toMatchObject({ outcome: 'answered' });
      expect(await json('reply', id)).toMatchObject({ answer: 'Understood.' });
      expect(model.requests().at(-1)).toMatchObject({ reply: null, got: expect.stringContaining(brief) });
      const made = record(id).options.followUps ?? [];
      expect(made.filter((each) => record(each).options.purpose !== 'compact')).toHaveLength(
        followUps.length,
      );
      for (const words of followUps) expect(model.copiesOf(words)).toBe(1);
    }

    model.failNext('hang');
    const first = await send('Paginate the orders');
    await expect.poll(() => model.requests()).toHaveLength(1);
    // Only for now: a cold start, or the pause between two of the agent's own retries, can take longer than this.
    configure('stall_after = "5s"');
    await killCourier();
    await stored(first, PATIENCE_MS).toMatchObject({ work: { interrupt: { stage: 'stopped' } } });
    await finishes(first, 'Paginate the orders', ['so it was interrupted']);
    configure('');
    await killCourier();

    model.keepFailing(503);
    const earlier = model.requests().length;
    const id = await send('Document the refunds');
    const isPersistent = PERSISTENT.includes(agent.kind);
    if (isPersistent) await expect.poll(() => model.requests().length).toBeGreaterThan(earlier + 1);
    else
      await stored(id, PATIENCE_MS).toMatchObject({
        waitsFor: 'recovery',
        work: { turn: { failure: 'transient' } },
      });
    model.behave();
    await finishes(id, 'Document the refunds', isPersistent ? [] : ["the model's provider"]);

    if (['opencode', 'kilo'].includes(agent.kind)) return;
    model.keepFailing('context');
    const last = await send('Rename the invoices');
    await stored(last, PATIENCE_MS).toMatchObject({
      waitsFor: 'recovery',
      work: { turn: { failure: 'context' } },
    });
    const compaction = model.play({ replies: [] });
    await finishes(last, 'Rename the invoices', ['has been compacted']);
    expect(compaction.map(({ from }) => from)).toContain('summary');
  },
);
