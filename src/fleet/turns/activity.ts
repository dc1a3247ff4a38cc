import type { Reading } from '../../agents/reading.ts';
import type { Turn } from '../../turns/turn.ts';

/** `hidden`: a scrolled view or a person's menu, under which a turn may or may not be running. */
export type Activity = 'working' | 'dialog' | 'resting' | 'hidden';

/** What a screen says of the turn, rather than of the box. */
export function activityOf({ state, rule }: Reading): Activity {
  if (state === 'busy' || rule === 'compacting') return 'working';
  if (state === 'idle' || state === 'draft' || rule === 'usage-limit' || rule === 'survey') return 'resting';
  return state === 'blocked' && (rule === 'dialog' || rule === 'shell-focus') ? 'dialog' : 'hidden';
}

export const WORKING: Turn = { outcome: 'working', detail: null, since: null };

/** The outcome of a turn that has not ended. Undefined where the screen does not tell. */
export function underWay(reading: Reading): Turn | undefined {
  const activity = activityOf(reading);
  if (activity === 'dialog') return { outcome: 'blocked', detail: reading.question, since: null };
  return activity === 'working' ? WORKING : undefined;
}

export function unknown(detail: string): Turn {
  return { outcome: 'unknown', detail, since: null };
}

/** A failure is put down to a usage limit only while the screen shows one. */
export function failure(words: string, since: number | null, reading: Reading | undefined): Turn {
  const isLimit = reading?.rule === 'usage-limit';
  const cause = words || (isLimit && reading.question) || 'the agent gave no cause';
  return isLimit
    ? { outcome: 'failed', failure: 'usage-limit', detail: `usage limit: ${cause}`, since }
    : { outcome: 'failed', failure: 'other', detail: cause, since };
}
