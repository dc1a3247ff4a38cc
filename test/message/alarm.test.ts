import { expect, test } from 'vitest';
import { alarmsDue } from '../../src/message/alarm.ts';
import { awaitsCourier, EXPIRY_MS } from '../../src/message/waiting.ts';
import { parseDeadline } from '../../src/time.ts';

const message = { progress: { status: 'inbox', copy: null }, createdAt: 0, options: {} };

const PATIENCE = { overdueMs: 900_000, blockedMs: 600_000 };

test('after 24 hours the courier gives up, with an alarm', () => {
  expect([awaitsCourier(message, EXPIRY_MS - 1), awaitsCourier(message, EXPIRY_MS)]).toEqual([true, false]);
  expect(alarmsDue(message, EXPIRY_MS, PATIENCE)).toEqual(['overdue', 'expired']);
  expect(alarmsDue(message, 899_999, PATIENCE)).toEqual([]);
  expect(alarmsDue({ ...message, progress: { status: 'unconfirmed' } }, 1, PATIENCE)).toEqual([
    'unconfirmed',
  ]);
});

test('a deadline is the next such time of day, or a duration with its unit', () => {
  const at = (day, hour) => new Date(2026, 0, day, hour).getTime();
  expect(['06:00', '23:00', '2h', '6', '25:00'].map((text) => parseDeadline(text, at(5, 22)))).toEqual([
    at(6, 6),
    at(5, 23),
    at(6, 0),
    undefined,
    undefined,
  ]);
});
