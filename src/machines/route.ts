import { socketOf } from '../delivery/address.ts';
import { isOnPathFor } from '../delivery/read-command.ts';
import type { Route } from '../delivery/record.ts';
import type { SendRequest } from '../delivery/request.ts';
import type { MailLedger } from '../delivery/store.ts';
import type { Agent } from '../fleet/agent.ts';

/** The route to an agent on another host. The text goes as it is: the host makes it harmless, and types any pointer. */
export function hostRoute(
  { home, leases, messages }: MailLedger,
  host: string,
  agent: Agent,
  request: SendRequest,
): Route {
  const { text, ifBusy, noType, slash, deadline, at, after, due } = request;
  // With the link down, neither its 24 hours nor its overdue alarm may count from before it could go.
  const earliest = Math.max(at ?? 0, ...(after ?? []).map((id) => messages.get(id).progress.releasedAt ?? 0));
  return {
    agent,
    socket: socketOf(host),
    prepare: () => ({
      typedText: text,
      notes: [],
      options: { ifBusy, noType, slash, deadline, at, after, due, onPath: isOnPathFor(home, process.pid) },
      progress: {
        status: 'sending',
        ticket: leases.draw(agent.key),
        cause: null,
        late: false,
        copy: null,
        releasedAt: earliest > Date.now() ? earliest : undefined,
        remote: {},
      },
    }),
  };
}
