import { expect, test } from 'vitest';
import { classifyAs } from '../../../src/agents/classify.ts';
import { Examination, type Stored } from '../../../src/fleet/turns/checkups.ts';
import { STALL_AFTER_MS, showsTool } from '../../../src/turns/stall.ts';
import { WORKING } from '../../../src/turns/turn.ts';
import { readFixture } from '../../endings/fixture.ts';
import { profileOf } from '../../rig/profiles.ts';

const KINDS = 'claude cline codex copilot gemini grok kilo kimi omp opencode pi qwen'.split(' ');

/** The last frame before a person stepped in. */
function frameOf(kind: string, ending: string) {
  const { moments, events } = readFixture(kind, ending);
  const until = events.find(({ event }) => event.startsWith('pressed'))?.at ?? Infinity;
  return moments.findLast(({ at, frame }) => frame && at < until).frame;
}

/** What 20 minutes of one frame come to in a tracked pane. */
function stallAfter(kind: string, ending: string) {
  const [profile, frame] = [profileOf(kind), frameOf(kind, ending)];
  const seen = { profile, frame, reading: classifyAs(profile, frame), tracked: {} };
  let stored: Stored | undefined;
  for (let minute = 1; minute <= 20; minute++) {
    const agent = { ...seen, at: minute * 60_000 };
    const look = { prompt: { takenAt: 0 }, stored, agent, stallAfterMs: STALL_AFTER_MS };
    const { bookmark, ...turn } = new Examination(look as never).withProgress(WORKING);
    stored = { turn: { ...turn, since: 0 }, bookmark };
  }
  return stored.turn.stall;
}

test.each(KINDS)('in a tracked %s, a model that hangs has stalled, and a silent tool has not', (kind) => {
  expect([stallAfter(kind, 'hang'), stallAfter(kind, 'interrupt-tool')]).toEqual(['model', undefined]);
});

test.each(KINDS)('a tool that %s has finished does not pass for a running one', (kind) => {
  const frame = frameOf(kind, 'tool-empty-then-answer');
  expect(showsTool({ profile: profileOf(kind), frame } as never)).toBe(false);
});
