import type { Agent } from '../../fleet/agent.ts';
import type { Message } from '../../ledger/message.ts';
import type { Core } from '../core.ts';
import { moveTo } from '../transitions.ts';

/** The agent that a message is for: the same process, or the same name, kind and folder after a restart. */
export function recipientOf<A extends Pick<Agent, 'key' | 'name' | 'kind' | 'cwd' | 'state'>>(
  message: Message,
  agents: A[],
): A | undefined {
  const live = agents.filter(({ state }) => state !== 'exited');
  return (
    live.find(({ key }) => key === message.agent) ??
    live.find(
      ({ name, kind, cwd }) => name === message.recipient && kind === message.kind && cwd === message.cwd,
    )
  );
}

/**
 * Draws a new ticket for a message, unless it has moved on since `message` was read. The result keeps the
 * status that it had, for the send to fall back on.
 */
export function reopen({ ledger }: Core, message: Message, agent: Agent): Message | undefined {
  return ledger.db.transaction(() => {
    const current = ledger.messages.get(message.id);
    if (current.status !== message.status || current.updatedAt !== message.updatedAt) return undefined;
    // What was typed into a process that has ended is in nobody's box.
    const address =
      agent.key === current.agent ? {} : { agent: agent.key, pane: agent.pane, watch: null, shown: null };
    const ticket = ledger.leases.draw(agent.key);
    const reopened = moveTo(ledger, current, { status: 'sending', reason: 'sending', ticket, ...address });
    return { ...reopened, status: current.status };
  });
}
