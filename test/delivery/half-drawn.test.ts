// An operator's actions, at a pane whose every other look lands inside a frame.
import { expect, test } from 'vitest';
import { scrollToBottom } from '../../src/delivery/actions/at-pane.ts';
import { answerDialog } from '../../src/delivery/actions/choose.ts';
import { emptyBox } from '../../src/delivery/actions/draft.ts';

const KEY = '1.1:%0:2.2';

/** Each key brings the next of `screens`. `halfDrawn` comes first, and again after each key. */
function paneShowing(screens, halfDrawn) {
  const pressed = [];
  let now = 0;
  let isWhole = false;
  const sender = {
    clock: { now: () => now, tick: () => now, sleep: async (ms) => (now += ms) },
    store: { leases: { whileInLine: (_, work) => work(1), holder: () => 1 }, tidy: () => {} },
    panes: {
      async look() {
        const reading = isWhole ? screens[pressed.length] : halfDrawn;
        isWhole = true;
        const frame = { ansi: JSON.stringify(reading), pane: {} };
        return { key: KEY, tick: now, reading, frame, dialog: reading.dialog, profile: { dialog: {} } };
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

test.each(['unknown', 'starting', 'blocked'])(
  'a frame that reads as %s ends no scrolled view',
  async (state) => {
    const pages = [1, 2].map((page) => ({ state: 'scrolled', page }));
    const { sender, pressed } = paneShowing([...pages, IDLE], { state });
    await scrollToBottom(null, sender, KEY);
    expect(pressed).toHaveLength(2);
  },
);

test('a new dialog that is still being drawn gets its key once it takes keys', async () => {
  const options = [{ number: 1, label: 'Yes', effect: 'allow' }];
  const dialog = { id: 'd1', options, control: { layout: 'list', selected: 1, keys: [null] } };
  const asking = { state: 'blocked', rule: 'dialog' };
  const { sender, pressed } = paneShowing([{ ...asking, dialog }, IDLE], asking);
  const store = {
    db: { transaction: (work) => work() },
    openings: { of: () => ({ openedTick: 0 }), close: () => {} },
    choices: { add: () => 1, markClosed: () => {} },
  };
  const pressedAt = [];
  const { press } = sender.panes;
  sender.panes.press = (...args) => pressedAt.push(sender.clock.tick()) && press(...args);

  expect(await answerDialog(sender, store, { key: KEY, numbers: [1] })).toMatchObject({ closed: true });
  expect([pressed, pressedAt]).toEqual([['\r'], [500]]);
});
