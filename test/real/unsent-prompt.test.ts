import { describe, expect, test } from 'vitest';
import { realAgent } from './agents.ts';
import { shareSession } from './session.ts';
import { startTeam } from './team.ts';
import { SELDOM } from './wait.ts';

const GUARD = '#!/bin/sh\nif grep -q FORBIDDEN; then echo "No secrets in prompts" >&2; exit 2; fi\n';

test.each([
  { kind: 'gemini', event: 'BeforeAgent' },
  { kind: 'qwen', event: 'UserPromptSubmit' },
])('$kind echoes a prompt that its hook refuses, and the receipt says refused', async ({ kind, event }) => {
  const { fleet, hire } = await startTeam();
  const { model, prompt, shows, becomes } = await hire(kind, realAgent(kind), {
    files: ({ home }) => ({
      'guard.sh': GUARD,
      [`.${kind}/settings.json`]: {
        hooks: { [event]: [{ hooks: [{ type: 'command', command: `${home}/guard.sh` }] }] },
      },
    }),
  });
  // Qwen Code goes on loading during its first turn, which can take longer than `send` watches.
  await prompt('hello');
  await shows('Understood.');
  // The second refusal has the words of the first.
  for (const text of ['Here is the FORBIDDEN key', 'And one more FORBIDDEN key']) {
    await becomes('idle');
    const { json } = await fleet.readback(['send', kind, text, '--json']);
    expect(json, JSON.stringify(json)).toMatchObject([
      { status: 'inbox', reason: 'refused', detail: expect.stringContaining('No secrets in prompts') },
    ]);
    expect(model.copiesOf(text)).toBe(0);
  }
});

const SMALL_CONTEXT = {
  provider: { mock: { models: { m: { limit: { context: 100_000, output: 1000 } } } } },
};

describe.each([
  { kind: 'qwen', request: /state_snapshot/, files: {} },
  { kind: 'opencode', request: /summar/i, files: { '.config/opencode/opencode.json': SMALL_CONTEXT } },
])('$kind', ({ kind, request, files }) => {
  const borrow = shareSession(realAgent(kind), { files });

  test('records a prompt that a failed compaction keeps from the model, so the outcome is failed', async () => {
    const { model, pane, prompt, becomes, send, receipt } = await borrow();
    await prompt('hello');
    await pane.shows('Understood.');
    await becomes('idle');
    model.refuse(request);
    await prompt('FILLCONTEXT');
    await pane.shows('Nearly full.');
    await becomes('idle');
    const { id } = await send('After the full context');
    await expect.poll(() => receipt(id), SELDOM).toMatchObject({ outcome: 'failed' });
    expect(model.copiesOf('After the full context')).toBe(0);
  });
});
