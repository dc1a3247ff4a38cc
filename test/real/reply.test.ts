import { describe, expect, test } from 'vitest';
import { profileOf } from '../../src/agents/profiles.ts';
import { QUIET_MS } from '../../src/delivery/answer/turn.ts';
import { REAL_AGENTS } from './agents.ts';
import { type Session, shareSession } from './session.ts';

const lines = (count: number) =>
  Array.from({ length: count }, (_, n) => `- Line ${n + 1} of the reply.`).join('\n');

/** The three-line script. It also gives how long the wait took. */
async function ask({ send, fleet, agent }: Session, text: string) {
  expect(await send(text)).toMatchObject({ status: 'delivered' });
  const began = Date.now();
  expect(await fleet.readback(['wait', agent.kind, '--timeout', '40s'])).toMatchObject({ exitCode: 0 });
  const waited = Date.now() - began;
  const [{ reply, source }] = (await fleet.readback(['peek', agent.kind, '--reply', '--json'])).json;
  return { reply: reply?.trim(), source, waited };
}

describe.each(REAL_AGENTS)('the answer of $kind', (agent) => {
  const borrow = shareSession(agent);
  const hasTranscript = Boolean(profileOf(agent.kind)?.transcript);

  test('is read at once after a fast turn', async () => {
    const { reply, source, waited } = await ask(await borrow(), 'Say that you understand');
    expect(reply).toMatch(hasTranscript ? /^Understood\.$/ : /^Understood\./);
    expect(source).toBe(hasTranscript ? 'transcript' : 'screen');
    expect(waited).toBeLessThan(QUIET_MS);
  });

  test('is waited for while it streams', async () => {
    const { reply } = await ask(await borrow(), 'Answer SLOWLY');
    if (hasTranscript) expect(reply).toBe(lines(55));
    else expect(reply).toContain('Line 55 of the reply.');
  });
});
