import { describe, expect, test } from 'vitest';
import type { Frame } from '../../src/system/ansi/frame.ts';
import { classify } from '../rig/profiles.ts';
import { captured, echoesOf, LABELLED, reworded, rowsOf, withoutColours, withRows } from './frames.ts';

const textOf = (frame: Frame) =>
  classify(frame)
    .history.map((row) => row.text)
    .join('\n');

test.each([
  ['claude/idle-decoy-reply', ['hello there', 'show me the DECOY']],
  ['claude/busy-tool', ['a draft typed while busy', 'TOOLSLEEP please']],
  ['claude/idle-paragraphs-60x20', ['first paragraph\n\nsecond paragraph']],
  ['claude/v2.0-busy-queued', ['STREAM']],
  ['claude/permission-dialog-queued', ['SLOWSTART', 'PLAINOK hookq', 'TOOLPERM']],
  ['claude/permission-dialog-over-box', ['ASKFIRST please']],
  ['codex/idle-decoy-reply', ['hello there', 'show me the DECOY']],
  ['codex/idle-paragraphs-60x20', ['first paragraph\n\nsecond paragraph']],
  ['codex/busy-steered', ['SLOWSTART please', 'STREAM please', 'a draft typed while busy']],
  ['codex/permission-dialog', ['TOOLSLEEP please', 'TOOLPERM please']],
  ['grok/idle-decoy-reply', ['show me the DECOY']],
  ['grok/idle-paragraphs-60x20', ['first paragraph\n\nsecond paragraph']],
  ['grok/idle-shortened-echo', ['brief line 0\nbrief line 1\nbrief line 2 …']],
  ['grok/busy-queued', ['SLOWSTART please', 'STREAM please']],
  ['grok/minimal-busy', ['hello', 'STREAM']],
  ['grok/permission-dialog', ['TOOLPERM please']],
  ['gemini/idle-decoy-reply', ['abc', 'DODECOY show']],
  ['gemini/idle-no-color', ['hello there']],
  ['gemini/permission-dialog', ['also check the docs', 'DOTOOL now']],
  ['opencode/idle-decoy-reply', ['abc', 'DODECOY show']],
  ['opencode/idle-sidebar-160x45', ['hello there']],
  ['opencode/permission-dialog', ['also check the docs', 'DOTOOL now']],
  ['kilo/idle-sidebar-160x45', ['hello there']],
  ['kilo/busy-queued', ['hello there', 'HOLDOPEN please']],
  ['cline/busy-queued-60x20', ['HOLDOPEN please']],
  ['cline/idle-after-reply', ['hello there']],
  ['copilot/idle-decoy-reply', ['abc', 'DODECOY show']],
  ['copilot/busy-streaming-60x20', ['hello there', 'DOSLOW tell me']],
  ['copilot/shaded-idle-after-reply', ['hello there\nsecond line']],
  ['pi/shaded-idle-after-reply', ['hello there\nsecond line']],
  ['kimi/busy-queued', ['Say that you understand', 'HOLDOPEN the cart']],
  ['omp/busy-queued', ['Say that you understand', 'HOLDOPEN the cart']],
  ['omp/draft-collapsed-paste', ['Say that you understand']],
  ['qwen/idle-decoy-reply', ['abc', 'DODECOY show']],
  ['qwen/permission-dialog', ['also check the docs', 'DOTOOL now']],
])('the echoes in %s', (name, echoes) => {
  expect(echoesOf(classify(captured(name)))).toEqual(echoes);
});

test.each(['claude', 'codex', 'grok'])('a quoted prompt is no echo in %s, even without colours', (kind) => {
  const echoes = echoesOf(classify(withoutColours(captured(`${kind}/idle-decoy-reply`))));
  expect(echoes.at(-1)).toBe('show me the DECOY');
});

test('a reply that starts with the mark is no echo', () => {
  const frame = reworded(captured('grok/idle-after-reply'), 'Mock reply 412.', '❯ deploy it');
  expect(echoesOf(classify(frame))).toEqual(['hello there']);
  expect(echoesOf(classify(withoutColours(frame)))).toEqual(['hello there']);
});

test("pi's echo has no mark: it is shaded or, with no shades, starts a message", () => {
  const frame = captured('pi/idle-decoy-reply');
  expect(echoesOf(classify(frame))).toContain('DODECOY show');
  expect(echoesOf(classify(frame))).not.toContain('Trust project folder?');
  const shaded = reworded(frame, ' DODECOY show', '\x1b[48;5;237m DODECOY show\x1b[49m');
  expect(echoesOf(classify(shaded))).toEqual(['DODECOY show']);
});

test("a later paragraph of opencode's echo is no echo of its own", () => {
  const frame = reworded(
    withoutColours(captured('opencode/idle-after-reply')),
    'hello there',
    'stop\n  ┃\n  ┃  go on',
  );
  expect(echoesOf(classify(frame))).toEqual(['stop\n\ngo on']);
});

