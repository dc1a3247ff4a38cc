import * as z from 'zod';
import { Refusal } from '../system/errors.ts';
import type { AskOptions, ReportOptions, SendOptions, WatchOptions } from './types.ts';

const A_WORD = 'a string that is not empty';
const A_TIME = 'a Date, or milliseconds since the epoch';
const A_WAIT = 'a number of milliseconds';

const word = z.string(A_WORD).regex(/\S/, A_WORD);
const wait = z.union([z.number().min(0, A_WAIT), z.literal(Infinity)], A_WAIT);
const time = z.union([z.date(), z.number().min(0, A_TIME).max(8.64e15, A_TIME)], A_TIME);

/** Each message finishes the sentence "NAME must be ...". */
const OPTIONS = {
  socketName: word,
  socketPath: word,
  home: word,
  signal: z.instanceof(AbortSignal, { error: 'an AbortSignal' }),
  waitMs: wait,
  timeoutMs: wait,
  from: word,
  ifBusy: z.enum(['queue', 'inbox'], "'queue' or 'inbox'"),
  idempotencyKey: word,
  deadline: time,
  at: time,
  after: z.array(word, 'an array of message ids'),
  due: time,
  since: time,
  noType: z.boolean('true or false'),
} satisfies Record<keyof (SendOptions & WatchOptions & AskOptions & ReportOptions), z.ZodType>;

const schema = z.strictObject(OPTIONS).partial();

/**
 * A JavaScript caller is not type-checked, and a bad option would be written to the ledger. Null counts as
 * absent, so that a receipt's `deadline: null` can be passed back. One object may serve every function.
 */
export function checkOptions<Given extends object>(options: Given): Given {
  if (typeof options !== 'object' || options === null) throw usage('The options must be an object.');
  const given = Object.fromEntries(
    Object.entries(options).filter(([, value]) => value !== undefined && value !== null),
  );
  const issue = schema.safeParse(given).error?.issues[0];
  if (issue?.code === 'unrecognized_keys')
    throw usage(
      `There is no option "${issue.keys[0]}". The options are: ${Object.keys(OPTIONS).join(', ')}.`,
    );
  if (issue) throw usage(`${issue.path.join('.')} must be ${issue.message}.`);
  return given as Given;
}

export function checkStrings(args: Record<string, unknown>): void {
  const issue = z.record(z.string(), z.string()).safeParse(args).error?.issues[0];
  if (issue) throw usage(`The ${issue.path.join('.')} must be a string.`);
}

function usage(message: string): Refusal {
  return new Refusal('usage', message);
}
