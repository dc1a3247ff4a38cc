import { describe, expect, test } from 'vitest';
import { afterLook, newAttempt } from '../../src/delivery/attempt.ts';
import { decide } from '../../src/delivery/decide.ts';
import { profileOf } from '../rig/profiles.ts';

const fresh = newAttempt(profileOf('gemini').input, 'queue', null, 0);
const pasted = { ...fresh, pastedAt: 0 };

/** What a send does at each of these looks. */
function decisions(start, ...looks) {
  let attempt = start;
  return looks.map(([tick, shown]) => {
    const reading = { draft: '', history: [], ...shown };
    const look = { tick, reading, inputOff: false, location: 'nowhere', leftover: false };
    attempt = afterLook(attempt, look);
    return decide(attempt, look, tick);
  });
}

const LOOK = { do: 'look' };
const inInbox = (reason) => ({ do: 'end', result: { status: 'inbox', reason } });

const HIDDEN_CURSOR = { state: 'blocked', rule: 'cursor-elsewhere' };
const NO_BOX = { state: 'unknown', rule: 'no-box' };

describe.each([
  ['before the paste', fresh, 300],
  ['after the paste', pasted, 5000],
])('%s', (_, attempt, slowLimitMs) => {
  test.each([
    ['a raised scrollbar', { state: 'scrolled', rule: 'scrollbar' }, slowLimitMs],
    ['a hidden cursor', HIDDEN_CURSOR, slowLimitMs],
    ['a blank screen', { state: 'starting', rule: 'nothing-drawn' }, slowLimitMs],
    ['a second edge above the box', { state: 'blocked', rule: 'dialog' }, 300],
    ['a sign of more below', { state: 'scrolled', rule: 'more-below' }, 300],
    ['a missing box', NO_BOX, 300],
  ])('%s is given time to pass, with no write meanwhile', (_, shown, limitMs) => {
    expect(decisions(attempt, [0, shown], [limitMs - 1, shown], [limitMs, shown])).toMatchObject([
      LOOK,
      LOOK,
      inInbox(shown.state),
    ]);
  });

  test.each([
    ['copy mode', { state: 'scrolled', rule: 'copy-mode' }],
    ["an editor's process", { state: 'blocked', rule: 'editor-process' }],
    ['a dialog with its options', { state: 'blocked', rule: 'dialog', dialog: { options: [{}, {}] } }],
  ])('%s ends the send at once', (_, shown) => {
    expect(decisions(attempt, [0, shown])).toMatchObject([inInbox(shown.state)]);
  });

  test('screens that stop a send in turn share one wait', () => {
    const dialog = { state: 'blocked', rule: 'dialog' };
    expect(decisions(attempt, [0, NO_BOX], [300, dialog])).toMatchObject([LOOK, inInbox('blocked')]);
  });
});

test('a half-drawn frame gets its own time after a paste that was slow to draw', () => {
  expect(decisions(pasted, [0, HIDDEN_CURSOR], [900, NO_BOX], [1200, NO_BOX])).toMatchObject([
    LOOK,
    LOOK,
    inInbox('unknown'),
  ]);
});

test('a busy agent whose key could answer a dialog is queued into only by choice', () => {
  const busy = { state: 'busy', queueUnsafe: true };
  expect(decisions(fresh, [0, busy])).toMatchObject([inInbox('busy')]);
  expect(decisions({ ...fresh, insistsOnQueue: true }, [0, busy])).toEqual([{ do: 'paste' }]);
  expect(decisions(fresh, [0, { state: 'busy' }])).toEqual([{ do: 'paste' }]);
  expect(decisions(fresh, [0, { ...busy, state: 'idle' }])).toEqual([{ do: 'paste' }]);
});

describe.each(['open-turn', 'status-file'])('an agent at rest that is busy by the rule %s', (rule) => {
  const late = { state: 'busy', rule };
  const wary = { ...fresh, ifBusy: 'inbox' };

  test.each([fresh, wary])('is sent to as idle once its file catches up, if_busy $ifBusy', (attempt) => {
    expect(decisions(attempt, [0, late], [2999, late], [3000, { state: 'idle' }])).toMatchObject([
      LOOK,
      LOOK,
      { do: 'paste' },
    ]);
  });

  test('is taken for busy if its file stays so', () => {
    expect(decisions(fresh, [3000, late])).toEqual([{ do: 'paste' }]);
    expect(decisions(wary, [3000, late])).toMatchObject([inInbox('busy')]);
  });

  test('is not waited for while a draft would stop the send anyway', () => {
    expect(decisions(fresh, [0, { ...late, draft: 'mine' }])).toMatchObject([inInbox('draft')]);
  });
});
