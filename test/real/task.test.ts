import { describe, expect, test } from 'vitest';
import { REAL_AGENTS } from './agents.ts';
import { shareSession } from './session.ts';

describe.each(REAL_AGENTS)('the task of $kind', (agent) => {
  const borrow = shareSession(agent);

  test('is what a person last typed, with the answer to that alone', async () => {
    const { prompt, becomes, listing, model } = await borrow();
    const listed = () => expect.poll(listing, { interval: 300 });
    const answerPreview = expect.stringMatching(/Line \d+ of the reply/);

    await prompt('LONGREPLY about refunds');
    await becomes('idle');
    await listed().toMatchObject({ task: 'LONGREPLY about refunds', answerPreview });

    await prompt('HOLDOPEN the cart');
    await listed().toMatchObject({ state: 'busy', task: 'HOLDOPEN the cart', answerPreview: null });
    model.release();
    await listed().toMatchObject({ state: 'idle', task: 'HOLDOPEN the cart', answerPreview });
  });
});
