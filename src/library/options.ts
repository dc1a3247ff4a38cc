import { Refusal } from '../errors.ts';
import type { SendOptions, WatchOptions } from './types.ts';

type Name = keyof (SendOptions & WatchOptions);
type Rule = [description: string, holds: (value: unknown) => boolean];

const WORD: Rule = [
  'a string that is not empty',
  (value) => typeof value === 'string' && value.trim() !== '',
];

const RULES: Record<Name, Rule> = {
  socketName: WORD,
  socketPath: WORD,
  home: WORD,
  signal: ['an AbortSignal', (value) => value instanceof AbortSignal],
  waitMs: ['a number of milliseconds', (value) => typeof value === 'number' && value >= 0],
  from: WORD,
  ifBusy: ["'queue' or 'inbox'", (value) => value === 'queue' || value === 'inbox'],
  idempotencyKey: WORD,
  deadline: [
    'a Date, or milliseconds since the epoch',
    (value) => Number.isFinite(value instanceof Date ? value.getTime() : value),
  ],
  noType: ['true or false', (value) => typeof value === 'boolean'],
};

/**
 * Not every caller is type-checked, and a bad option would be written to the ledger. Null, which a receipt
 * has for what was not set, counts as absent. One object may serve every function.
 */
export function checked<Given extends object>(options: Given): Given {
  insist(typeof options === 'object' && options !== null, 'The options must be an object.');
  const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== null);
  for (const [name, value] of given) {
    const names = Object.keys(RULES);
    insist(names.includes(name), `There is no option "${name}". The options are: ${names.join(', ')}.`);
    const [description, holds] = RULES[name as Name];
    insist(holds(value), `${name} must be ${description}.`);
  }
  return Object.fromEntries(given) as Given;
}

export function checkStrings(args: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(args))
    insist(typeof value === 'string', `The ${name} must be a string.`);
}

function insist(holds: boolean, rule: string): void {
  if (!holds) throw new Refusal('usage', rule);
}
