import { describe, expect, test } from 'vitest';
import { classify } from '../rig/profiles.ts';
import { captured, drawn, echoesOf, RULE, reworded, withoutColours, withoutFacts } from './frames.ts';

const claude = (above: string[], footer = ['  ? for shortcuts'], box = [RULE, '❯ ', RULE]) =>
  classify(drawn('claude', [...above, '', ...box, ...footer]));
const changed = (name: string, from: string, to: string) =>
  classify(reworded(withoutColours(captured(name)), from, to));

describe('the box', () => {
  test('a no-break space after the prompt leaves it empty', () => {
    expect(claude([], [], [RULE, '❯\u00a0', RULE])).toMatchObject({ state: 'idle', draft: '' });
  });

  test.each(['claude/idle-ghost-suggestion', 'qwen/idle-ghost-suggestion'])(
    'a suggestion is no draft: %s',
    (name) => {
      expect(classify(withoutFacts(captured(name)))).toMatchObject({ state: 'idle', draft: '' });
    },
  );

  test('typed text in the colour of a theme is a draft, wherever the cursor is', () => {
    const frame = reworded(
      captured('qwen/idle-ghost-suggestion'),
      '38;5;103m\x1b[49mock',
      '38;5;183m\x1b[49mock',
    );
    expect(classify(frame)).toMatchObject({ state: 'draft', draft: 'Mock reply 602.' });
  });

  test('Japanese that wraps mid-word over 40 rows is one draft', () => {
    const rows = Array<string>(40).fill('  スト日本語のテ');
    const { state, draft } = claude([], [], [RULE, '❯ 日本語のテ', ...rows, '  スト', RULE]);
    expect([state, draft?.replaceAll('\n', '')]).toEqual(['draft', '日本語のテスト'.repeat(41)]);
  });

  test('a title in its border is no obstacle', () => {
    expect(claude([], [], [`${RULE} fix the parser ──`, '❯ ', RULE]).state).toBe('idle');
  });

  test("a rule in pi's draft is no edge", () => {
    const { state, draft } = changed('pi/draft-one-line', 'failing test', `failing test\n${RULE}\n`);
    expect([state, draft]).toEqual(['draft', `please fix the failing test\n${RULE}`]);
  });

  test("wide text beside opencode's sidebar keeps its end and gains nothing", () => {
    const wide = '語'.repeat(55);
    const frame = withoutColours(captured('opencode/draft-sidebar-160x45'));
    const typed = reworded(frame, 'wide draft'.padEnd(125), `${wide}     Todo list`);
    expect(classify(typed).draft).toBe(wide);
  });
});

describe('modes', () => {
  test.each(['gemini', 'opencode', 'copilot', 'qwen'])(
    'an empty box in shell mode takes no send: %s',
    (kind) => {
      expect(classify(captured(`${kind}/shell-mode-empty`))).toMatchObject({
        state: 'blocked',
        rule: 'shell-mode',
      });
    },
  );

  test('vim normal mode stops a send to Qwen alone', () => {
    const normal = (kind: string) =>
      changed(`${kind}/idle-after-reply`, 'Type your message or @path/to/file', "Press 'i' for INSERT mode.");
    expect(normal('qwen')).toMatchObject({
      state: 'blocked',
      rule: 'vim-normal-mode',
      question: expect.stringContaining('vim normal mode'),
    });
    expect(normal('gemini')).toMatchObject({ state: 'idle', draft: '' });
    expect(classify(captured('claude/vim-normal-idle')).state).toBe('idle');
  });
});

describe('the footer', () => {
  test('a busy hint that wraps still counts', () => {
    expect(claude([], ['  ⏵⏵ accept edits on · esc to', '  interrupt']).state).toBe('busy');
  });

  test("a dialog's hints count when they wrap, and hints that are not known give unknown", () => {
    const dialog = (...hints: string[]) => classify(drawn('claude', [RULE, ' Pick one', '', ...hints])).state;
    expect(dialog(' tab to amend · esc to', ' cancel')).toBe('blocked');
    expect(dialog(' press any key')).toBe('unknown');
  });

  test.each(['claude/busy-with-draft', 'claude/vim-insert-busy'])(
    'a muted prompt is busy with no hint: %s',
    (name) => {
      expect(classify(captured(name))).toMatchObject({ state: 'busy', rule: 'muted-prompt' });
    },
  );

  test('a status line may have any height and any words', () => {
    const footer = [
      '  main ❯ 12% ──────',
      '  ❯ 1. esc to cancel',
      '  esc to interrupt',
      '  ⏸ manual mode on',
    ];
    expect(claude([], footer).state).toBe('idle');
  });

  test('a background job leaves it idle', () => {
    const footer = ['  ⏸ manual mode on · 1 shell · ↓ to manage'];
    expect(claude(['✻ Baked for 9s · 1 shell still runn…'], footer).state).toBe('idle');
  });

  test("a thread's title is no sign", () => {
    expect(changed('codex/idle-after-reply', 'hello there', 'esc to interrupt, enter to confirm').state).toBe(
      'idle',
    );
  });
});

