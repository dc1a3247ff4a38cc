import { describe, expect, test } from 'vitest';
import { classify } from '../rig/profiles.ts';
import { captured, drawn, FRAMES, RULE, reworded, withoutColours } from './frames.ts';

describe('a turn with no sign but its spinner', () => {
  const claude = (...above: string[]) =>
    classify(drawn('claude', [...above, '', RULE, '❯ ', RULE, '  -- INSERT -- ⏸ manual mode on']));

  test.each([
    [['❯ go on', '', '● Thinking…']],
    [['❯ go on', '', '● Read 3 files.', '', '● Sock-hopping…', '  ⎿  Tip: Try /statusline']],
    [['❯ go on', '', '● Reading the notes… (thinking)']],
  ])("is busy under Claude's reduced motion: %j", (rows) => {
    expect(claude(...rows).state).toBe('busy');
  });

  test('a reply that trails off has ended, once its duration is drawn', () => {
    expect(claude('❯ go on', '', '● Thinking…', '', '✻ Baked for 2s').state).toBe('idle');
  });

  test.each(['Working...', 'Working... (esc to interrupt)'])('is busy in an older pi: %s', (words) => {
    const frame = reworded(captured('pi/custom-editor-busy'), 'Working', words);
    expect(classify(frame).state).toBe('busy');
    expect(classify(withoutColours(frame)).state).toBe('busy');
  });
});

test.each([...FRAMES.keys()].filter((name) => /\/question/.test(name)))(
  "the model's question in %s is a dialog",
  (name) => {
    expect(classify(captured(name))).toMatchObject({ state: 'blocked', rule: 'dialog' });
  },
);

test.each([
  ['an emoji that tmux draws wider', 'long reply row 55', 'Careful ⚠️ done ✅ 👍🏽'],
  ['a scrollbar that has wrapped', '• long reply row 55', '\n┃\n'],
])("stale text above Copilot's folder is no scrolled view beside %s", (_, from, to) => {
  const frame = withoutColours(captured('copilot/scrolled-wheel'));
  const rows = reworded(frame, from, to).ansi.split('\n');
  const ansi = rows.slice(-frame.ansi.split('\n').length).join('\n');
  expect(classify(frame).state).toBe('scrolled');
  expect(classify({ ...frame, ansi }).state).toBe('idle');
});
