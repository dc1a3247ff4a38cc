import { baselineOf, extendWatch } from '../continuous-watch.ts';
import type { Message } from '../message.ts';
import type { Copy, Stalled } from '../progress.ts';
import {
  addBaseline,
  amend,
  amendCopy,
  amendTracking,
  type EventOf,
  moveTo,
  stall,
  stopTracking,
} from './change.ts';

/** Between two turns an agent can look idle, with its queue empty and the echo not yet drawn. */
const MISSING_MS = 3000;
const TRACKING_MS = 24 * 3_600_000;

type Observed = EventOf<'observed'>;

/** The only way to green. */
export function proven(message: Message, { at, evidence }: Omit<EventOf<'proven'>, 'type'>): Message {
  const { progress, options } = message;
  // A message that was read may still be queued. It stays tracked, so that its echo cannot pass for another's.
  const settled = evidence.kind === 'read' ? message : stopTracking(message);
  if (progress.status === 'delivered') return settled;
  if (evidence.kind === 'read' || !options.pointer)
    return moveTo(settled, { status: 'delivered', evidence }, at);
  // The echo of a pointer shows that the pointer arrived. The text is still unread.
  if (progress.status === 'cancelled')
    return amend(moveTo(settled, { status: 'cancelled', cause: null }, at), { late: true });
  return stall(settled, { status: 'inbox', reason: options.noType ? 'no-type' : 'too-long' }, at);
}

export function observed(message: Message, event: Observed): Message {
  const { copy } = message.progress;
  if (!copy?.tracking) return message;
  const { screen, location, provisionalEchoAt } = event;
  const noted = event.proven.length > 0 ? afterOthersProven(message, event) : withNotes(message, copy, event);
  const { standing, missingSince } = standingOf(message, copy, event);
  const watch = screen && extendWatch(copy.recent?.watch, location, screen);
  const next = amendCopy(noted, { recent: { watch, provisionalEchoAt, missingSince } });
  return standing ? stall(next, standing, event.at) : next;
}

/** One delivery settles one message: what proved the others must never prove this one. */
function afterOthersProven(message: Message, { screen, proven, provisionalEchoAt }: Observed): Message {
  const { recordsSpent = 0, needsRecord = false } = message.progress.copy?.tracking ?? {};
  const sameText = proven.filter(({ hasSameText }) => hasSameText);
  // If this screen became the baseline, its own provisional echo would count as old, and never prove it.
  const showsOwnEcho = provisionalEchoAt !== undefined && sameText.length === 0;
  return amendTracking(screen && !showsOwnEcho ? addBaseline(message, baselineOf(screen)) : message, {
    recordsSpent: recordsSpent + sameText.length,
    needsRecord: needsRecord || sameText.some(({ kind }) => kind === 'transcript'),
  });
}

/** What a look adds to the record of a message. While one is being sent, its sender keeps the record. */
function withNotes(message: Message, { shown, tracking }: Copy, event: Observed): Message {
  const { screen, location, isAgentRunning } = event;
  if (message.progress.status === 'sending') return message;
  if (!screen) return isAgentRunning ? message : stopTracking(message);
  const { draft } = screen.reading;
  if (screen.at - (tracking?.baselines[0]?.at ?? screen.at) > TRACKING_MS) return stopTracking(message);
  if (location === 'box' && shown === null) return amendCopy(message, { shown: draft });
  return draft === '' && shown !== null && !tracking?.leftBox
    ? amendTracking(message, { leftBox: true })
    : message;
}

/** A message that shows in the queue is pending at once. One that is missing is unconfirmed only if that lasts. */
function standingOf(
  message: Message,
  { recent }: Copy,
  event: Observed,
): { standing?: Stalled | undefined; missingSince?: number | undefined } {
  const { screen } = event;
  if (screen && screen.at < message.updatedAt) return { missingSince: recent?.missingSince };
  const standing = suggestedBy(event, message);
  if (!screen || standing?.status !== 'unconfirmed') return { standing };
  const missingSince = recent?.missingSince ?? screen.at;
  return screen.at - missingSince >= MISSING_MS ? { standing } : { missingSince };
}

function suggestedBy({ screen, location }: Observed, { progress: { status } }: Message): Stalled | undefined {
  if (status === 'inbox' || status === 'unconfirmed')
    return location === 'queue' ? { status: 'pending', reason: 'queued' } : undefined;
  if (status !== 'pending' || location === 'queue') return undefined;
  if (!screen) return { status: 'unconfirmed', reason: 'exited' };
  const { state, queued } = screen.reading;
  const isQueueInView = state === 'idle' || state === 'busy' || state === 'draft';
  const mayStillWait = queued || (state === 'busy' && location === 'box');
  if (!isQueueInView || mayStillWait) return undefined;
  return { status: 'unconfirmed', reason: location === 'box' ? 'no-echo' : 'dropped' };
}
