import type { Cause } from '../delivery/cause.ts';
import type { HostReceipt } from '../delivery/host-events.ts';
import type { Message, MessageOptions } from '../delivery/message.ts';
import { isOpen } from '../delivery/progress.ts';
import type { Messages } from '../delivery/store.ts';
import { whyNeverAnswered } from '../plans/next.ts';

// A host carries out the plans of its mail. It knows messages by ids of its own, and has its own clock.

const RECENT_MESSAGES = 200;

/** What is left for the host to do. Its time may have passed, or a retry have released it, before it crossed. */
export function planOf({ options, progress }: Message): Pick<MessageOptions, 'at' | 'after' | 'due'> {
  const { at = 0, after, due } = options;
  return progress.remote?.released ? { due } : { at: at > Date.now() ? at : undefined, after, due };
}

export function hostIdOf(message: Message | undefined): string | undefined {
  return message?.progress.remote?.seen?.id;
}

/** Keeps a message here while one that it goes after has no id on the host. Returns it if so. */
export function keepHere(messages: Messages, message: Message): Message | undefined {
  const at = Date.now();
  const unheard = (planOf(message).after ?? []).filter((id) => !hostIdOf(messages.find(id)));
  if (unheard.length === 0) return undefined;
  const lost = unheard.map((id) => whyNeverForwarded(messages.find(id), id, at)).find(Boolean);
  const wait = lost
    ? ({ reason: 'held', cause: lost } as const)
    : ({ reason: 'after', cause: { is: 'not-on-host', ids: unheard } } as const);
  return messages.apply(message.id, { type: 'kept-here', at, ...wait });
}

/** The mail, each message behind those that it goes after and that the host has yet to get. */
export function withEarlier(messages: Messages, mail: Message[]): Message[] {
  const all = new Map<string, Message>();
  function add(message: Message): void {
    if (all.has(message.id)) return;
    for (const id of hostIdOf(message) ? [] : (message.options.after ?? [])) {
      const earlier = messages.find(id);
      if (earlier && isOpen(earlier.progress.status) && !hostIdOf(earlier)) add(earlier);
    }
    all.set(message.id, message);
  }
  mail.forEach(add);
  return [...all.values()];
}

/** What the host says that a message waits for, with the ids that this machine gave. */
export function withLocalIds(messages: Messages, message: Message, { reason, detail }: HostReceipt): string {
  if (reason !== 'after' && reason !== 'held') return detail;
  const to = { isNamed: (name: string) => name === message.recipient, keys: [message.agent] };
  const related = [
    ...messages.log({ to, limit: RECENT_MESSAGES }),
    ...(message.options.after ?? []).flatMap((id) => messages.find(id) ?? []),
  ];
  const localIds = new Map(related.map((each) => [hostIdOf(each), each.id]));
  return detail.replace(/\w+/g, (word) => localIds.get(word) ?? word);
}

function whyNeverForwarded(earlier: Message | undefined, id: string, now: number): Cause | undefined {
  const wasRefused = earlier?.progress.status === 'inbox' && earlier.progress.reason === 'error';
  return wasRefused ? { is: 'bad-end', id, end: 'host-refused' } : whyNeverAnswered(earlier, id, now);
}
