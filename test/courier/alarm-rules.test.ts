import { expect, test } from 'vitest';
import { alarmFor, alarmsDue, isNews } from '../../src/courier/alarm-rules.ts';
import { awaitsCourier, EXPIRY_MS } from '../../src/delivery/waiting.ts';
import { parseDeadline } from '../../src/system/time.ts';

const message = { progress: { status: 'inbox', paste: null }, createdAt: 0, options: {} };

const PATIENCE = { overdueMs: 900_000, blockedMs: 600_000 };

test('after 24 hours the courier gives up, with an alarm', () => {
  expect([awaitsCourier(message, EXPIRY_MS - 1), awaitsCourier(message, EXPIRY_MS)]).toEqual([true, false]);
  expect(alarmsDue(message, EXPIRY_MS, PATIENCE)).toEqual(['overdue', 'expired']);
  expect(alarmsDue(message, 899_999, PATIENCE)).toEqual([]);
  expect(alarmsDue({ ...message, progress: { status: 'unconfirmed' } }, 1, PATIENCE)).toEqual([
    'unconfirmed',
  ]);
});

test("recovery's own compact command wakes nobody for being unconfirmed, unless it stays so", () => {
  const compact = { ...message, progress: { status: 'unconfirmed' }, options: { purpose: 'compact' } };
  expect([1, 900_000].map((now) => alarmsDue(compact, now, PATIENCE))).toEqual([[], ['overdue']]);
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

test.each([
  ['working', 0, 99, []],
  ['working', 0, 100, ['due']],
  ['blocked', 0, 599_999, ['due']],
  ['blocked', 0, 600_000, ['blocked', 'due']],
  ['answered', 100, 200, []],
  ['answered', 101, 200, ['due']],
  ['failed', 0, 200, ['failed']],
  ['interrupted', 0, 99, []],
  ['interrupted', 0, 100, ['due']],
  ['unknown', 0, 100, ['due']],
])('a turn due at 100, %s since %i, has at %i the alarms %j', (outcome, outcomeAt, now, causes) => {
  const delivered = { progress: { status: 'delivered', outcome, outcomeAt }, options: { due: 100 } };
  expect(alarmsDue(delivered, now, PATIENCE)).toEqual(causes);
});

test('undelivered mail misses its due time, and cancelled mail or an old delivery raises nothing', () => {
  const alarmsOf = (progress, options) => alarmsDue({ ...message, progress, options }, EXPIRY_MS, PATIENCE);
  expect(alarmsOf({ status: 'inbox', reason: 'after' }, { due: 100 })).toEqual(['due']);
  expect(alarmsOf({ status: 'inbox', reason: 'held' }, {})).toEqual(['held']);
  expect(alarmsOf({ status: 'cancelled' }, { due: 100 })).toEqual([]);
  expect(alarmsOf({ status: 'delivered', outcome: 'unknown', outcomeAt: 0 }, { deadline: 1 })).toEqual([]);
});

test.each([
  [{ outcome: 'interrupted' }, { recover: true }, ['unfinished']],
  [{ outcome: 'unknown' }, { recover: true }, ['unfinished']],
  [{ outcome: 'unknown' }, {}, []],
  [{ outcome: 'working', stall: 'model' }, {}, ['stalled']],
  [{ outcome: 'working', stall: 'model', waitsFor: 'recovery' }, { recover: true }, []],
  [{ outcome: 'failed' }, { continues: 'first' }, []],
])('work that stands at %j, sent with %j, has the alarms %j', (standing, options, causes) => {
  const progress = { status: 'delivered', outcomeAt: 0, ...standing };
  expect(alarmsDue({ progress, options }, 1, PATIENCE)).toEqual(causes);
});

test('mail that is untyped at its --until expires then, and its alarm says so', () => {
  const until = new Date(2026, 0, 5, 6, 0).getTime();
  const late = {
    ...message,
    id: 'a',
    recipient: 'api',
    socket: '/tmux',
    createdAt: until - 1000,
    options: { until },
  };
  expect([alarmsDue(late, until - 1, PATIENCE), alarmsDue(late, until, PATIENCE)]).toEqual([[], ['expired']]);
  expect(
    alarmFor({ ...late, progress: { ...late.progress, reason: 'busy' } }, 'expired', until).detail,
  ).toMatch(/^a to api was not typed by its --until 06:00/);
});

test.each([
  ['failed', 'outcomeAt'],
  ['unfinished', 'outcomeAt'],
  ['stalled', 'progressAt'],
])('%s is raised again only for a later occasion', (cause, field) => {
  const since = (at) => ({ progress: { status: 'delivered', [field]: at } });
  expect([100, 101].map((at) => isNews({ raisedAt: () => 100 }, since(at), cause))).toEqual([false, true]);
});
