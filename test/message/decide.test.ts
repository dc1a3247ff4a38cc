import { describe, expect, test } from 'vitest';
import { profileOf } from '../../src/agents/profiles.ts';
import { newAttempt } from '../../src/message/attempt.ts';
import { decide } from '../../src/message/decide.ts';

const fresh = newAttempt(profileOf('gemini').input, 'queue', null, 0);
const pasted = { ...fresh, pastedAt: 0 };
const SCROLLED = { do: 'end', result: { status: 'inbox', reason: 'scrolled' } };

function decideAt(tick, attempt, rule) {
  const reading = { state: 'scrolled', rule, draft: '', history: [] };
  return decide(attempt, { tick, reading, inputOff: false, location: 'nowhere', leftover: false }, tick);
}

describe.each([
  ['before the paste', fresh, 300],
  ['after the paste', pasted, 5000],
])('%s', (_, attempt, limitMs) => {
  test('a raised scrollbar is given time to drop, with no write meanwhile', () => {
    expect(decideAt(limitMs - 1, attempt, 'scrollbar')).toMatchObject({ do: 'look' });
    expect(decideAt(limitMs, attempt, 'scrollbar')).toMatchObject(SCROLLED);
  });

  test('any other sign of a scroll ends the send at once', () => {
    expect(decideAt(0, attempt, 'search')).toMatchObject(SCROLLED);
  });
});
