import type { Observation } from '../../fleet/observation.ts';
import { Failure } from '../../system/errors.ts';
import { newCopy } from '../before-write.ts';
import { deliver } from '../deliver.ts';
import type { Message } from '../message.ts';
import type { Sender } from '../sender.ts';
import { describe } from '../wording.ts';

/**
 * Submits a person's draft, which `record` puts in the ledger as a message. That joins a send at the press, and
 * so has the same guards and evidence.
 */
export async function submitFound(
  sender: Sender,
  observation: Observation,
  record: () => Message,
): Promise<Message> {
  const { clock, store } = sender;
  const found = store.db.transaction(() => {
    const message = record();
    return store.messages.apply(message.id, {
      type: 'found-in-box',
      at: clock.now(),
      ...newCopy(sender, message, observation),
    });
  });
  const sent = await deliver(sender, found);
  if (sent.progress.status !== 'inbox') return sent;
  // It is still a person's draft, and no mail.
  store.messages.apply(sent.id, { type: 'left-in-box', at: clock.now() });
  throw new Failure('not-submitted', `Not submitted: ${describe(sent)}.`);
}
