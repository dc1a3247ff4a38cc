import type { Reading } from '../agents/reading.ts';
import type { Status } from '../ledger/message.ts';
import type { Whereabouts } from './evidence/whereabouts.ts';
import type { Outcome } from './send/attempt.ts';

/** Between two turns an agent can look idle, with its queue empty and the echo not yet drawn. */
export const DOUBT_MS = 3000;

/**
 * What a look without evidence suggests for a typed message that nobody is sending; undefined for no change.
 * `reading` is undefined once the agent has gone.
 */
export function suggestedStanding(
  status: Status,
  where: Whereabouts,
  reading: Reading | undefined,
): Outcome | undefined {
  if (status === 'inbox' || status === 'unconfirmed') {
    return where === 'queue' ? { status: 'pending', reason: 'queued' } : undefined;
  }
  if (status !== 'pending' || where === 'queue') return undefined;
  if (!reading) return { status: 'unconfirmed', reason: 'exited' };
  const queueInView = ['idle', 'busy', 'draft'].includes(reading.state);
  const mayStillWait = reading.queued || (reading.state === 'busy' && where === 'box');
  if (!queueInView || mayStillWait) return undefined;
  return { status: 'unconfirmed', reason: where === 'box' ? 'no-echo' : 'dropped' };
}