test("in Copilot's shaded layout, a message that waits says so on its own row", () => {
  const frame = captured('copilot/shaded-busy-queued');
  expect(classify(frame).queue).toEqual(['a steering message', 'a waiting message']);
  expect(textOf(frame)).not.toContain('message');
});

test('marks, clocks and scrollbars are cut, and blank rows kept', () => {
  expect(classify(captured('grok/idle-decoy-reply')).history.slice(2, 7)).toEqual([
    { text: 'show me the DECOY', opens: 'user' },
    { text: '', opens: null },
    { text: '', opens: null },
    { text: 'Here is what a terminal can show:', opens: 'other' },
    { text: '', opens: null },
  ]);
});

test.each([
  ['claude/busy-before-first-token', /Undulating|Tip:|ctrl\+y/],
  ['claude/idle-decoy-reply', /focus-events/],
  ['claude/slash-menu', /add-dir|autocompact/],
  ['codex/busy-queued', /875b|follow-up/],
  ['codex/busy-tool-queued', /Working|submitted after/],
  ['grok/draft-collapsed-paste', /long pasted message|Input cleared/],
  ['grok/busy-queued', /Responding|Dashboard|send now|█/],
  ['gemini/busy-queued', /Thinking|Queued|accept edits|▄▄▄▄/],
  ['opencode/idle-sidebar-160x45', /Mock title|tokens|LSP/],
  ['copilot/busy-streaming-60x20', /Sessions|10:56|┃|master/],
  ['kilo/idle-sidebar-160x45', /tokens|LSP/],
  ['cline/busy-queued-40x30', /Queued|steer|█/],
  ['pi/busy-queued', /Steering|Alt\+Up|Working/],
  ['qwen/busy-queued', /entertained|Ctrl\+Q|█/],
])('the history of %s has no %s', (name, furniture) => {
  expect(captured(name).ansi).toMatch(furniture);
  expect(textOf(captured(name))).not.toMatch(furniture);
});

test("an agent's own scrolled view has no history", () => {
  const scrolled = LABELLED.map(({ frame }) => classify(frame)).filter(
    ({ state, rule }) => state === 'scrolled' && rule !== 'copy-mode',
  );
  expect(scrolled.length).toBeGreaterThan(15);
  expect(scrolled.flatMap(({ history }) => history)).toEqual([]);
});

describe.each([
  ['with colours', (frame: Frame) => frame],
  ['without colours', withoutColours],
])('waiting messages %s', (_, change) => {
  test.each([
    ['claude/busy-queued', 'a draft typed while busy'],
    ['claude/classic-busy-queued', 'my draft'],
    ['claude/v2.0-busy-queued', 'PLAINOK queued note'],
    ['claude/permission-dialog-queued', 'PLAINOK hello'],
    ['codex/busy-queued', 'PLAINOK queued with tab'],
    ['grok/busy-queued', 'a draft typed while busy'],
    ...['gemini', 'opencode', 'kilo', 'cline', 'copilot', 'pi', 'qwen'].map((kind) => [
      `${kind}/busy-queued`,
      'also check the docs',
    ]),
  ])('%s', (name, text) => {
    expect(classify(change(captured(name))).queue).toEqual([text]);
    expect(textOf(change(captured(name)))).not.toContain(text);
  });

  test.each(LABELLED.filter(({ name }) => name.includes('queued-three')))('$name', ({ frame }) => {
    expect(classify(change(frame)).queue).toEqual([
      'queued one',
      expect.stringMatching(/^queued two is long enough[\w\s,]+$/),
      expect.stringMatching(/^brief line 0(\nbrief line \d)*$/),
    ]);
    expect(textOf(change(frame))).not.toMatch(/queued|brief line 0/);
  });
});

test.each(LABELLED.filter(({ name }) => /^(kimi|omp)\/.*queued-long/.test(name)))(
  'a queued brief is one entry, without marks for its line breaks: $name',
  ({ frame }) => {
    expect(classify(frame).queue.toSorted()).toEqual([
      'File your report by six',
      expect.stringMatching(/^Please go through every module[\w ,]+$/),
      expect.stringMatching(/^Step 1: check the module Step[\w :]*$/),
    ]);
  },
);

test("the name of a hook above Gemini's box is no part of the conversation", () => {
  const typing = reworded(captured('gemini/hook-refused'), '? for shortcuts', '');
  expect(textOf(typing)).not.toContain('Executing Hooks');
});

test("oh-my-pi's reply is no echo, wherever the top of the screen cuts the conversation", () => {
  const frame = captured('omp/idle-after-reply');
  const rows = rowsOf(frame);
  const echoes = rows.flatMap((_, top) => echoesOf(classify(withRows(frame, rows.slice(top)))));
  expect(new Set(echoes)).toEqual(new Set(['Say that you understand']));
});
