import type { Message } from '../../ledger/message.ts';
import type { Core } from '../core.ts';
import { type Addressee, awaitsCourier, recipientOf } from './duties.ts';

/** The untyped mail that a new send to this agent would wait behind. */
export function mailAhead(open: Message[], agent: Addressee): Message[] {
  return open.filter(
    (message) =>
      awaitsCourier(message, Date.now()) && !message.options.noType && recipientOf(message, [agent]),
  );
}

/** The ids of the untyped mail that was sent to the same agent before this message. */
export function olderMail(core: Core, { id, agent: key, recipient: name, kind, cwd }: Message): string[] {
  const open = core.openMail();
  const place = open.findIndex((each) => each.id === id);
  const older = open.slice(0, Math.max(place, 0));
  return mailAhead(older, { key, name, kind, cwd, state: 'idle' }).map((each) => each.id);
}
