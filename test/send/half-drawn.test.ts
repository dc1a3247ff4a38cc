// An operator's actions, at a pane whose every other look lands inside a frame.
import { expect, test } from 'vitest';
import { emptyBox } from '../../src/send/actions/clear-draft.ts';
import { scrollToBottom } from '../../src/send/actions/unscroll.ts';

const KEY = '1.1:%0:2.2';

/** Each key brings the next of `screens`. `halfDrawn` comes first, and again after each key. */
function paneShowing(screens, halfDrawn, { startsWhole = false } = {}) {
  const pressed = [];
  let now = 0;
  let isWhole = startsWhole;
  const sender = {
    clock: { tick: () => now, sleep: async (ms) => (now += ms) },
    store: { leases: { draw: () => 1, holder: () => 1, release: () => {} } },
    panes: {
      async look() {
        const reading = isWhole ? screens[pressed.length] : halfDrawn;
        isWhole = true;
        return { tick: now, reading, frame: { ansi: JSON.stringify(reading), pane: {} } };
      },
      async press(_, bytes) {
        isWhole = false;
        return pressed.push(bytes) > 0;
      },
    },
  };
  return { sender, pressed };
}

const IDLE = { state: 'idle', draft: '' };

test.each([
  { state: 'blocked', rule: 'dialog', draft: 'one' },
  { state: 'blocked', rule: 'cursor-elsewhere', draft: '' },
  { state: 'unknown', rule: 'no-box', draft: null },
])('a draft is cleared to its end through frames that read as $rule', async (halfDrawn) => {
  const drafts = ['one\ntwo', 'one'].map((draft) => ({ state: 'draft', draft }));
  const { sender, pressed } = paneShowing([...drafts, IDLE], halfDrawn);
  await emptyBox(sender, KEY, 'one\ntwo');
  expect(pressed).toEqual(['\x15', '\x15']);
});

test('a dialog that stays gets no clear key', async () => {
  const dialog = { state: 'blocked', rule: 'dialog', draft: 'one' };
  const { sender, pressed } = paneShowing([dialog], dialog);
  await expect(emptyBox(sender, KEY, 'one')).rejects.toThrow('The pane is blocked');
  expect(pressed).toEqual([]);
});

test('a frame with no box yet does not pass for the end of a scrolled view', async () => {
  const pages = [1, 2].map((page) => ({ state: 'scrolled', page }));
  const { sender, pressed } = paneShowing([...pages, IDLE], { state: 'unknown' }, { startsWhole: true });
  await scrollToBottom(null, sender, KEY);
  expect(pressed).toHaveLength(2);
});
