import { describe, expect, test } from 'vitest';
import { profileOf } from '../../src/agents/profiles.ts';
import { newAttempt } from '../../src/message/attempt.ts';
import { decide } from '../../src/message/decide.ts';

const fresh = newAttempt(profileOf('gemini').input, 'queue', null, 0);
const pasted = { ...fresh, pastedAt: 0 };

function decideAt(tick, attempt, state, rule) {
  const reading = { state, rule, draft: '', history: [] };
  return decide(attempt, { tick, reading, inputOff: false, location: 'nowhere', leftover: false }, tick);
}

const inInbox = (reason) => ({ do: 'end', result: { status: 'inbox', reason } });

describe.each([
  ['before the paste', fresh, 300],
  ['after the paste', pasted, 5000],
])('%s', (_, attempt, limitMs) => {
  test.each([
    ['a raised scrollbar', 'scrolled', 'scrollbar'],
    ['a hidden cursor', 'blocked', 'cursor-elsewhere'],
  ])('%s is given time to pass, with no write meanwhile', (_, state, rule) => {
    expect(decideAt(limitMs - 1, attempt, state, rule)).toMatchObject({ do: 'look' });
    expect(decideAt(limitMs, attempt, state, rule)).toMatchObject(inInbox(state));
  });

  test.each([
    ['a scroll', 'scrolled', 'search'],
    ['a dialog', 'blocked', 'permission'],
  ])('any other sign of %s ends the send at once', (_, state, rule) => {
    expect(decideAt(0, attempt, state, rule)).toMatchObject(inInbox(state));
  });
});