test.each([
  'claude/wheel-box-live',
  'codex/wheel-box-live',
  'grok/wheel-box-live',
  'gemini/scrolled-pageup-altbuffer',
  'opencode/scrolled-wheel',
  'copilot/scrolled-wheel',
  'pi/scrolled-wheel',
  'qwen/scrolled-wheel',
])('a view that the agent scrolled is scrolled, though tmux shows no mode: %s', (name) => {
  expect(captured(name).pane.pane_in_mode).toBe(0);
  expect(classify(captured(name)).state).toBe('scrolled');
});

describe('a usage limit', () => {
  const limited = ['❯ go on', "  ⎿  You've hit your limit · resets 3pm"];

  test('blocks until the conversation goes on, and the echo above it stands', () => {
    expect(claude(limited)).toMatchObject({ state: 'blocked', rule: 'usage-limit' });
    expect(echoesOf(claude(limited))).toEqual(['go on']);
    expect(claude([...limited, '', '❯ again', '', '● Done.']).state).toBe('idle');
  });

  test('is seen above a list of tasks', () => {
    expect(claude([...limited, '', '  0/1 tasks done', '  ◻ Read the notes']).rule).toBe('usage-limit');
  });

  test.each([
    ['qwen/api-error', '400 mock says bad request', 'Free tier quota exceeded'],
    ['copilot/api-error', '400 mock says bad request', '402 You have no quota'],
    ['pi/api-error', '400: {', 'You have hit your ChatGPT usage limit {'],
  ])('blocks, unlike the other error in %s', (name, error, limit) => {
    expect(classify(captured(name)).state).toBe('idle');
    expect(changed(name, error, limit)).toMatchObject({ state: 'blocked', rule: 'usage-limit' });
  });
});

test.each([
  ['claude/busy-before-first-token', 'Undulating', 'Compacting conversation'],
  ['codex/busy-before-first-token', 'Working', 'Compacting context'],
  ['grok/busy-streaming', 'Responding', 'Compacting'],
  ['gemini/busy-streaming', 'Thinking...', 'Compressing chat history'],
  ['opencode/busy-before-first-token', '▣  Build · mock-model  ', '▣  Compaction · mock-model'],
  ['copilot/busy-streaming', 'Working', 'Compacting conversation history'],
  ['pi/busy-streaming', 'Working ───────────', 'Auto-compacting... '],
  ['qwen/busy-streaming', 'Are you not entertained?', 'Compressing chat history'],
])('a compaction blocks, unlike the turn in %s', (name, working, compacting) => {
  expect(changed(name, working, compacting)).toMatchObject({ state: 'blocked', rule: 'compacting' });
});

test('a survey blocks', () => {
  expect(
    claude(['● How is Claude doing this session?', '  1: Bad  2: Fine  3: Good  0: Dismiss']).state,
  ).toBe('blocked');
});

test.each([
  ['gemini/shell-running', true],
  ['gemini/altbuffer-shell-running-40x14', true],
  ['gemini/background-shell-unfocused', true],
  ['gemini/minimal-shell-running', true],
  ['gemini/background-shell-hidden', false],
  ['gemini/busy-streaming', false],
  ['qwen/zh-shell-running', false],
])('in %s, that the queue key would do something else is %s', (name, expected) => {
  expect(classify(captured(name)).cannotQueue === true).toBe(expected);
});

test("Gemini's queue key is unsafe from the moment that it lists a command", () => {
  expect(changed('gemini/shell-running', '⊶  Shell', 'o  Shell')).toMatchObject({
    state: 'busy',
    cannotQueue: true,
  });
});

test("Gemini's minimal box is found by a cursor on its empty last line, and an echo is no box", () => {
  const minimal = (lastRow: string) =>
    classify(drawn('gemini', [' ● YOLO', '', ' * Run the tests', lastRow]));
  expect(minimal('   \x1b[7m \x1b[0m')).toMatchObject({ state: 'draft', draft: 'Run the tests' });
  expect(minimal('')).toMatchObject({ state: 'unknown' });
});
