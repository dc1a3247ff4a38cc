import { expect, test } from 'vitest';
import type { BoxShape } from '../../src/agents/profile.ts';
import { findBox } from '../../src/agents/screen/box.ts';
import { parseRows } from '../../src/system/ansi/rows.ts';

const textIn = (shape: BoxShape, ...rows: string[]) =>
  findBox(parseRows(rows.join('\n')), [shape])?.lines.map((line) => line.text);
const ruled: BoxShape = {
  key: 'ruled',
  name: 'ruled',
  top: /^─+$/,
  bottom: /^─+$/,
  prompt: /^> /,
  gutter: /^ {2}/,
  above: [],
};

test('a box above the edge of something else is not the live one', () => {
  expect(textIn(ruled, '───', '> old', '───')).toEqual(['old']);
  expect(textIn(ruled, '───', '> old', '───', 'A reply', '───', 'Proceed?')).toBeUndefined();
});

test('a box needs no prompt', () => {
  expect(textIn({ ...ruled, prompt: /^/, gutter: /^/ }, '───', 'one', 'two', '───')).toEqual(['one', 'two']);
});

test('a rule in a draft with no gutter is no edge', () => {
  const rows = ['─────', 'one', '──', 'two', '─────'];
  expect(textIn({ ...ruled, prompt: /^/, gutter: /^/ }, ...rows)).toEqual(['one', '──', 'two']);
});

test('the rows above a box must be in their order, with a gap only where the profile has one', () => {
  const fits = (above: BoxShape['above'], ...rows: string[]) =>
    textIn({ ...ruled, above }, ...rows, '───', '> hi', '───') !== undefined;
  expect(fits([/^status/], 'status')).toBe(true);
  expect(fits([/^status/], 'status', 'hint')).toBe(false);
  expect(fits([/^status/, null], 'status')).toBe(true);
  expect(fits([/^status/, null, /^$/], 'status', 'hint', '')).toBe(true);
  expect(fits([/^status/, null, /^$/], '', 'status')).toBe(false);
  expect(fits([/^status/, null], 'hint')).toBe(false);
  expect(fits([/^$/])).toBe(true);
});

test('padding is no part of the text', () => {
  const barred: BoxShape = {
    key: 'barred',
    name: 'barred',
    bottom: /^╹/,
    above: [],
    prompt: /^┃ ?/,
    gutter: /^┃ ?/,
  };
  expect(textIn(barred, '┃ echo', '', '┃', '┃ typed', '┃', '┃ model', '╹▀▀')).toEqual(['typed']);
});

test('an arrow is a scroll mark only in the last column', () => {
  const rows = ['────────', '> 日本 ↑', '  up ↑', '────────'];
  expect(textIn({ ...ruled, overflow: /↑$/ }, ...rows)).toEqual(['日本', 'up ↑']);
});
