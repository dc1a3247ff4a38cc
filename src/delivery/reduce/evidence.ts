import { isBoxInView } from '../../agents/pasted.ts';
import { oneLine } from '../../system/text.ts';
import { isFinal, isUnderWay } from '../../turns/turn.ts';
import { quoted } from '../cause.ts';
import type { Message } from '../message.ts';
import { type AwaitedEvidence, extendWatch, type Paste, type RecentLooks, withRecent } from '../paste.ts';
import type { Stalled } from '../progress.ts';
import {
  addBaseline,
  amend,
  amendAwaited,
  amendPaste,
  type EventOf,
  keepRecent,
  moveTo,
  stall,
  stopAwaiting,
} from './change.ts';

const MAX_WORDS_LENGTH = 300;
/** Between two turns an agent can look idle, with its queue empty and the echo not yet drawn. */
const MISSING_MS = 3000;
const AWAIT_MS = 24 * 3_600_000;
const MAX_DETAIL_LENGTH = 300;

type Observed = EventOf<'observed'>;

/** The only way to green. */
export function proven(
  message: Message,
  { at, evidence, record, isBoxEmpty }: Omit<EventOf<'proven'>, 'type'>,
): Message {
  const { progress, options } = message;
  // Cursor may keep sent text in its box. Once that has been seen empty, the same text there is a person's recall.
  const hasLeftBox = isBoxEmpty || (progress.paste && withRecent(progress.paste).awaited?.leftBox);
  const ending = { record: record ?? null, ...(hasLeftBox && { shown: '' }) };
  // A message that was read may still be queued. Its echo is still awaited, so that it cannot pass for another's.
  const settled = evidence.kind === 'read' ? message : amendPaste(stopAwaiting(message), ending);
  if (progress.status === 'delivered') return settled;
  if (evidence.kind === 'read' || !options.pointer) {
    const turn = { outcome: 'working', outcomeDetail: null, failure: null, answer: null } as const;
    const outlook = { waitsFor: null, resumesAt: null, progressAt: at, stall: null };
    return moveTo(
      settled,
      { status: 'delivered', evidence, ...turn, ...outlook, outcomeAt: at, isGreenShown: false },
      at,
    );
  }
  // The echo of a pointer shows that the pointer arrived. The text is still unread.
  if (progress.status === 'cancelled')
    return amend(moveTo(settled, { status: 'cancelled', cause: null }, at), { late: true });
  return stall(settled, { status: 'inbox', reason: options.noType ? 'no-type' : 'too-long' }, at);
}

/** A hook turned it away. Our key has had its effect, and any text that the agent puts back in its box is ours. */
export function refused(message: Message, { at, words, record, screen, text }: EventOf<'refused'>): Message {
  const { status, paste } = message.progress;
  const marks = { ...paste?.awaited?.transcripts, ...(record && { [record.path]: record.offset + 1 }) };
  const reset = amendAwaited(
    amendPaste(screen ? addBaseline(message, screen, text) : message, { shown: null, recent: undefined }),
    {
      presses: 0,
      leftBox: false,
      hasEchoed: false,
      refusedTick: screen?.tick ?? paste?.awaited?.pastedTick,
      transcripts: marks,
    },
  );
  if (status === 'delivered' || status === 'cancelled') return reset;
  const cause = quoted(words.slice(0, MAX_WORDS_LENGTH));
  return stall(reset, { status: 'inbox', reason: 'refused', cause }, at);
}

/** A look that did not prove the message may still show that it has moved: into the queue, or out of the box. */
export function observed(message: Message, event: Observed): Message {
  const { status, paste } = message.progress;
  if (!paste?.awaited) return message;
  const { screen, isAgentRunning, isContested, proven } = event;
  const { standing, missingSince } = standingOf(message, paste, paste.awaited, event);
  const recent = { ...recentLooks(message, paste, paste.awaited, event), missingSince };
  let next = amendPaste(proven.length > 0 ? afterOthersProven(message, event) : message, { recent });
  // The sender to another pane needs to know that this one drew the same text too.
  if (recent.hasEchoed && isContested && !paste.awaited.hasEchoed)
    next = amendAwaited(next, { hasEchoed: true });
  // While it is being sent, what the looks show stays in memory. The sender stores it once, at the end.
  if (status !== 'sending') {
    const isOver = screen ? screen.tick - paste.awaited.pastedTick > AWAIT_MS : !isAgentRunning;
    next = isOver ? stopAwaiting(next) : keepRecent(next);
  }
  return standing ? stall(next, standing, event.at) : next;
}

