import { hostOf } from '../../delivery/address.ts';
import type { Agent } from '../../fleet/agent.ts';
import { Refusal } from '../../system/errors.ts';
import type { Context } from './context.ts';
import { refresh } from './refresh.ts';

/** Refuses a send that is to follow a message which its recipients' courier could not see. */
export async function checkAfter(context: Context, recipients: Agent[], ids: string[] = []): Promise<void> {
  const earlier = ids.map((id) => context.ledger.messages.get(id));
  for (const { id, socket } of earlier) {
    const host = hostOf(socket);
    const elsewhere = recipients.find((agent) => (agent.host ?? null) !== host);
    if (!elsewhere) continue;
    throw new Refusal(
      'other-host',
      `${id} went to ${host ?? 'this machine'}, and ${elsewhere.name} is on ${elsewhere.host ?? 'this machine'}. A message can only wait for one on its own host.`,
    );
  }
  // One of them may have been answered while nobody was looking.
  await refresh(context, earlier);
}
