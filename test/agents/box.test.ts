import { expect, test } from 'vitest';
import { findBox } from '../../src/agents/box.ts';
import type { BoxShape } from '../../src/agents/profile.ts';
import { parseRows } from '../../src/screen/rows.ts';

const textIn = (shape: BoxShape, ...rows: string[]) =>
  findBox(parseRows(rows.join('\n')), [shape])?.lines.map((line) => line.text);
const ruled: BoxShape = {
  key: 'ruled',
  name: 'ruled',
  top: /^─+$/,
  bottom: /^─+$/,
  prompt: /^> /,
  gutter: /^ {2}/,
};

test('a box above the edge of something else is not the live one', () => {
  expect(textIn(ruled, '───', '> old', '───')).toEqual(['old']);
  expect(textIn(ruled, '───', '> old', '───', 'A reply', '───', 'Proceed?')).toBeUndefined();
});

test('a box needs no prompt', () => {
  expect(textIn({ ...ruled, prompt: /^/, gutter: /^/ }, '───', 'one', 'two', '───')).toEqual(['one', 'two']);
});

test('padding is no part of the text', () => {
  const barred: BoxShape = {
    key: 'barred',
    name: 'barred',
    bottom: /^╹/,
    padding: /^┃$/,
    prompt: /^┃ ?/,
    gutter: /^┃ ?/,
  };
  expect(textIn(barred, '┃ echo', '', '┃', '┃ typed', '┃', '┃ model', '╹▀▀')).toEqual(['typed']);
});

test('an arrow is a scroll mark only in the last column', () => {
  const rows = ['────────', '> 日本 ↑', '  up ↑', '────────'];
  expect(textIn({ ...ruled, scrollMark: /↑$/ }, ...rows)).toEqual(['日本', 'up ↑']);
});
