import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { moveSelection } from '../../../src/deck/agents/actions.ts';
import { selectDialog } from '../../../src/deck/dialog/view.ts';
import { selectHints } from '../../../src/deck/keys/table.ts';
import { Failure } from '../../../src/system/errors.ts';
import { agent, asking, headlessDeck, NOW } from '../fixtures.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms) => vi.advanceTimersByTimeAsync(ms);
const lines = (count) => Array.from({ length: count }, (_, index) => `step ${index}`).join('\n');
const footer = (deck) => selectHints(deck.state()).flat().join(' ');
const API = asking('api');

/** A deck whose first agent's dialog has been on show for a second. */
async function open(agents = [API], size?) {
  const deck = headlessDeck({ agents }, size);
  await pass(1000);
  async function press(...keys) {
    for (const key of keys) {
      deck.keys(key);
      await pass(100);
    }
    await pass(200);
  }
  return { ...deck, press, chosen: deck.api.choose.mock.calls };
}

test.each([
  ['y', 2],
  ['d', 3],
  ['1', 1],
])('%s chooses option %i of the dialog that was shown', async (key, number) => {
  const deck = await open();
  expect(footer(deck)).toMatch(/^y allow once d deny 1-3 choose/);
  await deck.press(key);
  expect(deck.chosen).toEqual([[API.key, { numbers: [number] }, 'api-1']]);
});

test('the deck moves on to the dialog that has waited longest, once the answer is seen', async () => {
  const limited = agent('docs', { state: 'blocked', blockedBy: 'usage-limit', since: 0 });
  const others = [limited, asking('qa'), asking('web', {}, { since: NOW - 900_000 })];
  const deck = await open([API, ...others]);
  deck.api.choose.mockRejectedValueOnce(new Failure('unconfirmed', 'It was not seen to close.'));
  await deck.press('y');
  expect([deck.state().selected.name, deck.state().notice]).toEqual([
    'api',
    expect.stringContaining('not seen'),
  ]);
  await pass(1000);
  await deck.press('y');
  deck.observe({ agents: [agent('api', { state: 'busy' }), ...others] });
  await pass(1500);
  expect([deck.state().selected.name, deck.state().info]).toEqual(['web', 'api: allowed once: npm publish']);
});

test('the deck stays on an agent until its form is done', async () => {
  const deck = await open([API, asking('web')]);
  await deck.press('1');
  deck.observe({ agents: [asking('api', { id: 'api-2' }), asking('web')] });
  await pass(10_000);
  await deck.press('1');
  expect(deck.chosen).toEqual([
    [API.key, { numbers: [1] }, 'api-1'],
    [API.key, { numbers: [1] }, 'api-2'],
  ]);
});

test.each([800, 1200, 1700])(
  "a run of keys %i ms apart never reaches another agent's dialog",
  async (gap) => {
    const deck = await open([API, asking('web')]);
    await deck.press('1');
    deck.observe({ agents: [agent('api', { state: 'busy' }), asking('web')] });
    for (let presses = 0; presses < 4; presses += 1) {
      await pass(gap - 300);
      await deck.press('1');
    }
    expect(deck.chosen).toEqual([[API.key, { numbers: [1] }, 'api-1']]);
  },
);

test('the one repeat of a key that was held does not answer the next dialog', async () => {
  const deck = await open([API, asking('web')]);
  await deck.press('y');
  await pass(360);
  await deck.press('y');
  expect([deck.chosen.length, deck.state().notice]).toEqual([1, expect.stringContaining('held down')]);
});

test.each([
  [[...'yes']],
  [[...'deploy']],
  [[...'ready']],
  [[...'1st\r']],
  [[...'try\r']],
  [['day']],
  [['\x1b[200~y\x1b[201~']],
  [['\x1by']],
  [['y', '\x1a']],
])('%j answers nothing', async (keys) => {
  const deck = await open();
  await deck.press(...keys);
  await pass(2000);
  expect([deck.chosen, deck.api.typeThrough.mock.calls]).toEqual([[], []]);
});

const CHANGES = {
  'another dialog': (deck) => deck.observe({ agents: [asking('api', { id: 'api-2' }), asking('web')] }),
  'a resize or a resume': (deck) => deck.set({ size: { width: 80, height: 24 } }),
  'the help': (deck) => ['help', 'agents'].map((focus) => deck.set({ focus })),
  'a new selection': (deck) => moveSelection(deck, 1),
};

test.each(Object.keys(CHANGES))(
  '%s just before or after the key stops it, and it says why',
  async (change) => {
    const before = await open([API, asking('web')]);
    CHANGES[change](before);
    await pass(400);
    await before.press('y');
    const after = await open([API, asking('web')]);
    after.keys('y');
    await pass(100);
    CHANGES[change](after);
    await pass(2000);
    for (const deck of [before, after])
      expect([deck.chosen, deck.state().notice]).toEqual([
        [],
        expect.stringMatching(/^y was ignored: the dialog/),
      ]);
  },
);

