import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { REAL_AGENTS } from './agents.ts';
import { ERROR_WORDS, QUOTED_ERROR, SURVIVED } from './model.ts';
import { openSession, type Session } from './open-session.ts';

describe.each(REAL_AGENTS)('the outcome of a turn in $kind', (agent) => {
  let session: Session;
  beforeAll(async () => {
    session = await openSession(agent);
  });
  afterAll(() => session?.close());

  async function deliver(text: string): Promise<string> {
    const { id, status } = await session.send(text);
    expect(status).toBe('delivered');
    return id;
  }
  const outcomeOf = (id: string) => expect.poll(() => session.receipt(id), { timeout: 60_000 });

  test.each([
    ['CASEPLAIN', 'Understood.'],
    ['CASEQUOTE', QUOTED_ERROR],
    ['CASE429', SURVIVED],
  ])('%s is answered', async (word) => {
    await outcomeOf(await deliver(`${word} please`)).toMatchObject({ outcome: 'answered' });
  });

  test.each([400, 401])('HTTP %i is failed', async (status) => {
    await outcomeOf(await deliver(`CASE${status} please`)).toMatchObject({
      outcome: 'failed',
      outcomeDetail: expect.stringContaining(ERROR_WORDS),
    });
  });
});
