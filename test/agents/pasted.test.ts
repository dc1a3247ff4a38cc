import { expect, test } from 'vitest';
import { boxHolds } from '../../src/agents/pasted.ts';
import { profileOf } from '../rig/profiles.ts';

// The first three are what Grok showed on tmux 3.3a.
test.each([
  ['Careful ⚠️d done ✅', 'Careful ⚠️ done ✅', true],
  ['⚠️n mind the tests', '⚠️ mind the tests', true],
  ['I ❤️eit ⚠️o⚠️. so', 'I ❤️it ⚠️⚠️ so', true],
  ['I ❤️it so', 'I ❤️it so', true],
  ['Careful ⚠️do done', 'Careful ⚠️ done', false],
  ['Careful ✅d done', 'Careful ✅ done', false],
])('a box that shows "%s" holds "%s": %s', (draft, text, holds) => {
  const screen = { reading: { draft, draftClipped: false }, input: profileOf('grok').input, size: '120x36' };
  expect(boxHolds(screen, text)).toBe(holds);
});
