import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { takeCells, widthOf } from '../../../src/system/ansi/width.ts';

test.each([
  ['ASCII with trailing spaces', 'ab  ', 4],
  ['box drawing', '╭──╮', 4],
  ['prompt marks', '❯ › ✓ ⏺', 7],
  ['CJK', '日本語', 6],
  ['halfwidth kana', 'ｶﾞ', 2],
  ['a combining accent', 'e\u0301', 1],
  ['decomposed Hangul', '한글'.normalize('NFD'), 4],
  ['Thai', 'ที่นี่', 2],
  ['an emoji', '👍', 2],
  ['a skin tone', '👍🏽☝🏽', 4],
  ['a joined emoji', '👨‍👩‍👧‍👦🏳️‍🌈🙂‍↔️', 6],
  ['a symbol as text and as an emoji', '❤❤️', 3],
  ['a keycap', '1️⃣', 2],
  ['flags', '🇯🇵🇫🇷', 4],
  ['a letter with a stray emoji selector', 'a\ufe0f', 1],
  ['characters that draw nothing', '\u0301a\u200b\u2060\t', 1],
])('%s: the width is the one that Ink lays out by', (_, text, cells) => {
  expect(widthOf(text)).toBe(cells);
  expect(stringWidth(text)).toBe(cells);
});

test('a soft hyphen and each letter of a conjunct fill a cell, as in tmux', () => {
  expect(widthOf('हिन्दी')).toBe(5);
  expect([widthOf('a\u00adb'), widthOf('日\u00ad')]).toEqual([3, 3]);
});

test.each([
  ['abcdef', 3, 'abc'],
  ['abc', 9, 'abc'],
  ['abc', 0, ''],
  ['日本語', 3, '日'],
  ['abe\u0301f', 3, 'abe\u0301'],
  ['a👨‍👩‍👧b', 2, 'a'],
  ['a👨‍👩‍👧b', 3, 'a👨‍👩‍👧'],
  ['🇯🇵🇫🇷', 3, '🇯🇵'],
])('%s cut to %i cells is "%s"', (text, width, kept) => {
  expect(takeCells(text, width)).toBe(kept);
});
