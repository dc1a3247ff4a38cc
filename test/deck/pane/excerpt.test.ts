import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/esbuild.ts';
import { pageWithBox } from '../../../src/agents/screen/page.ts';
import { excerpt } from '../../../src/deck/pane/excerpt.ts';
import { parseRows } from '../../../src/system/ansi/rows.ts';
import { loadLabelled } from '../../agents/labelled.ts';
import { builtIn, classify, identify } from '../../rig/profiles.ts';
import { frame } from '../fixtures.ts';

const shown = (screen, width, height, wraps = false) =>
  excerpt(screen, builtIn.all, { width, height, wraps }).rows.map(({ spans }) =>
    spans.map(({ text }) => text).join(''),
  );
const blanks = (count) => Array(count).fill('');

const boxOf = (frame) => pageWithBox(frame.argv.split('\n').map(identify).find(Boolean), frame).box;

/** An empty box is known by its prompt or its edge, whichever the agent draws. */
const firstRowOfBox = (frame) => parseRows(frame.ansi)[boxOf(frame).first].text.trim().split(/\s/)[0];

test.each([1, 3, 8])('the box of every captured screen is in a view of %i rows', (height) => {
  const boxed = loadLabelled(join(ROOT, 'test/screens')).filter(
    ({ frame }) => classify(frame).draft !== null,
  );
  const missing = boxed.filter(({ frame }) => {
    // A shell-mode draft begins with a mark that the screen draws apart from it.
    const [start] = classify(frame)
      .draft.replace(/^[^\w\n]+/, '')
      .split(/\s/);
    const view = shown(frame, 38, height).join('\n');
    // An attachment is a draft too, and is drawn above the box.
    const isInBox = boxOf(frame).lines.some(({ text }) => text.includes(start));
    return !view.includes(((isInBox && start) || firstRowOfBox(frame)).slice(0, 20));
  });
  expect(boxed.length).toBeGreaterThan(50);
  expect(missing.map(({ name }) => name)).toEqual([]);
});

test('with no box, shows the bottom of what is drawn, not the blank rows under it', () => {
  expect(shown(frame(['old', 'Allow?', '1. Yes', ...blanks(20)]), 20, 2)).toEqual(['Allow?', '1. Yes']);
});

test('closes up padding, so that a reply shows with what is far below it', () => {
  expect(shown(frame(['reply', ...blanks(30), 'status']), 20, 4)).toEqual(['reply', '', 'status']);
});

test('a dialog loses its spacing before its question', () => {
  expect(shown(frame(['Run it?', '', '$ make', '', '1. Yes']), 20, 3)).toEqual([
    'Run it?',
    '$ make',
    '1. Yes',
  ]);
});

test('never splits a wide character', () => {
  expect(shown(frame(['日本語']), 5, 3)).toEqual(['日本…']);
});

test('marks or wraps a row that is too long, but only crops a border', () => {
  const dialog = frame(['─'.repeat(40), `│ ${'make && git push'.padEnd(37)}│`, `│ ${'Yes'.padEnd(37)}│`]);
  expect(shown(dialog, 12, 9)).toEqual(['─'.repeat(12), '│ make && g…', '│ Yes       ']);
  expect(shown(dialog, 12, 9, true)).toEqual(['─'.repeat(12), '│ make && ', 'git push', '│ Yes       ']);
});
