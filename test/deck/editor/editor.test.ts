import { expect, onTestFinished, test, vi } from 'vitest';
import { stepRow, viewport } from '../../../src/deck/editor/wrapping.ts';
import { agent, headlessDeck } from '../fixtures.ts';

const [UP, DOWN, RIGHT, LEFT] = ['\x1b[A', '\x1b[B', '\x1b[C', '\x1b[D'];
const [BACKSPACE, UNDO, REDO] = ['\x7f', '\x1f', '\x1b_'];
const ctrl = (letter) => String.fromCharCode(letter.charCodeAt(0) - 96);
const pasted = (text) => `\x1b[200~${text}\x1b[201~`;
const WIDTH = 36;

/** The text after these keys, with a bar for the cursor. */
function after(...keys) {
  const deck = headlessDeck({ agents: [agent('api')] }, { width: 40, height: 24 });
  deck.keys('\r', ...keys);
  const { text, cursor } = deck.state().editor.buffer;
  return `${text.slice(0, cursor)}|${text.slice(cursor)}`;
}

test.each([
  ['a family is one character', ['a👩‍👩‍👧b', LEFT, BACKSPACE], 'a|b'],
  ['so is a flag', ['🇯🇵🇫🇷', LEFT], '🇯🇵|🇫🇷'],
  ['and a letter with its accent', ['e\u0301x', ctrl('a'), RIGHT], 'e\u0301|x'],
  ['words', ['fix src/app now', '\x1bb', '\x1bb', '\x1bd'], 'fix src/| now'],
  ['cut to a space', ['fix src/app ', ctrl('w')], 'fix |'],
  ['cut and put back', ['one two', '\x1bb', ctrl('k'), ctrl('a'), ctrl('y')], 'two|one '],
  ['a cut at the start of a line joins it', ['a', '\n', 'b', ctrl('u'), ctrl('u')], 'a|'],
  ['the ends hold', [BACKSPACE, LEFT, UP, 'a', RIGHT, DOWN, ctrl('d')], 'a|'],
  ['up keeps its column across a short line', [pasted('abcdef\nx\nabcd'), UP, UP], 'abcd|ef\nx\nabcd'],
  ['columns are cells', [pasted('日本語\nabcd'), UP], '日本|語\nabcd'],
  ['up moves within a wrapped line', ['x'.repeat(WIDTH + 2), UP], `xx|${'x'.repeat(WIDTH)}`],
  ['undo takes back a word', [...'one two', UNDO], 'one |'],
  ['redo brings it back', [...'one two', UNDO, UNDO, REDO], 'one |'],
  ['a paste loses its escapes and CRs', [pasted('a\x1b[31m\r\nb\rc\x00')], 'a\nb\nc|'],
])('%s', (_, keys, expected) => {
  expect(after(...keys)).toBe(expected);
});

test('a paste of 2,000 lines is one edit', () => {
  const brief = Array.from({ length: 2000 }, (_, line) => `手順 ${line}`).join('\n');
  expect(after('x', pasted(brief))).toBe(`x${brief}|`);
  expect(after('x', pasted(brief), UNDO)).toBe('x|');
});

test('the viewport follows the cursor, and places it in cells', () => {
  const text = 'one\ntwo\nthree\n日本語';
  const size = { width: 10, height: 2 };
  expect(viewport({ text, cursor: text.length }, size)).toEqual({
    rows: ['three', '日本語'],
    cursor: { x: 6, y: 1 },
  });
  expect(viewport({ text, cursor: 1 }, size)).toEqual({ rows: ['one', 'two'], cursor: { x: 1, y: 0 } });
});

test.each([
  ['CJK', '長い文'.repeat(4000)],
  ['words', 'some few words '.repeat(800)],
  ['emoji', 'a👩‍👩‍👧'.repeat(1000)],
])('Down passes every row of a huge line of %s, and none splits a grapheme', (_, line) => {
  const text = `${line}\nend`;
  const rows = [];
  for (let cursor = 0; cursor < text.length; cursor = stepRow({ text, cursor }, 1, WIDTH, 0).cursor)
    rows.push(...viewport({ text, cursor }, { width: WIDTH, height: 1 }).rows);
  expect(rows.join('')).toBe(`${line}end`);
  expect(rows.filter((row) => !/^(長|い|文|some |few |words |a|👩‍👩‍👧|end)+$/u.test(row))).toEqual([]);
});

test('a huge line is measured only near the cursor', () => {
  const text = '短い文章'.repeat(62_000);
  const segment = vi.spyOn(Intl.Segmenter.prototype, 'segment');
  onTestFinished(() => segment.mockRestore());
  viewport({ text, cursor: text.length / 2 }, { width: WIDTH, height: 12 });
  // The whole line has some 14,000 rows.
  expect(segment.mock.calls.length).toBeLessThan(1000);
});
