import { expect, test } from 'vitest';
import { checkOptions, checkStrings } from '../../src/api/arguments.ts';

test.each([
  [null, 'The options must be an object.'],
  [{ timeout: 5 }, 'There is no option "timeout". The options are: socketName, '],
  [{ wait: 5 }, 'wait must be true or false.'],
  [{ from: ' ' }, 'from must be a string that is not empty.'],
  [{ home: 3 }, 'home must be a string that is not empty.'],
  [{ signal: {} }, 'signal must be an AbortSignal.'],
  [{ waitMs: -1 }, 'waitMs must be a number of milliseconds.'],
  [{ waitMs: Number.NaN }, 'waitMs must be a number of milliseconds.'],
  [{ ifBusy: 'wait' }, "ifBusy must be 'queue' or 'inbox'."],
  [{ deadline: new Date('never') }, 'deadline must be a Date, or milliseconds since the epoch.'],
  [{ deadline: Infinity }, 'deadline must be a Date, or milliseconds since the epoch.'],
  [{ at: '06:00' }, 'at must be a Date, or milliseconds since the epoch.'],
  [{ after: 'k3f9x2' }, 'after must be an array of message ids.'],
  [{ noType: 1 }, 'noType must be true or false.'],
])('%o is refused by name', (options, message) => {
  expect(() => checkOptions(options)).toThrow(message);
});

test('good options pass unchanged, an endless wait among them, and null ones are dropped', () => {
  const good = { waitMs: Infinity, deadline: new Date(), from: ' me ', signal: AbortSignal.abort() };
  expect(checkOptions({ ...good, home: null, unknown: undefined })).toEqual(good);
});

test('an argument that is missing is refused by name', () => {
  expect(() => checkStrings({ target: 'web', text: undefined })).toThrow('The text must be a string.');
});
