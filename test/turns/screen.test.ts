import { expect, test } from 'vitest';
import { endingOf } from '../../src/turns/screen.ts';
import { profileOf } from '../rig/profiles.ts';

test.each([
  ['a refused tool', '  - Shell npm publish', 'other', 'interrupted'],
  ['a bullet in a reply', '     - Shell scripts', null, undefined],
])("Qwen's dash for %s", (_, drawn, opens, outcome) => {
  const history = [{ text: drawn.slice(4), opens }];
  const agent = { profile: profileOf('qwen'), frame: { ansi: drawn }, reading: { history } };
  expect(endingOf(agent, { start: 0, end: 1 }).outcome).toBe(outcome);
});
