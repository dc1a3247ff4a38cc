import { expect, test } from 'vitest';
import { classify } from '../rig/profiles.ts';
import { captured, echoesOf, reworded } from './frames.ts';

test.each(['codex', 'grok', 'copilot'])('an empty box without the cursor takes no send in %s', (kind) => {
  const frame = captured(`${kind}/idle-after-reply`);
  for (const elsewhere of [{ cursor_flag: 0 }, { cursor_y: 0 }]) {
    expect(classify({ ...frame, pane: { ...frame.pane, ...elsewhere } }).state).toBe('blocked');
  }
});

test("a side chat's echo is no part of the conversation beside it", () => {
  const frame = captured('codex/idle-beside-side-chat-140x30');
  expect(frame.ansi).toContain('side question');
  expect(echoesOf(classify(frame)).join()).not.toContain('side question');
  expect(echoesOf(classify(frame))).toContain('HOLDOPEN now');
});

test("a thread whose title is one word is not taken for a subagent's", () => {
  expect(classify(reworded(captured('codex/hook-warned'), 'hello there', 'Nash')).state).toBe('idle');
});

test('on a shifted screen, text after the cursor is still a draft', () => {
  const frame = captured('copilot/shifted-draft');
  const atStart = { ...frame, pane: { ...frame.pane, cursor_x: 2 } };
  expect(classify(atStart)).toMatchObject({ state: 'draft', draft: 'A plain line' });
});

test("the rows of Claude's diff panel are no part of the conversation", () => {
  const reading = classify(captured('claude/idle-diff-panel-170x30'));
  expect(echoesOf(reading)).toEqual(['hello there', '/diff']);
});

test("Grok's modal outranks a running turn", () => {
  const frame = reworded(captured('grok/modal-feedback'), 'shortcuts', 'shortcuts  │  Ctrl+c:cancel');
  expect(classify(frame).state).toBe('blocked');
});

test("Cursor's spinner counts with a blank row and a tip below it", () => {
  const frame = reworded(
    captured('cursor/busy-streaming'),
    'Working',
    'Working\n\n  Tip: press / for commands',
  );
  expect(classify(frame).state).toBe('busy');
});
