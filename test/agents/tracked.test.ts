import { describe, expect, test } from 'vitest';
import { pageWithBox } from '../../src/agents/screen/page.ts';
import type { Frame, PaneFacts } from '../../src/system/ansi/frame.ts';
import { widthOf } from '../../src/system/ansi/width.ts';
import { groupBy } from '../../src/system/collections.ts';
import { stripControls } from '../../src/system/text.ts';
import { classify, profileIn } from '../rig/profiles.ts';
import { captured, FRAMES, rowsOf, withRows } from './frames.ts';

const TAKES_KEYS = ['idle', 'busy', 'draft', 'blocked'];
const RESET = '\x1b[0m';

/** The rows of each prompt. `|` is the cursor. */
const PROMPTS = [
  ['$ |'],
  ['build1% |'],
  ['root@3f2a:/app# |'],
  ['me@build1:~/shop$ |'],
  ['❯ |'],
  ['> |'],
  ['› |'],
  [' > |'],
  ['  → |'],
  ['➜  shop git:(main) ✗ |'],
  ['', 'shop on main', '❯ |'],
  ['', '> |'],
  ['', '› |'],
  ['─'.repeat(80), '❯ |'],
  ['╭─ ~/shop', '╰─ |'],
  ['~/shop |                    12:00'],
  ['\x1b[44m me \x1b[42m ~/shop \x1b[0m |'],
  ['', ' > \x1b[7mpasted text\x1b[0m|'],
  ['', ' > \x1b[7m|pasted text\x1b[0m'],
  ['', ' > \x1b[7m%\x1b[0m |'],
  ['$ git sta|'],
  ['  → git sta|'],
  ['Connection to build1 closed.', '|'],
];

const tracked = (frame: Frame, innerWindow: string | null = null): Frame => ({
  ...frame,
  argv: 'ssh build1',
  tracked: { kind: profileIn(frame)?.kind ?? '', innerWindow },
});

const withFacts = (frame: Frame, facts: Partial<PaneFacts>): Frame => ({
  ...frame,
  pane: { ...frame.pane, ...facts },
});

/** A row that starts with `❯` or `›` and lies below the box or has the cursor, or a cursor caught in mid-redraw. */
const LIKE_A_SHELL =
  /omp\/\w+-(ascii|nerd|unicode)-menu|omp\/(at-file-menu|slash-menu|busy-streaming$)|kimi\/busy-queued$|claude\/subagent-list-focused|codex\/shaded-review-instructions/;
/** Under a status line, an agent's own side panel cannot be told from a split. */
const LIKE_A_SPLIT = /side-chat|sidebar/;

const LIVE = [...FRAMES].filter(([, frame]) => TAKES_KEYS.includes(classify(frame).state));

/** The first few of each kind and state, since a frame with every prompt costs 40 readings. */
const SAMPLE = [
  ...groupBy(LIVE, ([name, frame]) => `${name.split('/')[0]} ${classify(frame).state}`).values(),
].flatMap((group) => group.slice(0, 2 * Number(process.env.EFFORT ?? 1)));

const namesWhere = (frames: [string, Frame][], isWrong: (frame: Frame) => unknown): string[] =>
  frames.filter(([, frame]) => isWrong(frame)).map(([name]) => name);

function withPromptBelow(frame: Frame, prompt: string[], cursor_flag: number): Frame {
  const all = rowsOf(frame);
  const kept = all.slice(0, all.findLastIndex((row) => stripControls(row).trim() !== '') + 1);
  const rows = [...kept, ...prompt.map((row) => RESET + row.replace('|', ''))];
  const cursor_x = widthOf(stripControls(prompt.at(-1) ?? '').split('|')[0] ?? '');
  return withFacts(withRows(frame, rows), { cursor_x, cursor_y: rows.length - 1, cursor_flag });
}

/** As bash leaves it: "Killed" where the cursor stood, and the prompt over the start of the next row. */
function killed(frame: Frame, prompt: string): Frame {
  const [x, y] = [frame.pane.cursor_x ?? 0, frame.pane.cursor_y ?? 0];
  const rows = rowsOf(frame).map(stripControls);
  const over = (row = '', at: number, text: string) =>
    row.padEnd(at).slice(0, at) + text + row.slice(at + text.length);
  rows.splice(y, 2, over(rows[y], x, 'Killed'), over(rows[y + 1], 0, prompt));
  return withFacts(withRows(frame, rows), { cursor_x: prompt.length, cursor_y: y + 1 });
}

function takesKeys(frame: Frame): boolean {
  const { state, dialog } = classify(frame);
  return state === 'blocked' ? dialog !== undefined : TAKES_KEYS.includes(state);
}

