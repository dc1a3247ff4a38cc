import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Turns } from '../../../src/fleet/turns/turns.ts';
import { Waker } from '../../../src/fleet/turns/waker.ts';
import { pause } from '../../../src/system/time.ts';
import { builtIn } from '../../rig/profiles.ts';

/** Only a wake ends it. */
const allNight = (woken: AbortSignal) => pause(8 * 3_600_000, woken);

function transcript() {
  const folder = mkdtempSync(join(tmpdir(), 'waker-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'session.jsonl');
  const add = (type: string, message: object) =>
    appendFileSync(path, `${JSON.stringify({ type, message, timestamp: new Date() })}\n`);
  add('user', { content: 'go' });
  return { path, add };
}

function followed() {
  const { path, add } = transcript();
  const turns = new Turns(builtIn);
  const times = { typedAt: Date.now(), takenAt: Date.now() };
  const prompt = {
    id: 'm',
    kind: 'claude',
    text: 'go',
    ...times,
    readCode: null,
    record: { path, offset: 0 },
  };
  const look = () => turns.follow({ ...prompt, laterTexts: () => [] }, undefined, true);
  expect(look()).toBeUndefined();
  const answer = () =>
    add('assistant', { content: [{ type: 'text', text: 'Done.' }], stop_reason: 'end_turn' });
  return { turns, look, answer };
}

test('a recorded end cuts a rest short, and the next look has the whole answer', async () => {
  const { turns, look, answer } = followed();
  const rest = turns.resting(allNight);
  expect(turns.needsLook('m')).toBe(false);
  answer();
  await rest;
  expect(turns.needsLook('m')).toBe(true);
  expect(look()).toMatchObject({ outcome: 'answered', answer: { text: 'Done.' } });
});

test('so does one that came between the look and the rest, and it does so again while the turn stays open', async () => {
  const { turns, answer } = followed();
  answer();
  for (let rests = 0; rests < 3; rests++) await turns.resting(allNight);
  expect(turns.needsLook('m')).toBe(true);
});

test.each([
  ['no end', undefined],
  ['an old end', performance.now() - 60_000],
])('a write to a transcript with %s wakes nobody', async (_, end) => {
  const { path, add } = transcript();
  let reads = 0;
  function readEnd() {
    reads += 1;
    return end;
  }
  await new Waker().during([{ path, readEnd }], async (woken) => {
    add('assistant', { content: [{ type: 'tool_use' }] });
    await expect.poll(() => reads).toBeGreaterThan(1);
    expect(woken.aborted).toBe(false);
  });
});

test('a file that cannot be watched leaves the rest to its other ends', async () => {
  const stop = new AbortController();
  const gone = { path: `${transcript().path}.gone`, readEnd: () => undefined };
  async function rest(woken: AbortSignal) {
    expect(woken.aborted).toBe(false);
    stop.abort();
    expect(woken.aborted).toBe(true);
  }
  await new Waker().during([gone], rest, stop.signal);
});
