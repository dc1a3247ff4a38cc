import { expect, test } from 'vitest';
import { excerpt } from '../../src/deck/excerpt.ts';
import { frame } from './fixtures.ts';

const shown = (screen, draft, width, height) =>
  excerpt(screen, draft, { width, height }).map((line) => line.map(({ text }) => text).join(''));
const blanks = (count) => Array(count).fill('');

test('shows the bottom of what is drawn, not the blank rows under it', () => {
  expect(shown(frame(['old', 'reply', '❯ ', 'hints', ...blanks(20)]), '', 20, 3)).toEqual([
    'reply',
    '❯ ',
    'hints',
  ]);
});

test('keeps the box in view above a long menu', () => {
  const rows = ['reply', '---', '❯ /co', ...Array.from({ length: 10 }, (_, index) => `/command${index}`)];
  const expected = ['---', '❯ /co', '/command0'];
  expect(shown(frame(rows, { cursor_flag: 1, cursor_y: 2 }), '/co', 20, 3)).toEqual(expected);
});

test('finds the box by its draft where the cursor is hidden', () => {
  const rows = ['reply', '┃ half a line', 'a', 'b', 'c', 'd'];
  expect(shown(frame(rows), 'half a line', 20, 2)).toEqual(['┃ half a line', 'a']);
});

test('closes up padding, so that the reply shows with the box', () => {
  expect(shown(frame(['reply', ...blanks(30), '❯ ']), '', 20, 4)).toEqual(['reply', '', '❯ ']);
});

test('slides over to a centred box, and never splits a wide character', () => {
  expect(shown(frame([`${' '.repeat(60)}❯ 日本語`]), '日本語', 7, 3)).toEqual(['❯ 日本']);
});
