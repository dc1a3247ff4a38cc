import { isBoxInView } from '../../agents/pasted.ts';
import { extendWatch } from '../continuous-watch.ts';
import type { Message } from '../message.ts';
import type { Copy, RecentLooks, Stalled, Tracking } from '../progress.ts';
import {
  addBaseline,
  amendCopy,
  amendTracking,
  type EventOf,
  keepRecent,
  stall,
  stopTracking,
} from './change.ts';

/** Between two turns an agent can look idle, with its queue empty and the echo not yet drawn. */
const MISSING_MS = 3000;
const TRACKING_MS = 24 * 3_600_000;

type Observed = EventOf<'observed'>;

/** A look that did not prove the message may still show that it has moved: into the queue, or out of the box. */
export function observed(message: Message, event: Observed): Message {
  const { status, copy } = message.progress;
  if (!copy?.tracking) return message;
  const { screen, isAgentRunning, isContested, proven } = event;
  const { standing, missingSince } = standingOf(message, copy, copy.tracking, event);
  const recent = { ...recentLooks(message, copy, copy.tracking, event), missingSince };
  let next = amendCopy(proven.length > 0 ? afterOthersProven(message, event) : message, { recent });
  // The sender to another pane needs to know that this one drew the same text too.
  if (recent.hasEchoed && isContested && !copy.tracking.hasEchoed)
    next = amendTracking(next, { hasEchoed: true });
  // A sender stores what it saw when it ends, and spares the disk meanwhile.
  if (status !== 'sending') {
    const isOver = screen ? screen.tick - copy.tracking.pastedTick > TRACKING_MS : !isAgentRunning;
    next = isOver ? stopTracking(next) : keepRecent(next);
  }
  return standing ? stall(next, standing, event.at) : next;
}

function recentLooks(
  { progress }: Message,
  { shown, recent }: Copy,
  tracking: Tracking,
  event: Observed,
): RecentLooks {
  const { screen, location, provisionalEchoTick } = event;
  if (!screen) return { ...recent, watch: undefined, provisionalEchoTick: undefined };
  const { reading } = screen;
  const seen = shown ?? recent?.shown ?? (location === 'box' ? (reading.draft ?? undefined) : undefined);
  // Before its key, a sender puts an empty box down to a redraw.
  const mayHaveLeft =
    seen !== undefined && (progress.status !== 'sending' || tracking.presses > 0) && !isOld(screen, tracking);
  return {
    watch: extendWatch(recent?.watch, location, screen),
    provisionalEchoTick,
    shown: seen,
    leftBox: recent?.leftBox || (mayHaveLeft && reading.draft === ''),
    hasEchoed: recent?.hasEchoed || provisionalEchoTick !== undefined,
  };
}

/** One delivery settles one message: what proved the others must never prove this one. */
function afterOthersProven(
  message: Message,
  { screen, text, proven, provisionalEchoTick }: Observed,
): Message {
  const sameText = proven.filter(({ hasSameText }) => hasSameText);
  // If this screen became the baseline, its own provisional echo would count as old, and never prove it.
  const showsOwnEcho = provisionalEchoTick !== undefined && sameText.length === 0;
  const next = screen && !showsOwnEcho ? addBaseline(message, screen, text) : message;
  return sameText.some(({ kind }) => kind === 'transcript')
    ? amendTracking(next, { needsRecord: true })
    : next;
}

/** A message that shows in the queue is pending at once. One that is missing is unconfirmed only if that lasts. */
function standingOf(
  message: Message,
  { recent }: Copy,
  tracking: Tracking,
  event: Observed,
): { standing?: Stalled | undefined; missingSince?: number | undefined } {
  const { screen } = event;
  if (screen && isOld(screen, tracking)) return { missingSince: recent?.missingSince };
  const standing = suggestedBy(event, message);
  if (!screen || standing?.status !== 'unconfirmed') return { standing };
  const missingSince = recent?.missingSince ?? screen.tick;
  return screen.tick - missingSince >= MISSING_MS ? { standing } : { missingSince };
}

/** Another process has looked since this look began. */
function isOld({ tick }: { tick: number }, { baselines }: Tracking): boolean {
  return baselines.some((baseline) => baseline.tick > tick);
}

function suggestedBy(
  { screen, location, provisionalEchoTick }: Observed,
  { progress: { status } }: Message,
): Stalled | undefined {
  if (status === 'inbox' || status === 'unconfirmed')
    return location === 'queue' ? { status: 'pending', reason: 'queued' } : undefined;
  if (status !== 'pending' || location === 'queue') return undefined;
  if (!screen) return { status: 'unconfirmed', reason: 'exited' };
  const { reading, input } = screen;
  const mayStillWait =
    reading.queued || (reading.state === 'busy' && location === 'box' && input.keepsSentText);
  if (!isBoxInView(reading) || mayStillWait) return undefined;
  if (provisionalEchoTick !== undefined) return { status: 'unconfirmed', reason: 'no-record' };
  return { status: 'unconfirmed', reason: location === 'box' ? 'no-echo' : 'dropped' };
}
