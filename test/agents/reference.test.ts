import { readFileSync } from 'node:fs';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { classifyAs } from '../../src/agents/classify.ts';
import { holds } from '../../src/agents/learning/box.ts';
import { findsEcho } from '../../src/agents/learning/conversation.ts';
import { profileFrom } from '../../src/agents/learning/patterns.ts';

test("the guide's profile reads the real Grok", () => {
  const [, text] = /```toml\n(.*?)```/s.exec(readFileSync('docs/adding-an-agent.md', 'utf8'));
  const profile = profileFrom(parse(text));
  const { empty, pastes, turns } = JSON.parse(
    readFileSync('test/agents/recordings/grok-1.0.41.json', 'utf8'),
  );
  const statesOf = (frames) => frames.map((frame) => classifyAs(profile, frame).state);
  expect(new Set(statesOf(empty))).toEqual(new Set(['idle']));
  expect(statesOf(turns[0].frames)).toContain('busy');
  expect([...pastes, ...turns].filter((paste) => !holds(profile, paste))).toEqual([]);
  expect(findsEcho(profile, turns[0])).toBe(true);
});
