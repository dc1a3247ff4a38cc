import { recipientOf } from '../delivery/recipient.ts';
import type { Sender } from '../delivery/sender.ts';
import type { Agent } from '../fleet/agent.ts';
import { nextStep } from './next.ts';

/** Releases the planned mail whose time or answers have come, and holds what a failure should keep back. */
export function advancePlans({ socket, clock, store }: Sender, agents: Agent[] = []): void {
  const { db, messages } = store;
  if (db.readOnly) return;
  for (const message of messages.plannedOrAtRisk(socket)) {
    if (message.progress.status !== 'inbox' || message.progress.copy) continue;
    const agent = recipientOf(message, agents);
    const event = nextStep(message, {
      now: clock.now(),
      after: (message.options.after ?? []).map((id) => messages.find(id)),
      lastEnded: messages.lastEnded([message.agent, agent?.key ?? message.agent]),
      agent,
    });
    if (event) messages.apply(message.id, event);
  }
}
