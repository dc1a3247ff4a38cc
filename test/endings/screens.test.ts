// Courses of a turn that no recording has, made of recorded frames.
import { expect, test } from 'vitest';
import { classifyAs } from '../../src/agents/classify.ts';
import { noteTurn } from '../../src/fleet/turn-notes.ts';
import { STALE_MS } from '../../src/turns/judge.ts';
import { STALL_AFTER_MS } from '../../src/turns/stall.ts';
import { captured, reworded, rowsOf, withRows } from '../agents/frames.ts';
import { profileOf } from '../rig/profiles.ts';
import { readFixture } from './fixture.ts';
import { screenFollower } from './replay.ts';

/** `show` leaves a frame standing in a tracked pane, and gives the turn as it then is. */
function follow(kind: string, prompt: string) {
  const [profile, see] = [profileOf(kind), screenFollower(kind, prompt, 0)];
  let at = 0;
  return function show(frame, forMs = 3000) {
    const look = { profile, frame, tracked: { kind }, reading: classifyAs(profile, frame) };
    const turns = Array.from({ length: forMs / 1000 }, (_, n) => see(look, at + (n + 1) * 1000));
    at += forMs;
    return { ...turns.at(-1), state: look.reading.state };
  };
}

function recorded(kind: string, ending: string) {
  const { prompt, moments } = readFixture(kind, ending);
  const frames = moments.slice(1).flatMap(({ frame }) => frame ?? []);
  return { frames, last: frames.at(-1), show: follow(kind, prompt) };
}

test("Claude's full context fails the turn, and leaves it idle for /compact", () => {
  const frame = captured('claude/ended-context');
  const { history } = classifyAs(profileOf('claude'), frame);
  const show = follow('claude', history.findLast(({ opens }) => opens === 'user').text);
  expect(show(frame)).toMatchObject({ outcome: 'failed', failure: 'context', state: 'idle' });
});

test("Claude's wrap-up near its limit is no answer", () => {
  const { last, show } = recorded('claude', 'plain');
  const notice = 'Approaching your 5-hour usage limit\n\n● Two steps are left.';
  const frame = reworded(last, 'All 12 tests pass.', notice);
  expect(show(frame)).toMatchObject({ outcome: 'failed', failure: 'usage-limit', state: 'idle' });
});

test('a shell that only the screen counts, as of a server, raises a stall', () => {
  const { frames, show } = recorded('claude', 'background-shell');
  const resting = frames.find((frame) => {
    const { state, background } = classifyAs(profileOf('claude'), frame);
    return state === 'idle' && background;
  });
  expect(show(resting, STALL_AFTER_MS - 60_000)).toMatchObject({ waitsFor: 'background', stall: undefined });
  expect(show(resting, 180_000)).toMatchObject({ outcome: 'working', stall: 'background' });
});

test("Codex's subagent casts no doubt once it has been waited for", () => {
  const { frames, last, show } = recorded('codex', 'background-agent');
  const spawned = frames.find(({ ansi }) => ansi.includes('Hooke') && ansi.includes('I will report.'));
  show(spawned);
  show(reworded(spawned, 'The tests are running.', 'Finished waiting'));
  expect(show(reworded(last, 'I will report.', 'Three do fail.'))).toMatchObject({ outcome: 'answered' });
});

/** Cline's reply has grown to this many rows, and has pushed its first, with the spinner, off the screen. */
function longReply(last, count: number) {
  const rows = rowsOf(last);
  const box = rows.findIndex((row) => row.includes('────'));
  const words = Array.from({ length: box }, (_, n) => `   Point ${count - box + n} of the review is sound.`);
  return withRows(last, [...words, ...rows.slice(box)]);
}

test('a long reply of Cline is working under its idle box, until its tokens are counted', () => {
  const { last, show } = recorded('cline', 'plain');
  show(longReply(last, 40), 1000);
  expect(show(longReply(last, 41), 30_000)).toMatchObject({ outcome: 'working', state: 'idle' });
  expect(show(reworded(longReply(last, 42), '(1,010)', '(2,020)'))).toMatchObject({ outcome: 'answered' });
});

test('a long reply of Cline that is never counted was interrupted', () => {
  const { last, show } = recorded('cline', 'plain');
  show(longReply(last, 40), 1000);
  expect(show(longReply(last, 41), STALE_MS + 5000)).toMatchObject({ outcome: 'interrupted' });
});

test('one look at a long reply of Cline that has just grown is not enough', () => {
  const [profile, frame] = [profileOf('cline'), longReply(recorded('cline', 'plain').last, 40)];
  const look = {
    key: 'a',
    profile,
    frame,
    tracked: {},
    pane: { activity: 100 },
    reading: classifyAs(profile, frame),
  };
  const note = (now: number, old?) =>
    noteTurn({ ...look, at: now }, old, { now, surveyedAt: now }, () => 'Go').notes;
  const first = note(101_000);
  expect(first).toMatchObject({ lastTurn: 'working' });
  expect(note(first.turnDueAt, { ...first, state: 'idle' })).toMatchObject({ lastTurn: 'answered' });
});

test("Claude's unseen wake-up leaves its work unknown, until it wakes and answers", () => {
  const { frames, last, show } = recorded('claude', 'wakeup');
  const woken = frames.findIndex(({ ansi }) => ansi.includes('resumed as scheduled'));
  expect(show(frames[woken - 1])).toMatchObject({
    outcome: 'unknown',
    detail: 'it says that it will come back',
  });
  expect(show(frames[woken])).toMatchObject({ outcome: 'working' });
  expect(show(last).answer.text).toMatch(/I will report.*3 tests fail/s);
});