describe('behind a wrapper', () => {
  test('a live agent reads as it does anywhere', () => {
    const differs = (frame: Frame) => classify(tracked(frame)).state !== classify(frame).state;
    expect(namesWhere(LIVE, differs).filter((name) => !LIKE_A_SHELL.test(name))).toEqual([]);
  });

  test.each(PROMPTS.map((prompt) => [prompt]))('a box or dialog above %j takes no keys', (prompt) => {
    expect(namesWhere(SAMPLE, (frame) => takesKeys(withPromptBelow(tracked(frame), prompt, 1)))).toEqual([]);
  });

  test.each(PROMPTS.map((prompt) => [prompt]))('nor does a box above %j with a hidden cursor', (prompt) => {
    const isTypedInto = (frame: Frame) =>
      ['idle', 'busy'].includes(classify(withPromptBelow(tracked(frame), prompt, 0)).state);
    expect(namesWhere(SAMPLE, isTypedInto)).toEqual([]);
  });

  test('an empty PS1 is told by the cursor', () => {
    expect(namesWhere(SAMPLE, (frame) => takesKeys(withPromptBelow(tracked(frame), ['|'], 1)))).toEqual([]);
  });

  test('a prompt counts where the cursor is not known, or is still in the box', () => {
    const boxed = SAMPLE.filter(([, frame]) => pageWithBox(profileIn(frame), frame).box);
    const appended = (frame: Frame) => withRows(tracked(frame), [...rowsOf(frame), `${RESET}me@build1:~$`]);
    expect(namesWhere(boxed, (frame) => takesKeys(appended(frame)))).toEqual([]);
  });

  test.each(['$ ', '❯ ', '› ', '> ', ''])(
    'a killed agent with %j printed over it takes no keys',
    (prompt) => {
      const withCursor = SAMPLE.filter(([, { pane }]) => pane.cursor_y !== null);
      expect(namesWhere(withCursor, (frame) => takesKeys(killed(tracked(frame), prompt)))).toEqual([]);
    },
  );
});

describe('in a nested tmux', () => {
  const USUAL = '\x1b[0;30;42m[work] 0:bash- 1:claude*          "build1" 12:00 29-Dec-26';
  const bar = (frame: Frame) => `\x1b[0;37;45m${' work  1 claude'.padEnd((frame.pane.width ?? 80) - 5)}12:00`;

  function nested(frame: Frame, status: string, side: 'top' | 'bottom', window: string | null): Frame {
    const rows = side === 'top' ? [status + RESET, ...rowsOf(frame)] : [...rowsOf(frame), status];
    const { cursor_y: y, height } = frame.pane;
    return withFacts(withRows(tracked(frame, window), rows), {
      alternate_on: 1,
      height: height && height + 1,
      cursor_y: y !== null && side === 'top' ? y + 1 : y,
    });
  }

  test.each(['top', 'bottom'] as const)('a status line at the %s changes no reading', (side) => {
    const differs = (frame: Frame) =>
      [nested(frame, USUAL, side, 'work:1'), nested(frame, bar(frame), side, null)].some(
        (inner) => JSON.stringify(classify(inner)) !== JSON.stringify(classify(tracked(frame))),
      );
    const sized = SAMPLE.filter(([name, { pane }]) => pane.width !== null && !LIKE_A_SPLIT.test(name));
    expect(namesWhere(sized, differs)).toEqual([]);
  });

  test.each(['work:0', 'play:1'])('an agent in another window than %s is not the tracked one', (window) => {
    expect(classify(nested(captured('claude/idle-fresh'), USUAL, 'bottom', window))).toMatchObject({
      state: 'unknown',
      rule: 'other-inner-window',
      history: [],
    });
  });

  test('a status line does not pass for the footer of a prompt that looks like a box', () => {
    for (const status of [USUAL, '  work · ~/shop']) {
      const isTypedInto = (frame: Frame) =>
        PROMPTS.some((prompt) => {
          const left = withPromptBelow(tracked(frame), prompt, 1);
          return takesKeys(withFacts(withRows(left, [...rowsOf(left), status]), { alternate_on: 1 }));
        });
      const idle = SAMPLE.filter(([, frame]) => classify(frame).state === 'idle');
      expect(namesWhere(idle, isTypedInto)).toEqual([]);
    }
  });
});

test("a tracked Codex's dialog is still one when the highlight has moved", () => {
  const frame = captured('codex/dialog-highlight-moved');
  expect(classify(tracked(frame)).dialog?.control.selected).toBe(3);
});
