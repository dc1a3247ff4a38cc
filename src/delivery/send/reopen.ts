import type { Agent } from '../../fleet/agent.ts';
import type { Message } from '../../ledger/message.ts';
import type { Core } from '../core.ts';
import { moveTo } from '../transitions.ts';

/**
 * Draws a new ticket for a message, unless it has moved on since `message` was read. The result keeps the
 * status that it had, for the send to fall back on.
 */
export function reopen({ ledger }: Core, message: Message, agent: Agent, by: string): Message | undefined {
  return ledger.db.transaction(() => {
    const current = ledger.messages.get(message.id);
    if (current.status !== message.status || current.updatedAt !== message.updatedAt) return undefined;
    // What was typed into a process that has ended is in nobody's box.
    const address =
      agent.key === current.agent ? {} : { agent: agent.key, pane: agent.pane, watch: null, shown: null };
    const ticket = ledger.leases.draw(agent.key);
    const reopened = moveTo(ledger, current, {
      status: 'sending',
      reason: 'sending',
      cause: `by ${by}`,
      ticket,
      ...address,
    });
    return { ...reopened, status: current.status };
  });
}
