import { expect, test } from 'vitest';
import { timesOf } from '../../../src/plans/files/steps.ts';

const HOUR = 3_600_000;
const on = (day: number, hour: number) => new Date(2027, 0, day, hour).getTime();
const written = { at: '22:00', due: '06:00' };
const earlier = { at: on(1, 22), due: on(2, 6), plan: { written } };

test.each([
  ['nothing has changed, though both have passed', written, on(2, 7), { at: on(1, 22), due: on(2, 6) }],
  [
    'a new due time counts from the old start',
    { ...written, due: '07:00' },
    on(1, 23),
    { at: on(1, 22), due: on(2, 7) },
  ],
  ['a new start leaves the due time', { ...written, at: '1h' }, on(1, 23), { at: on(2, 0), due: on(2, 6) }],
  ['a time that was taken out is gone', { at: '22:00' }, on(1, 23), { at: on(1, 22) }],
])('on a second run, %s', (_, step, now, times) => {
  expect(timesOf(step, earlier, now, 0)).toEqual(times);
});

test('a changed due time that has passed since the old start means the next one', () => {
  expect(timesOf({ ...written, due: '05:00' }, earlier, on(2, 7), 0).due).toBe(on(3, 5));
});

test('a new start after the old due time is refused', () => {
  expect(() => timesOf({ ...written, at: '8h' }, earlier, on(1, 23), 0)).toThrow('Set a later due time');
});

test("a host takes a time of day in its laptop's zone, and a duration as it is", () => {
  expect(timesOf({ at: '1h', due: '06:00' }, undefined, on(1, 20), 2 * HOUR)).toEqual({
    at: on(1, 21),
    due: on(2, 4),
  });
});
