import type { State } from '../agents/reading.ts';
import type { Message } from './message.ts';

// How the name and key of an agent, and the socket of a message, tell which host they belong to.

const PREFIX = 'ssh:';

/** What stands for a host where a message names its tmux server. No path starts so. */
export function socketOf(host: string): string {
  return `${PREFIX}${host}`;
}

/** A host's own key for an agent, made unlike any key of this machine. */
export function keyOn(host: string, key: string): string {
  return `${socketOf(host)}:${key}`;
}

/** The host of a message's socket or of an agent's key. Null for this machine. */
export function hostOf(address: string): string | null {
  return address.startsWith(PREFIX) ? (address.split(':')[1] ?? null) : null;
}

export function ownKey(key: string): string {
  return key.split(':').slice(2).join(':');
}

/** `mgr-web`, for `build1:mgr-web`. */
export function ownName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

export function hostFor({ socket }: Message): string {
  return hostOf(socket) ?? socket;
}

/** A message's idempotency key on its host. An id alone is too short to differ among all who send there. */
export function forwardingKey({ id, batch, options, idempotencyKey }: Message): string {
  // The host makes a follow-up or a plan's step, and so chooses its key.
  return ((options.continues || options.plan) && idempotencyKey) || `${id}-${batch}`;
}

export interface Addressee {
  key: string;
  name: string;
  kind: string;
  cwd: string;
  state: State;
  startedAt?: number | undefined;
}

/** The agent that a message is for: the same process, or the same name, kind and folder after a restart. */
export function recipientOf<A extends Addressee>(message: Message, agents: A[]): A | undefined {
  const host = hostOf(message.agent);
  const addressed = agents.find(({ key }) => key === message.agent);
  if (addressed && addressed.state !== 'exited') return addressed;
  // It was renamed before it exited, so an agent with its old name is a neighbour, and no restart of it.
  if (addressed && addressed.name !== message.recipient) return undefined;
  return agents.find(
    (agent) => agent.state !== 'exited' && hostOf(agent.key) === host && isSuccessor(agent, message),
  );
}

export function isAddressedTo(agent: Addressee, message: Message): boolean {
  // Mail to a host that had never been reached knows its recipient by name alone.
  const isByName = message.kind === '' && message.recipient === agent.name;
  return message.agent === agent.key || isSuccessor(agent, message) || isByName;
}

function isSuccessor({ name, kind, cwd, startedAt = Infinity }: Addressee, message: Message): boolean {
  // A started agent may have had no process yet, and so no kind, or have since moved into a worktree.
  const isSameStart = startedAt <= message.createdAt;
  return name === message.recipient && (isSameStart || (kind === message.kind && cwd === message.cwd));
}
