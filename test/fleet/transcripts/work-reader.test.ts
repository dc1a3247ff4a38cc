import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WorkReader } from '../../../src/fleet/transcripts/work-reader.ts';
import { Turns } from '../../../src/fleet/turns/turns.ts';
import { builtIn, profileOf } from '../../rig/profiles.ts';

const format = profileOf('claude').transcript;
const user = (content: unknown, more = {}) => ({ type: 'user', message: { content }, ...more });
const says = (text: string, stop_reason = 'end_turn') => ({
  type: 'assistant',
  message: { content: [{ type: 'text', text }], stop_reason },
});
const call = { type: 'assistant', message: { content: [{ type: 'tool_use' }] } };
const result = (toolUseResult = {}) =>
  user([{ type: 'tool_result', content: 'x'.repeat(30_000) }], { toolUseResult });
const steps = Array.from({ length: 20 }, () => [says('Next.', 'tool_use'), call, result()]).flat();
const lines = (records: object[]) =>
  records.map((each) => `${JSON.stringify({ timestamp: new Date(5000), ...each })}\n`).join('');

function transcript(...records: object[]) {
  const root = mkdtempSync(join(tmpdir(), 'reader-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const folder of ['shop', 'shop-worktree']) mkdirSync(join(root, folder));
  const path = join(root, 'shop/one.jsonl');
  writeFileSync(path, lines(records));
  const reader = new WorkReader(format, { path, offset: 0 });
  reader.readOn();
  return { root, path, reader };
}

test('a new reader skips the routine of a long turn, and still knows its words and tasks', () => {
  const { path, reader } = transcript(
    ...[user('go'), ...steps, call, result({ backgroundTaskId: 'b1' }), ...steps],
    ...[says('Half done.'), ...steps, says('All done.')],
  );
  const bytes = readFileSync(path);
  // Any of these lines would close the work.
  for (const { from, to } of reader.skips) bytes.fill(lines([user('another')]), from, to - 1);
  writeFileSync(path, bytes);
  const next = new WorkReader(format, reader.place, reader.skips);
  next.readOn();

  expect(reader.skips.reduce((sum, { from, to }) => sum + to - from, 0)).toBeGreaterThan(bytes.length * 0.8);
  expect(next.work).toMatchObject({ words: 'Half done.\n\nAll done.', tasks: [{ task: 'b1' }] });
});

test('a transcript is followed into another folder', () => {
  const { root, path, reader } = transcript(user('go'), call);
  renameSync(path, join(root, 'shop-worktree/one.jsonl'));
  appendFileSync(join(root, 'shop-worktree/one.jsonl'), lines([result(), says('Done.')]));
  reader.readOn();
  expect(reader.work).toMatchObject({ words: 'Done.', end: { kind: 'answered' } });
});

test.each([
  ['its plan', user('Implement it. See one.jsonl', { planContent: 'Plan' }), 'Done.'],
  ["another session's plan", user('Implement it. See other.jsonl', { planContent: 'Plan' }), ''],
  ['a prompt that only names it', user('Read one.jsonl'), ''],
])('a new transcript that begins with %s', (_, first, words) => {
  const { root, reader } = transcript(user('go'), call);
  writeFileSync(join(root, 'shop-worktree/two.jsonl'), lines([{ type: 'mode' }, first, says('Done.')]));
  reader.findSequel();
  expect(reader.work.words).toBe(words);
});

test('a turn is found again in a transcript that was written anew', () => {
  const earlier = [user('first'), says('A long answer, which a rewrite cuts short.')];
  const { path } = transcript(...earlier, user('go'), call);
  const record = { path, offset: lines(earlier).length };
  const prompt = {
    id: 'm',
    kind: 'claude',
    text: 'go',
    typedAt: 4000,
    takenAt: 5000,
    readCode: null,
    record,
  };
  const watching = new Turns(builtIn);
  watching.follow(prompt, undefined, true);
  writeFileSync(path, lines([user('first'), user('go'), says('Done.')]));
  for (const turns of [watching, new Turns(builtIn)])
    expect(turns.follow(prompt, undefined, true)).toMatchObject({ answer: { text: 'Done.' } });
});
