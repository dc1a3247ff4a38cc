import type { Screen } from '../../agents/reading.ts';
import type { Event } from '../events.ts';
import type { Message } from '../message.ts';
import { type AwaitedEvidence, baselineOf, type Paste, redacted, withRecent } from '../paste.ts';
import type { EveryPhase, Phase, Stalled } from '../progress.ts';

export type EventOf<Type extends Event['type']> = Extract<Event, { type: Type }>;

/** What each type of event makes of a message. */
export type Reducers<Some extends Event> = {
  [Type in Some['type']]: (message: Message, event: EventOf<Type>) => Message;
};

export function moveTo(message: Message, phase: Phase, at: number): Message {
  const { paste, late, remote, releasedAt } = message.progress;
  return { ...message, progress: { ...phase, paste, late, remote, releasedAt }, updatedAt: at };
}

/** Its sender is told that it is not delivered, so a delivery from now on is a late one. */
export function stall(message: Message, { status, reason, cause = null }: Stalled, at: number): Message {
  return amend(moveTo(message, { status, reason, cause }, at), { late: true });
}

export function amend(message: Message, changes: Partial<EveryPhase>): Message {
  return { ...message, progress: { ...message.progress, ...changes } };
}

export function amendPaste(message: Message, changes: Partial<Paste>): Message {
  const { paste } = message.progress;
  return paste ? amend(message, { paste: { ...paste, ...changes } }) : message;
}

export function amendAwaited(message: Message, changes: Partial<AwaitedEvidence>): Message {
  const awaited = message.progress.paste?.awaited;
  return awaited ? amendPaste(message, { awaited: { ...awaited, ...changes } }) : message;
}

/** Stores what this process has seen of the paste. */
export function keepRecent(message: Message): Message {
  const { paste } = message.progress;
  return paste ? amend(message, { paste: withRecent(paste) }) : message;
}

export function stopAwaiting(message: Message): Message {
  return amendPaste(message, { awaited: null, recent: undefined });
}

/** The first baseline stays, since it was taken before a tall draft could hide anything. */
export function addBaseline(message: Message, screen: Screen, text: string): Message {
  const first = message.progress.paste?.awaited?.baselines.slice(0, 1) ?? [];
  return amendAwaited(message, { baselines: [...first, redacted(baselineOf(screen), text)] });
}
