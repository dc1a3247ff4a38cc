import type { State } from '../agents/reading.ts';
import { hostOf } from './address.ts';
import type { Message } from './message.ts';

export interface Addressee {
  key: string;
  name: string;
  kind: string;
  cwd: string;
  state: State;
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

function isSuccessor({ name, kind, cwd }: Addressee, message: Message): boolean {
  return name === message.recipient && kind === message.kind && cwd === message.cwd;
}
