import { expect, test } from 'vitest';
import type { Frame } from '../../src/system/ansi/frame.ts';
import { classify, profileOf } from '../rig/profiles.ts';
import { captured, LABELLED, reworded, withoutColours } from './frames.ts';

/** The kinds of failure that show below the latest echo. */
function failuresIn(frame: Frame): string[] {
  const { kind, history } = classify(frame);
  const { failures = [] } = profileOf(kind)?.history ?? {};
  return history
    .slice(history.findLastIndex(({ opens }) => opens === 'user') + 1)
    .flatMap(({ opens, text }) => failures.filter(({ match }) => opens === 'other' && match.test(text)))
    .map((failure) => failure.kind);
}

const SHOWN = {
  'claude/hook-refused': 'refused',
  'claude/hook-stopped': 'refused',
  'claude/compaction-failed': 'failed',
  'codex/hook-refused': 'refused',
  'codex/hook-stopped': 'refused',
  'codex/compaction-failed': 'failed',
  'grok/hook-refused': 'refused',
  'grok/hook-refused-dialog': 'refused',
  'grok/compact-command-failed': 'failed',
  'gemini/hook-refused': 'refused',
  'gemini/context-overflow': 'failed',
  'qwen/zh-hook-refused': 'refused',
  'qwen/compaction-failed': 'failed',
  'opencode/compaction-failed': 'failed',
  'qwen/de-token-limit': 'failed',
  'copilot/hook-refused': 'refused',
  'copilot/compact-command-failed': 'failed',
  'copilot/draft-image': 'failed',
  'copilot/idle-sidebar': 'failed',
};

test.each(Object.entries(SHOWN))('%s shows a prompt that was %s', (name, kind) => {
  expect(failuresIn(captured(name))).toEqual([kind]);
  expect(failuresIn(withoutColours(captured(name)))).toEqual([kind]);
});

test('no other frame of those agents shows one: not a warning, nor a compaction that the turn outlived', () => {
  const others = LABELLED.filter(
    ({ name }) =>
      /^(claude|codex|grok|copilot|gemini|qwen|opencode)\//.test(name) &&
      !(name in SHOWN) &&
      !name.includes('api-error'),
  );
  expect(others.filter(({ frame }) => failuresIn(frame).length > 0).map(({ name }) => name)).toEqual([]);
});

test.each([
  ['claude/hook-warned', 'UserPromptSubmit operation blocked by hook:'],
  ['claude/hook-warned', 'It said:\n  ⎿  Prompt is too long · automatic compaction failed'],
  ['codex/hook-warned', 'Blocked by hook'],
  ['codex/hook-warned', '■ It failed'],
  ['grok/compaction-failed-turn-ran', '⚠ Prompt blocked by a hook'],
  ['grok/compaction-failed-turn-ran', 'Compaction failed - no room'],
  ['gemini/background-shell-hidden', 'Agent execution blocked: Not today'],
  ['gemini/background-shell-hidden', 'Done.\n\n⚠  Agent execution blocked: Run the tests first'],
  ['qwen/zh-background-shell', 'UserPromptSubmit operation blocked by hook:'],
  ['qwen/zh-background-shell', 'It said:\n    ✕ Session token limit exceeded'],
  ['copilot/hook-warned', '! Not during the freeze'],
  ['copilot/hook-warned', 'Compaction Failed: no room'],
])('in %s, a reply that says %j is no failure', (name, words) => {
  expect(failuresIn(reworded(captured(name), 'Understood.', words))).toEqual([]);
});
