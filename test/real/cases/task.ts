import { expect, test } from 'vitest';
import type { RealAgent } from '../agent.ts';
import type { Borrow } from '../session.ts';
import { SELDOM } from '../wait.ts';

export function task(_agent: RealAgent, borrow: Borrow) {
  test('is what a person last typed, with the answer to that alone', async () => {
    const { prompt, becomes, listing, model } = await borrow();
    const listed = () => expect.poll(listing, SELDOM);
    const answerPreview = expect.stringMatching(/Line \d+ of the reply/);

    await prompt('LONGREPLY about refunds');
    await becomes('idle');
    await listed().toMatchObject({ task: 'LONGREPLY about refunds', answerPreview });

    await prompt('HOLDOPEN the cart');
    await listed().toMatchObject({ state: 'busy', task: 'HOLDOPEN the cart', answerPreview: null });
    model.release();
    await listed().toMatchObject({ state: 'idle', task: 'HOLDOPEN the cart', answerPreview });
  });
}
