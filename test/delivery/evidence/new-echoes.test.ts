import { expect, test } from 'vitest';
import { findEchoes, linesOf } from '../../../src/agents/echoes.ts';
import { newEchoes, newLines } from '../../../src/delivery/evidence/new-echoes.ts';

/** Rows parted by `|`: `>` opens an echo, `*` opens a reply, and the rest continue. */
const screen = (rows) =>
  linesOf(
    rows.split('|').map((row) => ({
      text: row.replace(/^[>*]/, ''),
      opens: { '>': 'user', '*': 'other' }[row[0]] ?? null,
    })),
  );

test.each([
  ['a first echo', '*hi', '*hi|>go', 1],
  ['an old echo alone', '>go|*done', '>go|*done', 0],
  ['a second echo', '>go|*done', '>go|*done|>go', 1],
  ['an old echo scrolling off as the new one appears', '>go|*a|b|c', '*a|b|c|>go', 1],
  ['an old echo scrolling up under a growing reply', '*x|>go|*a|b', '>go|*a|bb|c', 0],
  ['an old echo coming back into view', '*a|b|c', '>go|*a|b|c', 0],
  ['the same, while a row changes', '*a|b|c|d|e', '>go|*a|b|c|D|e', 0],
  ['a screen of repeats moving on', '>go|*ok|>go|*ok|>go|*ok', '*ok|>go|*ok|>go|*ok|>go', 1],
  ['a screen of repeats moving back', '>go|*ok|>go|*ok', '*ok|>go|*ok|>go|*ok', 0],
  ['a row above an old echo changing', '*a|b|>go|*c|d|e|f', '*a|B|>go|*c|d|e|f', 0],
  ['a wholly new screen', '*a|b', '*c|>go', 1],
])('%s', (_, before, after, count) => {
  expect(newEchoes(screen(before), screen(after), 'go')).toHaveLength(count);
});

test('a second equal notice is new, though a banner that was redrawn keeps the screens from lining up', () => {
  const before = screen('*old tip|a|b|c|>one|*blocked');
  const after = screen('*new tip|a|b|c|>one|*blocked|>two|*blocked');
  expect(newLines(before, after).map((line) => after.indexOf(line))).toEqual([0, 6, 7]);
});

const TEXT = 'first line of it\n\nsecond line of it\nthird line of it';

test.each([
  ['wrapped', '>first line|of it||second line of it|third li|ne of it|*ok', { whole: true }],
  ['cut short by the agent', '>first line of it|second li…|*ok', { whole: false }],
  ['scrolled to its tail', 'second line of it|third line of it|*ok', { whole: false }],
  ['that lost its start', '>second line of it|third line of it', undefined],
  ['that lost its end', '>first line of it|second line of it|*ok', undefined],
  [
    "with a person's words after it",
    '>first line of it|second line of it|third line of it|and mine',
    undefined,
  ],
  ['quoted in a reply', '*You said:|first line of it|second line of it|third line of it', undefined],
])('a message %s', (_, rows, echo) => {
  expect(findEchoes(screen(rows), TEXT)).toMatchObject(echo ? [echo] : []);
});

test('emoji that tmux shows only in part still match', () => {
  const sent = 'teams 👨‍👩‍👧‍👦, then 👍🏽 for 🇯🇵 now';
  expect(findEchoes(screen('>teams 👨‍👩‍👧‍, then 👍 for 🇯 now'), sent)).toHaveLength(1);
  expect(findEchoes(screen('>teams 👨‍👩‍👧‍, then 👎 for 🇯 now'), sent)).toHaveLength(0);
});

test('an echo may have one stale cell after an emoji, and no more', () => {
  expect(findEchoes(screen('>Careful ⚠️u done'), 'Careful ⚠️ done')).toHaveLength(1);
  expect(findEchoes(screen('>Careful ⚠️un done'), 'Careful ⚠️ done')).toEqual([]);
});
