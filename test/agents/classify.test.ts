import { describe, expect, test } from 'vitest';
import { missesOf } from '../../src/agents/frame-file.ts';
import type { Frame } from '../../src/system/ansi/frame.ts';
import { classify, PROFILES } from '../rig/profiles.ts';
import {
  captured,
  drawn,
  LABELLED,
  SHOWN_BY_CURSOR,
  SHOWN_BY_STYLE,
  withCrlf,
  withoutColours,
  withoutFacts,
} from './frames.ts';

const inLightTheme = (frame: Frame): Frame => ({
  ...frame,
  ansi: frame.ansi.replace(
    /8;5;(23[1-9]|2[45]\d)m/g,
    (_, grey) => `8;5;${grey === '231' ? 16 : 487 - Number(grey)}m`,
  ),
});

const NEEDS_COLOUR = [
  SHOWN_BY_STYLE,
  // A suggestion that nothing else tells from a draft.
  /grok\/minimal-(idle|busy)|qwen\/idle-(after-long|decoy|ghost)/,
  // A muted prompt as the only busy sign.
  /claude\/vim-insert-busy/,
  // An echo alone above a dialog, where a waiting message would look the same.
  /claude\/plan-(approval|tall)/,
  // A waiting message, which only its grey bar tells from an echo.
  /opencode\/v2-busy-queued/,
  // A subagent's name, where the thread's title would look the same.
  /codex\/subagent-view/,
];

const VARIANTS: Record<string, (frame: Frame) => Frame> = {
  'as captured': (frame) => frame,
  'with CRLF': withCrlf,
  'in a light theme': inLightTheme,
  'without colours': withoutColours,
  'without a cursor or a title': withoutFacts,
  'with neither': (frame) => withoutFacts(withoutColours(frame)),
};

describe.each(Object.entries(VARIANTS))('%s', (variant, change) => {
  test('every frame reads as labelled', () => {
    const frames = LABELLED.filter(({ name, frame }) => {
      const changed = change(frame);
      // Only tmux knows of copy mode.
      if (frame.pane.pane_in_mode && !changed.pane.pane_in_mode) return false;
      if (SHOWN_BY_CURSOR.test(name) && changed.pane.cursor_y === null) return false;
      return changed.ansi.includes('\x1b') || !NEEDS_COLOUR.some((names) => names.test(name));
    });
    const misses = frames.flatMap(({ name, frame, label }) =>
      missesOf(classify(change(frame)), label).map((miss) => `${name}: ${miss}`),
    );
    expect(frames.length, variant).toBeGreaterThan(150);
    expect(misses).toEqual([]);
  });
});

test.each(PROFILES)('a screen that $kind does not draw is unknown', ({ kind, process }) => {
  const reading = classify(drawn(process.names[0] ?? '', ['Updating…', '$ ']));
  expect(reading).toMatchObject({ kind, state: 'unknown', draft: null });
});

test('a box is no agent without its process', () => {
  const frame = { ...captured('claude/idle-fresh'), argv: 'bash\nless claude' };
  expect(classify(frame)).toMatchObject({ kind: null, state: 'unknown', rule: 'no-agent' });
});

test.each([
  ['claude/busy-queued', { state: 'busy', rule: 'queue', question: null }],
  ['codex/idle-after-reply', { state: 'idle', rule: 'empty-box', question: null }],
  ['claude/permission-dialog', { state: 'blocked', rule: 'dialog', question: 'Do you want to proceed?' }],
])('copy mode over %s is scrolled, and the live screen is still read', (name, live) => {
  const frame = captured(name);
  const inMode = classify({ ...frame, pane: { ...frame.pane, pane_in_mode: 1 } });
  const hidden = { state: 'scrolled', rule: 'copy-mode', signs: [], dialog: undefined };
  expect(inMode).toEqual({ ...classify(frame), ...hidden, live });
});

test.each([
  ['claude/permission-dialog', 'Do you want to proceed?'],
  ['claude/permission-dialog-over-box', 'Do you want to proceed?'],
  ['claude/trust-dialog', 'Trust this folder?'],
  ['codex/permission-dialog-40x30', 'Would you like to run the following command?'],
  ['codex/trust-dialog', 'Trust this folder?'],
  ['grok/permission-dialog', 'Run the app command'],
  ['gemini/permission-dialog', 'Allow execution of [Shell]?'],
  ['opencode/permission-dialog', '△ Permission required'],
  ['copilot/permission-dialog', 'Do you want to run this command?'],
  ['copilot/question', 'Which database should the service use?'],
  ['cline/question', 'Which database should the service use?'],
  ['cline/question-after-refusals', 'How should Cline continue?'],
  ['pi/trust-dialog', 'Trust project folder?'],
  ['qwen/zh-permission-dialog', "允许执行：'python3'？"],
  ['qwen/permission-dialog', "Allow execution of: 'touch'?"],
])('%s asks %j', (name, question) => {
  expect(classify(captured(name)).question).toBe(question);
});
