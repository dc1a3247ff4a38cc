import { expect, test } from 'vitest';
import { attributeEchoes } from '../../../src/delivery/evidence/attribute.ts';
import { startWatch } from '../../../src/delivery/paste.ts';
import { profileOf } from '../../rig/profiles.ts';

const rowsOf = (rows) =>
  rows.map((row) => ({
    text: row.replace(/^[>*]/, ''),
    opens: { '>': 'user', '*': 'other' }[row[0]] ?? null,
  }));
const BEFORE = { tick: 0, rows: rowsOf(['Welcome', '']) };

/** The ids that the rows settle, of messages that were last seen in the queue a moment ago. */
function settled(texts, rows, { watched = true, earlier = [], kind = 'pi' } = {}) {
  const candidates = texts.map((text, index) => ({
    id: `m${index}`,
    text,
    shown: text,
    location: 'nowhere',
    expected: true,
    awaited: { baselines: [BEFORE], size: '80x24', presses: 1, busyAtPress: true },
    watch: watched
      ? startWatch({ tick: 0, size: '80x24', reading: { history: BEFORE.rows } }, 'queue')
      : undefined,
  }));
  const reading = { state: 'busy', history: [...BEFORE.rows, ...rowsOf(rows)] };
  const otherTexts = (id) => [...earlier, ...texts.filter((_, index) => `m${index}` !== id)];
  return [
    ...attributeEchoes(candidates, {
      tick: 100,
      size: '80x24',
      reading,
      input: profileOf(kind).input,
      failures: [],
      otherTexts,
    }).keys(),
  ];
}

test('an echo rendered as Markdown counts, but only while watched', () => {
  const [text, rows] = [
    '# Plan\n\nShip **now**, see [the guide](http://x)',
    ['>Plan', '', 'Ship now, see the guide (http://x)'],
  ];
  expect(settled([text], rows)).toEqual(['m0']);
  expect(settled([text], rows, { watched: false })).toEqual([]);
  expect(settled([text], ['>Plan', '', 'Ship later, see the guide (http://x)'])).toEqual([]);
});

test('a head that fits two briefs from one template settles neither', () => {
  const briefs = ['parser', 'lexer'].map((part) => `Night brief for the team\nYours is the ${part}`);
  expect(settled(briefs, ['>Night brief for the team…'])).toEqual([]);
  expect(settled(briefs, ['>Night brief for the team', 'Yours is the lexer'])).toEqual(['m1']);
});

test('a queue that is taken as one message settles all of it', () => {
  expect(settled(['first job', 'second job'], ['>first job', 'second job'])).toEqual(['m0', 'm1']);
  expect(settled(['first job', 'second job'], ['>first job', '', 'second job'], { watched: false })).toEqual([
    'm0',
    'm1',
  ]);
});

test('a rendered echo may end in a row that has no words', () => {
  expect(settled(['# Run\n```\nmake\n```'], ['>Run', '```', 'make', '```'])).toEqual(['m0']);
});

test("the second part of a joined echo counts after our own first part, and not after a stranger's", () => {
  const rows = ['>first job', '', 'second job'];
  expect(settled(['second job'], rows, { earlier: ['first job'] })).toEqual(['m0']);
  expect(settled(['second job'], rows)).toEqual([]);
});

test('a message that a cut turn left in opencode is not green until it is answered', () => {
  expect(settled(['check the build'], ['>check the build'], { kind: 'opencode' })).toEqual([]);
  expect(settled(['check the build'], ['>check the build', '*On it.'], { kind: 'opencode' })).toEqual(['m0']);
});
