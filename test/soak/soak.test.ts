import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { soak } from './soak.ts';

test('a crowd of senders, some of them killed, breaks no promise', { timeout: 240_000 }, async () => {
  const scale = { sends: 80, senders: 6, agents: 8, seed: 1 };
  const { violations, shortfalls, counts } = await soak(await startFleet(), scale);

  expect(violations).toEqual({ falseGreens: [], duplicates: [], interleaved: [], lost: [], harmed: [] });
  expect(shortfalls, JSON.stringify(counts)).toEqual([]);
});
