import type { Agent } from '../../fleet/agent.ts';
import { hostOf } from '../../hosts/address.ts';
import type { AlarmCause } from '../../ledger/alarms.ts';
import type { Message } from '../../ledger/message.ts';

export const EXPIRY_MS: number = 24 * 3_600_000;

export type Addressee = Pick<Agent, 'key' | 'name' | 'kind' | 'cwd' | 'state'>;

/** The agent that a message is for: the same process, or the same name, kind and folder after a restart. */
export function recipientOf<A extends Addressee>(message: Message, agents: A[]): A | undefined {
  const host = hostOf(message.agent);
  const addressed = agents.find(({ key }) => key === message.agent);
  if (addressed && addressed.state !== 'exited') return addressed;
  // It left under another name, so whoever has the old one now is its neighbour, and no restart of it.
  if (addressed && addressed.name !== message.recipient) return undefined;
  return agents.find(
    (agent) => agent.state !== 'exited' && hostOf(agent.key) === host && isSuccessor(agent, message),
  );
}

export function isSuccessor({ name, kind, cwd }: Addressee, message: Message): boolean {
  return name === message.recipient && kind === message.kind && cwd === message.cwd;
}

/** Mail that a courier may type. What was typed once is never typed again without a person asking. */
export function awaitsCourier({ status, typedAt, createdAt }: Message, now: number): boolean {
  return status === 'inbox' && typedAt === null && now - createdAt < EXPIRY_MS;
}

/** The next message for each agent that has any, unless an earlier one is still on its way. `open` is oldest first. */
export function nextInLine<A extends Addressee>(open: Message[], agents: A[], now: number): [A, Message][] {
  const occupied = new Set(
    open.filter(({ status }) => status === 'sending' || status === 'pending').map(({ agent }) => agent),
  );
  const next = new Map<A, Message>();
  for (const message of open.filter((each) => awaitsCourier(each, now))) {
    const agent = recipientOf(message, agents);
    if (agent && !occupied.has(agent.key) && !next.has(agent)) next.set(agent, message);
  }
  return [...next];
}

/** Every alarm that an open message has earned by now. */
export function alarmsDue(
  { status, createdAt, options }: Message,
  now: number,
  overdueMs: number,
): AlarmCause[] {
  const due: [AlarmCause, boolean][] = [
    ['unconfirmed', status === 'unconfirmed'],
    ['overdue', now - createdAt >= overdueMs],
    ['deadline', now >= (options.deadline ?? Infinity)],
    ['expired', now - createdAt >= EXPIRY_MS],
  ];
  return due.filter(([, isDue]) => isDue).map(([cause]) => cause);
}
