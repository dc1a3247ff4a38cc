import type { Message } from '../../ledger/message.ts';
import type { Core } from '../core.ts';
import { awaitsCourier, recipientOf } from './duties.ts';

/** The ids of the untyped mail that was sent to the same agent before this message. */
export function olderMail(core: Core, message: Message): string[] {
  const { id, agent: key, recipient: name, kind, cwd } = message;
  const open = core.openMail();
  const place = open.findIndex((each) => each.id === id);
  return open
    .slice(0, Math.max(place, 0))
    .filter(
      (each) =>
        awaitsCourier(each, Date.now()) &&
        !each.options.noType &&
        recipientOf(each, [{ key, name, kind, cwd, state: 'idle' }]),
    )
    .map((each) => each.id);
}
