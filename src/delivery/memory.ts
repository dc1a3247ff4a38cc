import { hasSameFields } from '../system/collections.ts';
import type { Message } from './message.ts';
import type { Paste } from './paste.ts';
import { type Progress, ticketOf } from './progress.ts';

const PRUNE_EVERY = 50;

/**
 * The parts of a message's progress that are true of one process only: its attempt at a send, and its last
 * looks. They change at every look, and another process could not rely on them, so they are never stored.
 */
export class Memory {
  readonly #kept = new Map<string, Progress>();
  #pruneAt = PRUNE_EVERY;

  keep({ id, progress }: Message): void {
    if (progress.status === 'sending' || progress.paste?.awaited) this.#kept.set(id, progress);
    else this.#kept.delete(id);
  }

  /** Forgets the messages that other processes have settled, once there are many. */
  prune(stillInFlight: () => string[]): void {
    if (this.#kept.size < this.#pruneAt) return;
    const ids = new Set(stillInFlight());
    for (const id of this.#kept.keys()) if (!ids.has(id)) this.#kept.delete(id);
    this.#pruneAt = this.#kept.size + PRUNE_EVERY;
  }

  /** A stored message, with what this process remembers of the same send and the same paste. */
  restore(stored: Message): Message {
    const kept = this.#kept.get(stored.id);
    if (!kept) return stored;
    let { progress } = stored;
    if (progress.status === 'sending' && kept.status === 'sending' && ticketOf(kept) === progress.ticket)
      progress = { ...progress, before: kept.before, attempt: kept.attempt };
    // What we saw before a hook put the text back in the box, such as the box going empty, no longer holds.
    const isSameTry = progress.paste?.awaited?.refusedTick === kept.paste?.awaited?.refusedTick;
    if (progress.paste?.awaited && progress.paste.seq === kept.paste?.seq && isSameTry)
      progress = { ...progress, paste: { ...progress.paste, recent: kept.paste.recent } };
    if (progress.status !== 'sending' && !progress.paste?.awaited) this.#kept.delete(stored.id);
    return { ...stored, progress };
  }
}

export function withoutMemory(message: Message): Message {
  const { progress } = message;
  const paste = progress.paste && storedPaste(progress.paste);
  const stored =
    progress.status === 'sending' ? { ...progress, before: undefined, attempt: undefined } : progress;
  return { ...message, progress: { ...stored, paste } };
}

/** Whether a change by `reduce` has to be written down. Most looks change only what is in memory. */
export function needsStoring(before: Message, after: Message): boolean {
  if (before === after) return false;
  const [a, b] = [withoutMemory(before), withoutMemory(after)];
  return !(
    hasSameFields({ ...a, progress: null }, { ...b, progress: null }) &&
    hasSameFields({ ...a.progress, paste: null }, { ...b.progress, paste: null }) &&
    hasSameFields({ ...a.progress.paste }, { ...b.progress.paste })
  );
}

function storedPaste({ recent: _recent, ...stored }: Paste): Paste {
  return stored;
}
