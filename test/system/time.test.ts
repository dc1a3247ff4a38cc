import { expect, test } from 'vitest';
import { parseDeadline, parseSince } from '../../src/system/time.ts';

const on = (day: number, hour: number, minute = 0) => new Date(2026, 5, day, hour, minute).getTime();
const now = on(10, 8);

test.each([
  ['06:00', on(10, 6), on(11, 6)],
  ['22:30', on(9, 22, 30), on(10, 22, 30)],
  ['8:00', now, on(11, 8)],
  ['2h', on(10, 6), on(10, 10)],
  ['3600', on(10, 7), undefined],
  ['999999999y', 0, undefined],
  ['24:00', undefined, undefined],
  ['last night', undefined, undefined],
])('%s, looking back and looking ahead from 08:00', (text, past, future) => {
  expect([parseSince(text, now), parseDeadline(text, now)]).toEqual([past, future]);
});
