import { describe, expect, test } from 'vitest';
import { profileOf } from '../../src/agents/profiles.ts';
import { REAL_AGENTS } from './agents.ts';
import { type Session, shareSession } from './session.ts';

const lines = (count: number) =>
  Array.from({ length: count }, (_, n) => `- Line ${n + 1} of the reply.`).join('\n');

/** The three-line script. */
async function ask({ send, fleet, agent }: Session, text: string) {
  expect(await send(text)).toMatchObject({ status: 'delivered' });
  expect(await fleet.readback(['wait', agent.kind, '--timeout', '40s'])).toMatchObject({ exitCode: 0 });
  const [{ reply, source }] = (await fleet.readback(['peek', agent.kind, '--reply', '--json'])).json;
  return { reply: reply?.trim(), source };
}

describe.each(REAL_AGENTS)('the answer of $kind', (agent) => {
  const borrow = shareSession(agent);
  const hasTranscript = Boolean(profileOf(agent.kind)?.transcript);

  test('is read after a fast turn', async () => {
    const { reply, source } = await ask(await borrow(), 'Say that you understand');
    expect(reply).toMatch(hasTranscript ? /^Understood\.$/ : /^Understood\./);
    expect(source).toBe(hasTranscript ? 'transcript' : 'screen');
  });

  test('is waited for while it streams', async () => {
    const { reply } = await ask(await borrow(), 'Answer SLOWLY');
    if (hasTranscript) expect(reply).toBe(lines(55));
    else expect(reply).toContain('Line 55 of the reply.');
  });
});
