import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { classify } from '../../src/agents/classify.ts';
import type { Frame } from '../../src/screen/frame.ts';
import { captured, drawn, LABELLED, RULE, reworded, withoutColours, withoutFacts } from './frames.ts';
import { missesOf } from './labelled.ts';

const inLightTheme = (frame: Frame): Frame => ({
  ...frame,
  ansi: frame.ansi.replace(
    /8;5;(23[1-9]|2[45]\d)m/g,
    (_, grey) => `8;5;${grey === '231' ? 16 : 487 - Number(grey)}m`,
  ),
});

const VARIANTS: Record<string, (frame: Frame) => Frame> = {
  'as captured': (frame) => frame,
  'with CRLF': (frame) => ({ ...frame, ansi: frame.ansi.replaceAll('\n', '\r\n') }),
  'in a light theme': inLightTheme,
  'without colours': withoutColours,
  'without a cursor or a title': withoutFacts,
  'with neither': (frame) => withoutFacts(withoutColours(frame)),
};

describe.each(Object.entries(VARIANTS))('%s', (variant, change) => {
  test('every frame reads as labelled', () => {
    const frames = LABELLED.filter(({ name, frame }) => {
      const changed = change(frame);
      // Only tmux knows of copy mode, and only colour gives away a suggestion in Grok's minimal layout.
      if (frame.pane.pane_in_mode && !changed.pane.pane_in_mode) return false;
      return changed.ansi.includes('\x1b') || !/minimal-(idle|busy)/.test(name);
    });
    const misses = frames.flatMap(({ name, frame, label }) =>
      missesOf(classify(change(frame)), label).map((miss) => `${name}: ${miss}`),
    );
    expect(frames.length, variant).toBeGreaterThan(150);
    expect(misses).toEqual([]);
  });
});

const QUOTES = [
  RULE,
  '❯ ',
  '❯ 1. Yes',
  '› Ask Codex to do anything',
  '> quoted',
  '✻ Thinking… (3s · esc to interrupt)',
  '• Working (3s • esc to interrupt)',
  '⠙ Responding… 2.0s [stop]',
  '⎿  Queued · ctrl+x ctrl+s to send now',
  '↳ queued',
  '#1 queued',
  'Do you want to proceed?',
  'enter to confirm · esc to cancel',
  'Jump to bottom (ctrl+end) ↓',
  "You've hit your usage limit",
  '╭────────╮',
  '│ ❯      │',
  '╰────────╯',
  '1 (●) Yes, proceed',
];
const someText = fc.oneof(fc.constantFrom(...QUOTES), fc.string({ maxLength: 30 }));

describe.each(['claude', 'codex', 'grok'])('%s', (kind) => {
  test('nothing that a reply says changes the state', () => {
    const indent = kind === 'grok' ? '     ' : '  ';
    const frame = withoutColours(captured(`${kind}/idle-decoy-reply`));
    fc.assert(
      fc.property(fc.array(someText, { minLength: 1, maxLength: 8 }), (lines) => {
        const quoting = reworded(frame, '❯ esc to interrupt', lines.join(`\n${indent}`));
        expect(classify(withoutFacts(quoting))).toMatchObject({ state: 'idle', draft: '', queued: false });
      }),
    );
  });

  test.each(QUOTES)('a draft that says %j is a draft', (words) => {
    const frame = reworded(captured(`${kind}/draft-wrapped-multiline`), 'second line', words);
    expect(classify(frame)).toMatchObject({ state: 'draft', draft: expect.stringContaining(words.trim()) });
  });

  test('a dialog cut off at any row is never idle', () => {
    const frame = withoutFacts(captured(`${kind}/permission-dialog`));
    const rows = frame.ansi.split('\n');
    const states = rows
      .flatMap((_, at) => [rows.slice(at), rows.slice(0, at)])
      .map((kept) => classify({ ...frame, ansi: kept.join('\n') }).state);
    expect(states).not.toContain('idle');
  });

  test('a screen that it does not know is unknown', () => {
    expect(classify(drawn(kind, ['Updating…', '$ ']))).toMatchObject({ kind, state: 'unknown', draft: null });
  });
});

test('a box is no agent without its process', () => {
  const frame = { ...captured('claude/idle-fresh'), argv: 'bash\nless claude' };
  expect(classify(frame)).toMatchObject({ kind: null, state: 'unknown', rule: 'no-agent' });
});

test('copy mode is scrolled, and the live screen is still read', () => {
  const frame = captured('claude/busy-queued');
  const inMode = classify({ ...frame, pane: { ...frame.pane, pane_in_mode: 1 } });
  expect(inMode).toEqual({ ...classify(frame), state: 'scrolled', rule: 'copy-mode', signs: [] });
});

test.each([
  ['claude/permission-dialog', 'Do you want to proceed?'],
  ['claude/permission-dialog-over-box', 'Do you want to proceed?'],
  ['claude/trust-dialog', 'Trust this folder?'],
  ['codex/permission-dialog-40x30', 'Would you like to run the following command?'],
  ['codex/trust-dialog', 'Trust this folder?'],
  ['grok/permission-dialog', 'Run the app command'],
])('%s asks %j', (name, question) => {
  expect(classify(captured(name)).question).toBe(question);
});

describe('around the box', () => {
  const claude = (above: string[], footer = ['  ? for shortcuts']) =>
    classify(drawn('claude', [...above, '', RULE, '❯ ', RULE, ...footer]));

  test('a busy hint that wraps still counts', () => {
    expect(claude([], ['  ⏵⏵ accept edits on · esc to', '  interrupt']).state).toBe('busy');
  });

  test('a custom status line and a background job leave it idle', () => {
    const footer = ['  main ❯ 12% ──────', '  $0.40', '  ⏸ manual mode on · 1 shell · ↓ to manage'];
    expect(claude(['✻ Baked for 9s · 1 shell still runn…'], footer).state).toBe('idle');
  });

  test('a usage limit blocks until the conversation goes on, and the echo above it stands', () => {
    const limited = ['❯ go on', "  ⎿  You've hit your limit · resets 3pm"];
    expect(claude(limited)).toMatchObject({ state: 'blocked', rule: 'usage-limit' });
    expect(claude(limited).history[0]).toEqual({ text: 'go on', opens: 'user' });
    expect(claude([...limited, '', '❯ again', '', '● Done.']).state).toBe('idle');
  });

  test('a compaction and a survey block', () => {
    expect(claude(['✻ Compacting conversation…'])).toMatchObject({ state: 'blocked', rule: 'compacting' });
    expect(
      claude(['● How is Claude doing this session?', '  1: Bad  2: Fine  3: Good  0: Dismiss']).state,
    ).toBe('blocked');
  });

  test("a thread's title is no sign", () => {
    const frame = reworded(
      captured('codex/idle-after-reply'),
      'hello there',
      'esc to interrupt, enter to confirm',
    );
    expect(classify(frame).state).toBe('idle');
  });
});