function recentLooks(
  { progress }: Message,
  { shown, recent }: Paste,
  awaited: AwaitedEvidence,
  event: Observed,
): RecentLooks {
  const { screen, location, provisionalEchoTick } = event;
  if (!screen) return { ...recent, watch: undefined, provisionalEchoTick: undefined };
  const { reading } = screen;
  const seen = shown ?? recent?.shown ?? (location === 'box' ? (reading.draft ?? undefined) : undefined);
  // A box that looks empty before our first key is only being redrawn.
  const mayHaveLeft =
    seen !== undefined && (progress.status !== 'sending' || awaited.presses > 0) && !isOld(screen, awaited);
  return {
    watch: extendWatch(recent?.watch, location, screen),
    provisionalEchoTick,
    shown: seen,
    leftBox: recent?.leftBox || (mayHaveLeft && reading.draft === ''),
    hasEchoed: recent?.hasEchoed || provisionalEchoTick !== undefined,
  };
}

/** An echo that proved another message must not prove this one too, so this screen becomes its baseline. */
function afterOthersProven(
  message: Message,
  { screen, text, proven, provisionalEchoTick }: Observed,
): Message {
  const sameText = proven.filter(({ hasSameText }) => hasSameText);
  // Two queued messages are drawn together, and only the first is proven yet. A new baseline would hide the second.
  const showsOwnEcho = provisionalEchoTick !== undefined && sameText.length === 0;
  const next = screen && !showsOwnEcho ? addBaseline(message, screen, text) : message;
  return sameText.some(({ kind }) => kind === 'transcript')
    ? amendAwaited(next, { needsRecord: true })
    : next;
}

/** A message that shows in the queue is pending at once. One that is missing is unconfirmed only if that lasts. */
function standingOf(
  message: Message,
  { recent }: Paste,
  awaited: AwaitedEvidence,
  event: Observed,
): { standing?: Stalled | undefined; missingSince?: number | undefined } {
  const { screen } = event;
  if (screen && isOld(screen, awaited)) return { missingSince: recent?.missingSince };
  const standing = suggestedBy(event, message);
  if (!screen || standing?.status !== 'unconfirmed') return { standing };
  const missingSince = recent?.missingSince ?? screen.tick;
  return screen.tick - missingSince >= MISSING_MS ? { standing } : { missingSince };
}

/** Another process has looked since this look began. */
function isOld({ tick }: { tick: number }, { baselines }: AwaitedEvidence): boolean {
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

/** A turn goes between `working` and `blocked` until it ends. Only one that failed, or is unknown, can go on after that. */
export function turnSeen(message: Message, event: EventOf<'turn-seen'>): Message {
  const { progress } = message;
  if (progress.status !== 'delivered' || isFinal(progress.outcome)) return message;
  const { at, outcome, since, failure = outcome === 'failed' ? 'other' : null } = event;
  // Two processes may each come upon the same end, and word it differently.
  const isSecondEnd = !isUnderWay(progress.outcome) && !isUnderWay(outcome) && outcome !== 'answered';
  if (isSecondEnd && (since ?? 0) <= progress.outcomeAt) return message;
  const outcomeDetail = event.detail === null ? null : oneLine(event.detail).slice(0, MAX_DETAIL_LENGTH);
  const { waitsFor = outcome === 'blocked' ? 'dialog' : null, resumesAt = null, stall = null } = event;
  const answer = event.answer ?? (stall ? progress.answer : null);
  const progressAt = Math.max(event.progressAt ?? 0, progress.progressAt ?? 0) || null;
  const outlook = { waitsFor, resumesAt, stall, progressAt, answer };
  // A host's times are moved onto our clock, so they differ a little from one report to the next.
  const isSame = outcome === progress.outcome && outcomeDetail === progress.outcomeDetail;
  if (isSame && (!isSecondEnd || progress.remote))
    return { ...message, progress: { ...progress, ...outlook } };
  return {
    ...message,
    progress: { ...progress, ...outlook, outcome, outcomeDetail, failure, outcomeAt: since ?? at },
    updatedAt: at,
  };
}
