import { expect, test } from 'vitest';
import { agent, receipt } from '../deck/fixtures.ts';
import { FLEET, show } from './show.tsx';

test('an agent whose host is down says so, in place of its screen', () => {
  const unreachable = 'build1 refused the connection.';
  const deck = show({ agents: [agent('build1:web', { state: 'unknown', unreachable })] });
  expect(deck.screen()).toMatch(/build1:web .*unreachable.*build1 refused/);
});

test('a message that its host has yet to withdraw is not called cancelled', async () => {
  const deck = show(FLEET);
  deck.api.cancel.mockResolvedValue(receipt('k3f9x2', 'mgr-web', { detail: 'build1 is down' }));
  deck.keys('i', 'j', 'x');
  await expect.poll(deck.screen).toContain('Not yet cancelled k3f9x2: build1 is down.');
});
