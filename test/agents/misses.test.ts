import { describe, expect, test } from 'vitest';
import { BUILT_IN } from '../../src/agents/built-in.ts';
import { builtInTexts } from '../../src/agents/built-in-files.ts';
import { classifyAs } from '../../src/agents/classify.ts';
import { compileProfile } from '../../src/agents/format/compile.ts';
import { warningsOf } from '../../src/agents/format/warnings.ts';
import { matchesOf } from '../../src/agents/matches.ts';
import { nearMisses } from '../../src/agents/misses.ts';
import { markerAdvice, markerFits } from '../../src/agents/pasted.ts';
import { withoutWhitespace } from '../../src/system/text.ts';
import { drawn } from './frames.ts';

const PLAIN = `
rules.busy = "esc to stop"
rules.dialog = "Allow this?"
boxes.main = { top = "────", prompt = "> ", never_below = "$ " }
`;
const TEXTS = new Map([...builtInTexts(), ['plain', PLAIN]]);
const extended = (changes: string) =>
  compileProfile('mytool', TEXTS, new Map([['mytool', `extends = "plain"\n${changes}`]]));

function missesIn(rows: string[], changes = '') {
  const [profile, frame] = [extended(changes), drawn('mytool', rows)];
  const reading = classifyAs(profile, frame);
  return nearMisses(profile, frame, reading, matchesOf(profile, frame, reading)).map(
    ({ key, detail }) => `${key}: ${detail}`,
  );
}

describe('the nearest miss', () => {
  test.each([
    [['Hello'], 'no row fits the bottom edge'],
    [['> hi', '────'], 'the bottom matches row 2; no row above it fits the top'],
    [['────', '› hi', '────'], 'the edges match; row 2 does not start with the prompt'],
    [['────', '> hi', '  and', '| more', '────'], 'the edges and the prompt match; row 4 fits no gutter'],
    [['────', '> hi', '────', '', '$ ls'], 'the edges and the prompt match; row 5 fits `never_below`'],
  ])('of a box in %j', (rows, words) => {
    expect(missesIn(rows)).toEqual([`boxes.main: ${words}`]);
  });

  test('is of the shape that got furthest', () => {
    const misses = missesIn(['────', '› hi', '────'], 'boxes.bare = { prompt = "› ", below = "model" }');
    expect(misses).toEqual(['boxes.bare: the prompt matches; row 3 does not fit `below`']);
  });

  test('of a rule names its row and its regions, or its `unless`', () => {
    const rows = ['Allow this?', '', '', '────', '>', '────', 'esc to stop · paused'];
    expect(missesIn(rows, 'rules.busy.unless = "paused"')).toEqual([
      'rules.busy: it matches row 7, but so does its `unless`',
      'rules.dialog: it matches row 1, outside its regions (above_box, footer, tail)',
    ]);
  });

  test('of a dialog says why it cannot be answered, and not that the box is missing', () => {
    expect(missesIn(['Allow this?', '❯ Yes', '  No'])).toEqual([
      expect.stringContaining('neither `pointer`'),
    ]);
  });

  test('is absent where all fits', () => {
    expect(missesIn(['────', '> see [1]', '────', 'esc to stop'])).toEqual([]);
  });
});

test.each([
  ['[Pasted text #2, 3 lines]', 'a\nb\nc', 'a\nb'],
  ["<it's 1,200 chars>", 'x'.repeat(1200), 'x'.repeat(900)],
  ['[paste #1 900 chars]', 'x'.repeat(900), 'x'.repeat(1900)],
  ['(paste: 2.0 KB)', 'x'.repeat(2048), 'x'.repeat(9000)],
  ['[Pasted #4]', 'any text', undefined],
])('the key that is offered for %s describes it', (shown, text, other) => {
  const rows = ['────', `> ${shown}`, '────'];
  expect(missesIn(rows)).toEqual([`input.markers: ${markerAdvice(shown)}`]);
  const key = markerAdvice(shown).split(' add ')[1];
  expect([missesIn(rows, key), warningsOf(extended(key))]).toEqual([[], []]);
  const fits = (each: string) => markerFits(withoutWhitespace(shown), each, extended(key).input);
  expect([fits(text), other !== undefined && fits(other)]).toEqual([true, false]);
});

describe('a warning', () => {
  test.each(BUILT_IN)('is never given of $kind', (profile) => {
    expect(warningsOf(profile)).toEqual([]);
  });

  const PERMISSION = `permission = '/(?<question>.*)\\n(?<subject>.*)/', pointer = ">"`;
  test.each([
    ['history.echo', 'history = { echo = "• ", other = "• " }'],
    ['history.echo', `history = { echo = '/^[>•] /', other = "• " }`],
    ['rules', 'rules.busy = false'],
    ['placeholder.words', "placeholder.words = '/(Ask)?/'"],
    ['boxes.bare.prompt', "boxes.bare.prompt = '/^>?/'"],
    ['dialog.allow', 'dialog = { pointer = ">", allow = "Yes" }'],
    ['dialog.deny', 'dialog = { pointer = ">", deny = "No" }'],
    ['dialog.allow', `dialog = { ${PERMISSION}, allow = '/^Yes/' }`],
    ['dialog.deny', `dialog = { ${PERMISSION}, allow = "OK", deny = "OK" }`],
    ['dialog.permission', 'dialog = { pointer = ">", permission = "Allow" }'],
    ['dialog.asks_why', 'dialog.asks_why = "Why?"'],
    ['dialog', 'dialog.pointer = ">"\nrules.dialog = false'],
    ['dialog', 'dialog.always = "Always"'],
    ['history.refused', 'history.refused = "Blocked"'],
    ['history.notices', 'history.notices.hook = "! "'],
    ['input.menu_commands', 'input.menu_commands = "/new"'],
    ['input.rewrites', 'input.rewrites = ":)"'],
    ['input.quirks', 'input.quirks = "echoes_marker"'],
    ['input.markers.unsized', 'input.markers.unsized = "[Pasted text]"'],
    ['input.markers.lines', String.raw`input.markers.lines = '/^\(\d+(?:lines)\)$/'`],
    ['screen.safe_queue', 'screen.safe_queue = "auto"'],
    ['resume.args', 'resume.args = "--continue"'],
    ['transcript.tool', 'transcript = { format = "pi", tool.when.type = "call" }'],
    ['boxes.main.indented_footer', 'boxes.main.indented_footer = true'],
    ['widgets.queue.trim', 'widgets.queue = { match = "Queued", trim = "edit" }'],
    ['endings.unknown.failure', 'endings.unknown = { match = "!", failure = "cut" }'],
    ['rules.busy.in', 'rules.busy.in = "tail"'],
    ['rules.busy.unless', 'rules.busy.unless = "esc to stop"'],
  ])('names %s in %s', (key, changes) => {
    expect(warningsOf(extended(changes)).map((warning) => warning.key)).toEqual([key]);
  });
});