test.each([
  [asking('api', { subject: lines(19) }), /^Press w .* does not fit/, true],
  [asking('api', { subjectCut: true }), /^Press t .* only part/, true],
  [asking('api', {}, { dialog: null }), /^Press t .* cannot read/, true],
  [asking('api', { options: [{ number: 1, label: 'Always', effect: 'always' }] }), /allows just once/, false],
  [agent('api', { state: 'blocked', blockedBy: 'usage-limit' }), /^api has reached a usage limit/, false],
  [{ ...API, state: 'unknown' }, /no dialog open/, true],
])('y is not offered, and says why it does nothing (%#)', async (blocked, reason, offersTyping) => {
  const deck = await open([blocked]);
  await deck.press('y');
  expect([deck.chosen, deck.state().notice]).toEqual([[], expect.stringMatching(reason)]);
  expect(footer(deck)).not.toContain('allow once');
  expect(footer(deck).includes('type in pane')).toBe(offersTyping);
});

test('a subject that needs every row can be answered, even after a notice', async () => {
  const deck = await open([asking('api', { subject: lines(18) })]);
  await deck.press('9');
  await pass(1000);
  await deck.press('y');
  expect(deck.chosen).toHaveLength(1);
});

test('t returns when the dialog closes, and the keys that follow do nothing until a pause', async () => {
  const deck = await open([asking('api', {}, { dialog: null })]);
  await deck.press('t');
  deck.observe({ agents: [agent('api', { state: 'unknown' })] });
  deck.keys('1');
  deck.observe({ agents: [agent('api', { state: 'busy' })] });
  deck.keys('\r', 'q');
  expect(deck.api.typeThrough.mock.calls).toEqual([[API.key, { bytes: '1' }]]);
  expect([deck.state().focus, deck.controls.quit.mock.calls]).toEqual(['agents', []]);
});

const other = (number, label, more = {}) => ({ number, label, effect: 'other', ...more });
const CHECKS = asking('api', {
  question: 'Which checks?',
  subject: '',
  step: { number: 1, of: 2 },
  options: [
    other(1, 'Lint', { ticked: true }),
    other(2, 'Types', { ticked: false }),
    other(3, 'Fuzz', { ticked: false }),
    other(4, 'Other', { ticked: false, takesText: true }),
  ],
});
const PLAN = asking('api', {
  question: 'Proceed?',
  subject: 'Mend',
  subjectCut: true,
  offersPlan: true,
  options: [other(1, 'Yes'), other(2, 'Tell it what to change', { takesText: true })],
});
const PHONE = { width: 45, height: 30 };
const shown = (deck) => {
  const { title, lines } = selectDialog(deck.state());
  return [title, ...lines].map((line) => line.map(({ text }) => text).join('')).join('\n');
};

test('digits tick checkboxes, and only Enter sends them', async () => {
  const deck = await open([CHECKS], PHONE);
  await deck.press('1', '3', '2');
  expect(shown(deck)).toMatch(/^api asks \(1 of 2\).*1\. \[ \] Lint.*2\. \[x\] Types.*3\. \[x\] Fuzz/s);
  expect(deck.chosen).toEqual([]);
  await deck.press('\r');
  expect(deck.chosen).toEqual([[API.key, { numbers: [3, 2] }, 'api-1']]);
});

test('ticks do not carry over to the next question', async () => {
  const deck = await open([CHECKS]);
  await deck.press('3');
  deck.observe({ agents: [asking('api', { ...CHECKS.dialog, id: 'api-2' })] });
  await pass(1000);
  await deck.press('\r');
  expect(deck.chosen).toEqual([[API.key, { numbers: [1] }, 'api-2']]);
});

test('a reply is text from its first letter, goes to the dialog that asked, and is kept if it fails', async () => {
  const deck = await open([CHECKS]);
  deck.api.choose.mockRejectedValueOnce(new Failure('not-typed', 'No empty field opened.'));
  await deck.press('4', 'y', '2', 'q', '\r');
  await pass(1000);
  await deck.press('4');
  deck.observe({ agents: [asking('api', { id: 'api-2' })] });
  await deck.press('\r');
  expect(deck.chosen).toEqual(Array(2).fill([API.key, { numbers: [1], text: 'y2q' }, 'api-1']));
});

test('a plan can be approved only once it has been scrolled to its end', async () => {
  const deck = await open([PLAN], PHONE);
  deck.api.readDialog = vi.fn(async () => ({
    ...PLAN.dialog,
    plan: `# Mend\n\n${lines(60).replaceAll('step', '- step')}`,
  }));
  await deck.press('1');
  expect(deck.state().notice).toBe('Press w to read the whole plan first.');
  await deck.press('w');
  expect(shown(deck)).toContain('step 0');
  await pass(1000);
  await deck.press('1');
  expect([deck.chosen, deck.state().notice]).toEqual([[], 'Scroll to its end first.']);
  await deck.press('\x1b[F');
  expect(shown(deck)).toMatch(/step 59.*Proceed\?.*1\. Yes/s);
  await pass(1000);
  await deck.press('1');
  expect(deck.chosen).toEqual([[API.key, { numbers: [1] }, 'api-1']]);
  deck.observe({ agents: [asking('api', { ...PLAN.dialog, id: 'api-2' })] });
  expect(deck.state().focus).toBe('agents');
});

test('a plan that cannot be read whole stays cut', async () => {
  const deck = await open([PLAN]);
  deck.api.readDialog = vi.fn(async () => ({ ...PLAN.dialog, plan: null }));
  await deck.press('w');
  expect(deck.state()).toMatchObject({
    focus: 'agents',
    notice: expect.stringContaining('cannot find its whole plan'),
  });
});
