import { expect, test } from 'vitest';
import { awaitsRecord } from '../../../src/message/evidence/transcript.ts';

const tall = {
  text: 'the start, the middle, the end',
  shown: 'the end',
  watch: { seenAt: 1000 },
  tracking: { baselines: [{ at: 900 }], transcripts: { file: 10 } },
};
const lostStart = { path: 'file', offset: 10, text: 'the middle, the end' };

test('an echo of a text seen only by its end yields to the transcript, unless that stays silent', () => {
  expect(awaitsRecord(tall, [], 1100)).toBe(true);
  expect(awaitsRecord(tall, [lostStart], 4000)).toBe(true);
  expect(awaitsRecord(tall, [], 4000)).toBe(false);
  expect(awaitsRecord({ ...tall, shown: tall.text }, [], 1100)).toBe(false);
});
