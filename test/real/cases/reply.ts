import { expect, test } from 'vitest';
import { profileOf } from '../../rig/profiles.ts';
import type { RealAgent } from '../agent.ts';
import { HELD_STREAM } from '../model.ts';
import type { Borrow, Session } from '../session.ts';

/** The last two lines of the three-line script. */
async function waitAndPeek({ fleet, agent }: Session) {
  expect(await fleet.readback(['wait', agent.kind, '--timeout', '2m'])).toMatchObject({ exitCode: 0 });
  const [{ reply, source }] = (await fleet.readback(['peek', agent.kind, '--reply', '--json'])).json;
  return { reply: reply?.trim(), source };
}

export function reply(agent: RealAgent, borrow: Borrow) {
  const hasTranscript = Boolean(profileOf(agent.kind)?.transcript);

  test('is read after a fast turn', async () => {
    const session = await borrow();
    expect(await session.send('Say that you understand')).toMatchObject({ status: 'delivered' });
    const { reply, source } = await waitAndPeek(session);
    expect(reply).toMatch(hasTranscript ? /^Understood\.$/ : /^Understood\./);
    expect(source).toBe(hasTranscript ? 'transcript' : 'screen');
  });

  test('is waited for while it streams', async () => {
    const session = await borrow();
    const { fleet, model } = session;
    expect(await session.send('Answer with HOLDSTREAM')).toMatchObject({ status: 'delivered' });
    const answer = waitAndPeek(session);
    // If a check below fails, this one fails too, with nobody waiting for it.
    answer.catch(() => {});
    await expect.poll(model.isHolding).toBe(true);
    expect(await fleet.readback(['wait', agent.kind, '--timeout', '1s'])).toMatchObject({ exitCode: 124 });
    model.release();
    const { reply } = await answer;
    if (hasTranscript) expect(reply).toBe(HELD_STREAM.trim());
    else expect(reply).toContain('Line 55 of the reply.');
  });
}
