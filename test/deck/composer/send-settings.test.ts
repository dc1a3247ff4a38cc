import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NO_SETTINGS } from '../../../src/deck/composer/send-settings.ts';
import { remarksOf } from '../../../src/deck/composer/view.ts';
import { Failure } from '../../../src/system/errors.ts';
import { agent, fakeApi, headlessDeck, NOW, receipt } from '../fixtures.ts';

const [ESC, UP, DOWN, WHEN, COMMAND, ERASE] = ['\x1b', '\x1b[A', '\x1b[B', '\x14', '\x12', '\x15'];
const HOUR = 3_600_000;
const agents = [agent('api'), agent('web')];
const receipts = [
  receipt('done', 'web', { status: 'delivered', outcome: 'answered' }),
  receipt('k3f9x2', 'web', { status: 'delivered', outcome: 'working' }),
  receipt('afar', 'build:db', { host: 'build' }),
];

function composing(api = fakeApi()) {
  api.send.mockImplementation(async (_to, _text, options) => {
    options.onRecorded([]);
    return [];
  });
  const deck = headlessDeck({ agents, receipts }, undefined, api);
  deck.keys('\r');
  return {
    ...deck,
    remarks: () => remarksOf(deck.state()).map(({ text }) => text),
    sent: () => api.send.mock.calls.map(([, text, { onRecorded: _, ...options }]) => ({ text, ...options })),
  };
}

test('times and an earlier message show before the send, count from it, and stay out of the next', () => {
  const deck = composing();
  deck.keys('Ship it', WHEN, '2h', DOWN, '06:00', DOWN, DOWN, DOWN, DOWN, ' ', '\r');
  expect(deck.remarks()).toEqual([
    '→ goes at 12:42 and after web has answered k3f9x2 · due by 06:00 tomorrow',
  ]);
  deck.clock.now += HOUR;
  deck.keys('\r', '\r', 'Next', '\r');
  expect(deck.sent()).toEqual([
    { text: 'Ship it', at: NOW + 3 * HOUR, due: new Date(2026, 0, 6, 6).getTime(), after: ['k3f9x2'] },
    { text: 'Next' },
  ]);
});

test('a time of day that is due is the first one after the message goes', () => {
  const deck = composing();
  deck.keys('Ship it', WHEN, '22:00', DOWN, '11:00', '\r');
  expect(deck.remarks()).toEqual(['→ goes at 22:00 · due by 11:00 tomorrow']);
  deck.keys('\r');
  expect(deck.sent()).toMatchObject([{ due: new Date(2026, 0, 6, 11).getTime() }]);
});

test('Enter picks the message under the cursor, Space unticks it, and Esc changes nothing', () => {
  const deck = composing();
  deck.keys(WHEN, DOWN, DOWN, DOWN, DOWN, '\r', WHEN, '1h', ESC);
  expect(deck.state().settings).toEqual({ ...NO_SETTINGS, after: [{ id: 'k3f9x2', to: 'web' }] });
  deck.keys(WHEN, DOWN, DOWN, DOWN, DOWN, ' ', '\r');
  expect(deck.state().settings).toEqual(NO_SETTINGS);
});

test.each([
  [['6'], '"6" is not a time. Write a time such as 06:00'],
  [['25:00'], '"25:00" is not a time'],
  [['2h', DOWN, '1h'], 'It would be due at 11:42, but goes only at 12:42'],
])('%j is refused, with nothing lost or sent', (keys, notice) => {
  const deck = composing();
  deck.keys('Ship it', WHEN, ...keys, '\r', '\r');
  expect(deck.state().notice).toContain(notice);
  expect([deck.text(), deck.sent()]).toEqual(['Ship it', []]);
});

test('settings come back with the text after a failed send, a look at the history, and a quit', async () => {
  const deck = composing();
  deck.keys('Earlier', '\r', '\r', 'Ship it', WHEN, '2h', '\r', UP);
  expect([deck.text(), deck.remarks()]).toEqual(['Earlier', []]);
  deck.api.send.mockRejectedValueOnce(new Failure('ledger', 'the disk is full'));
  deck.keys(DOWN, '\r');
  await expect.poll(deck.text).toBe('Ship it');
  const next = composing(deck.api);
  expect([next.text(), next.remarks()]).toEqual(['Ship it', ['→ goes at 12:42']]);
});

test('a draft that was saved with no settings opens', () => {
  const api = fakeApi();
  mkdirSync(join(api.home, 'composer'));
  writeFileSync(join(api.home, `composer/unsent-${process.pid}.json`), '{"text":"Ship it","to":[]}');
  const deck = composing(api);
  expect([deck.text(), deck.state().settings]).toEqual(['Ship it', NO_SETTINGS]);
});

test('a prefix is announced, and Ctrl-R makes a command of this text only', () => {
  const deck = composing();
  deck.keys('/compact');
  expect(deck.remarks()).toEqual([expect.stringMatching(/"Note:".*ctrl-r/)]);
  deck.keys(COMMAND);
  expect(deck.remarks()).toEqual(["→ runs as the agent's own command"]);
  deck.keys('\r', '\r', '/clear', COMMAND, ERASE, '/etc is full', '\r');
  expect(deck.sent()).toEqual([{ text: '/compact', slash: true }, { text: '/etc is full' }]);
});

test.each([[[]], [[ESC, 'a', '\r']]])('after any send, n and Enter send nothing (%j)', (keys) => {
  const deck = composing();
  deck.keys(...keys, 'Report', '\r', 'n', '\r');
  expect([deck.sent(), deck.text()]).toEqual([[{ text: 'Report' }], '']);
});

test('a check and recovery show before the send, and outlast a quit', () => {
  const deck = composing();
  deck.keys('Ship it', WHEN, DOWN, DOWN, 'npm test -- --run', DOWN, ' ', '\r');
  const next = composing(deck.api);
  expect(next.remarks()).toEqual(['→ recovery on · checked by npm test -- --run']);
  next.keys('\r', '\r', 'Next', WHEN, DOWN, DOWN, DOWN, ' ', ' ', '\r', '\r');
  expect(next.sent()).toEqual([
    { text: 'Ship it', check: 'npm test -- --run', recover: true },
    { text: 'Next', recover: false },
  ]);
});
