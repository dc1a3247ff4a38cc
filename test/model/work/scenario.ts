import fc from 'fast-check';
import { MINUTE, PLAYS, type PlayName } from './plays.ts';

/** How an agent's CLI is made. Each value is that of some real one. */
export interface Habits {
  /** `no errors` and `no ends` leave those out. `late` is written after each turn. `tracked` is behind ssh. */
  transcript: (typeof TRANSCRIPTS)[number];
  recordLagMs: number;
  /** A prompt that is interrupted before its first word goes back in the box, with no record. */
  takesPromptBack?: boolean;
  /** It records an exit in mid-turn as an abort. */
  recordsExit?: boolean;
  looksBusyWithServer?: boolean;
  cannotCompact?: boolean;
  /** It draws nothing at an interrupt. Only its count of whole replies tells. */
  countsReplies?: boolean;
  /** By `readback start`, which restarts it after a crash. */
  isStarted?: boolean;
}

/** One `readback send`. */
export interface Job {
  /** What the agent makes of the brief, and then of each follow-up. After the last, it answers. */
  plays: PlayName[];
  to?: 'api' | 'web';
  /** It goes `--after` the job before it. */
  isAfter?: boolean;
  isCommand?: boolean;
  /** It has a `--check`, which fails this many times. */
  check?: number | 'unusable';
  recover?: boolean;
  untilMs?: number;
}

/** It comes `delayMs` after the `nth` moment of a kind, and befalls the first job's agent. */
export interface Mishap {
  what: (typeof MISHAPS)[number];
  after: Moment;
  nth: number;
  delayMs: number;
  forMs: number;
}

export interface Scenario {
  habits: Habits;
  jobs: Job[];
  mishaps: Mishap[];
}

const TRANSCRIPTS = ['whole', 'no errors', 'no ends', 'late', 'none', 'tracked'] as const;
const MISHAPS = [
  'draft',
  'prompt',
  'interrupt',
  'menu',
  'scroll',
  'suspend',
  'exit',
  'torn frame',
  'pause',
  'cancel',
  'courier dies',
  'fresh look',
] as const;
/** A turn's start and end, and the steps of readback's: a ticket for the pane, a paste, a key, and a check. */
const MOMENTS = ['start', 'end', 'ticket', 'paste', 'key', 'check'] as const;
export type Moment = (typeof MOMENTS)[number];

const seldom = fc.constantFrom(false, false, false, true);
const habits = fc.record({
  transcript: fc.constantFrom('whole', 'whole', ...TRANSCRIPTS),
  recordLagMs: fc.constantFrom(0, 0, 300, 3000),
  takesPromptBack: fc.boolean(),
  recordsExit: fc.boolean(),
  looksBusyWithServer: seldom,
  cannotCompact: seldom,
  isStarted: fc.boolean(),
});
const job = fc.record({
  plays: fc.array(fc.constantFrom(...(Object.keys(PLAYS) as PlayName[])), { maxLength: 3 }),
  to: fc.constantFrom('api', 'web'),
  isAfter: fc.boolean(),
  check: fc.constantFrom(undefined, undefined, undefined, undefined, 0, 0, 1, 3, 'unusable'),
  recover: fc.constantFrom(true, true, false),
  untilMs: fc.constantFrom(undefined, undefined, undefined, undefined, 45_000, 11 * MINUTE),
});
const mishap = fc.record({
  what: fc.constantFrom(...MISHAPS, 'courier dies', 'prompt'),
  after: fc.constantFrom(...MOMENTS, 'end'),
  nth: fc.constantFrom(1, 1, 2, 2, 3, 4),
  delayMs: fc.constantFrom(0, 1, 3, 7, 500, 1500, 5000, 29_000),
  forMs: fc.constantFrom(0, 3000, 45_000, 20 * MINUTE),
});

export const anyScenario: fc.Arbitrary<Scenario> = fc.record({
  habits,
  jobs: fc.array(job, { minLength: 1, maxLength: 3 }),
  mishaps: fc.array(mishap, { maxLength: 4 }),
});

export function befalls(what: Mishap['what'], after: Moment, delayMs = 0, forMs = 0, nth = 1): Mishap {
  return { what, after, nth, delayMs, forMs };
}

/** A fixed scenario. With no more said, the agent has a whole transcript, and writes it at once. */
export function night(jobs: Job | Job[], habits: Partial<Habits> = {}, ...mishaps: Mishap[]): Scenario {
  return { habits: { transcript: 'whole', recordLagMs: 0, ...habits }, jobs: [jobs].flat(), mishaps };
}
