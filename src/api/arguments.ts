import { MAIL_OPTIONS } from '../delivery/request.ts';
import { Refusal } from '../system/errors.ts';

// A JavaScript caller of the library is not type-checked, and a bad option would be written to the ledger.

interface Kind {
  fits(value: unknown): boolean;
  /** Finishes the sentence "NAME must be ...". */
  words: string;
}

const LAST_TIME = 8.64e15;

const isWord = (value: unknown): boolean => typeof value === 'string' && value.trim() !== '';
const isUpTo = (value: unknown, most: number): boolean =>
  typeof value === 'number' && value >= 0 && value <= most;

const KINDS = {
  word: { fits: isWord, words: 'a string that is not empty' },
  switch: { fits: (value) => typeof value === 'boolean', words: 'true or false' },
  time: {
    fits: (value) => isUpTo(value instanceof Date ? value.getTime() : value, LAST_TIME),
    words: 'a Date, or milliseconds since the epoch',
  },
  ids: { fits: (value) => Array.isArray(value) && value.every(isWord), words: 'an array of message ids' },
  'if-busy': { fits: (value) => value === 'queue' || value === 'inbox', words: "'queue' or 'inbox'" },
  wait: { fits: (value) => isUpTo(value, Infinity), words: 'a number of milliseconds' },
  callback: { fits: (value) => typeof value === 'function', words: 'a function' },
  signal: { fits: (value) => value instanceof AbortSignal, words: 'an AbortSignal' },
} satisfies Record<string, Kind>;

const OPTIONS = new Map<string, Kind>([
  ['socketName', KINDS.word],
  ['socketPath', KINDS.word],
  ['home', KINDS.word],
  ['signal', KINDS.signal],
  ['onWaiting', KINDS.callback],
  ['waitMs', KINDS.wait],
  ['timeoutMs', KINDS.wait],
  ['since', KINDS.time],
  ['cwd', KINDS.word],
  ['worktree', KINDS.word],
  ['dryRun', KINDS.switch],
  ['fresh', KINDS.switch],
  ['wait', KINDS.switch],
  ['onProgress', KINDS.callback],
  ['plan', KINDS.word],
  ['force', KINDS.switch],
  ...Object.entries(MAIL_OPTIONS).map(([name, { takes }]) => [name, KINDS[takes]] as const),
]);

/** Null counts as absent, so that a receipt's `deadline: null` can be passed back. One object may serve every function. */
export function checkOptions<Given extends object>(options: Given): Given {
  if (typeof options !== 'object' || options === null) throw usage('The options must be an object.');
  const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== null);
  for (const [name, value] of given) {
    const kind = OPTIONS.get(name);
    if (!kind)
      throw usage(`There is no option "${name}". The options are: ${[...OPTIONS.keys()].join(', ')}.`);
    if (!kind.fits(value)) throw usage(`${name} must be ${kind.words}.`);
  }
  return Object.fromEntries(given) as Given;
}

export function checkStrings(args: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(args))
    if (typeof value !== 'string') throw usage(`The ${name} must be a string.`);
}

function usage(message: string): Refusal {
  return new Refusal('usage', message);
}
