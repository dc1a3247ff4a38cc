import { expect, test } from 'vitest';
import { attempt } from '../../../src/deck/shared/slice.ts';
import { headlessDeck } from '../fixtures.ts';

test('a bug in an action is thrown on, and not shown as a failure', async () => {
  const deck = headlessDeck({});
  await expect(attempt(deck, 'Not done', () => Promise.reject(new TypeError('a bug')))).rejects.toThrow(
    'a bug',
  );
  expect(deck.state().notice).toBeNull();
});
