import { expect, test } from 'vitest';
import { classifyAs } from '../../src/agents/classify.ts';
import { noteShell } from '../../src/turns/shells.ts';
import { checkUp, gistOf, STALL_AFTER_MS, stallIn } from '../../src/turns/stall.ts';
import { readFixture } from '../endings/fixture.ts';
import { profileOf } from '../rig/profiles.ts';

const MINUTE = 60_000;

/** The first minute with a stall, and its kind. Each checkup goes through JSON, as it does between two couriers. */
function firstStall(vitalsAt: (minute: number) => object, minutes = 60) {
  let last: ReturnType<typeof checkUp>;
  for (let minute = 0; minute <= minutes; minute++) {
    const still = { at: minute * MINUTE, records: 0, recordedAt: 0, screen: '', cpuMs: 0, suspect: 'model' };
    last = JSON.parse(
      JSON.stringify(checkUp(last, { ...still, ...vitalsAt(minute) } as never, STALL_AFTER_MS)),
    );
    if (stallIn(last, STALL_AFTER_MS)) return [minute, stallIn(last, STALL_AFTER_MS)];
  }
}

test.each([
  ['a stream that hangs', () => ({}), [15, 'model']],
  ['a tool that hangs', () => ({ suspect: 'tool' }), [15, 'tool']],
  ['a silent test run', (m) => ({ suspect: 'tool', cpuMs: m * 3000 }), undefined],
  ['a hang after a test run of 20 minutes', (m) => ({ cpuMs: Math.min(m, 20) * MINUTE }), [35, 'model']],
  ['a hang beside an idle MCP server', (m) => ({ cpuMs: m * 100 }), [15, 'model']],
  ['a record every ten minutes', (m) => ({ records: Math.floor(m / 10) }), undefined],
  ['a screen that changes', (m) => ({ screen: String(m) }), undefined],
  ['a dialog of half an hour, then a hang', (m) => (m < 30 ? { suspect: undefined } : {}), [45, 'model']],
  [
    'nine hours of sleep',
    (m) => ({ at: (m + (m > 5 ? 540 : 0)) * MINUTE, records: m < 12 ? 0 : m }),
    undefined,
  ],
  ['a clock that steps back', (m) => ({ at: (m - (m > 5 ? 60 : 0)) * MINUTE }), [16, 'model']],
  [
    'a busy shell that outlives its turn',
    (m) => ({ suspect: m < 10 ? 'tool' : 'background', cpuMs: m * MINUTE, screen: String(m) }),
    [25, 'background'],
  ],
])('%s', (_, vitalsAt, stall) => {
  expect(firstStall(vitalsAt)).toEqual(stall);
});

const gistsOf = (kind: string, frames: object[]) =>
  new Set(frames.map((frame: never) => gistOf({ frame, reading: classifyAs(profileOf(kind), frame) })));
const lastFrames = (kind: string) =>
  readFixture(kind, 'hang')
    .moments.flatMap(({ frame }) => frame ?? [])
    .slice(-2);

test.each(['copilot', 'gemini', 'opencode', 'pi', 'qwen'])(
  'the screen of %s shows no progress while its stream hangs',
  (kind) => {
    const frames = lastFrames(kind);
    expect(frames[0].ansi).not.toBe(frames[1].ansi);
    expect(gistsOf(kind, frames).size).toBe(1);
  },
);

test('a rising count of tokens is progress', () => {
  const [frame] = lastFrames('claude');
  const counting = ['1.2k', '1.3k'].map((count) => ({
    ...frame,
    ansi: `${frame.ansi}(9s · ↓ ${count} tokens)`,
  }));
  expect(gistsOf('claude', counting).size).toBe(2);
});

test.each([
  ['a server', () => ['listening', 0], 10],
  ['a server that first builds for 20 s', (s) => ['listening', Math.min(s, 20) * 1000], 30],
  ['a test run that listens', (s) => ['listening', s * 300], undefined],
  ['a test run that listens now and then', (s) => [s % 8 ? 'listening' : 'running', 0], undefined],
  ['a test run that waits', () => ['running', 0], undefined],
  ['a shell that has gone', (s) => [s < 20 ? 'running' : 'unseen', 0], 30],
  ['a shell that runs out of sight', () => ['unseen', 0], undefined],
])('when %s stops holding its work', (_, lookAt, expected) => {
  let note: ReturnType<typeof noteShell>;
  const seconds = Array.from({ length: 60 }, (_, index) => index * 2);
  const released = seconds.find((second) => {
    const [state, cpuMs] = lookAt(second);
    note = noteShell(note, { state, cpuMs } as never, second * 1000);
    return note.holdsNothing;
  });
  expect(released).toBe(expected);
});
