import { hostOf } from '../delivery/address.ts';
import type { Exchange } from '../delivery/conversation.ts';
import { isOpen } from '../delivery/progress.ts';
import type { Reply } from '../delivery/reply.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Context } from '../machines/context.ts';
import { machineOf } from '../machines/machine.ts';
import { receiptFor, receiptForCaller, withAnswer } from '../machines/receipts.ts';
import type { Answer } from '../turns/turn.ts';
import { type FollowOptions, followToAnswer, markTurnsRead } from './follow.ts';

export { withAnswer };

const MAX_MESSAGES = 1000;
const MAX_CHARACTERS = 16_000_000;

interface Conversation {
  exchanges: Exchange[];
  /** There are earlier messages than these. */
  isCut: boolean;
}

/** Looks again, and returns each message's receipt with its answer. A wait lasts until all their turns have ended. */
export async function reply(context: Context, ids: string[], options: FollowOptions = {}): Promise<Reply[]> {
  const messages = await followToAnswer(context, [...new Set(ids)], options);
  markTurnsRead(context, messages);
  return messages.map((message) => withAnswer(context, receiptForCaller(context, message)));
}

/** The answer to an agent's latest prompt, as plain text. Null where it has given none to that one, or has exited. */
export function lastReply(context: Context, key: string): Promise<Answer | null> {
  return machineOf(context, key).lastReply({ key });
}

/** An agent's latest turns, whoever typed them. */
export async function recentTurns(
  context: Context,
  { key, task }: Pick<Agent, 'key' | 'task'>,
): Promise<Exchange[]> {
  const turns = await machineOf(context, key).recentTurns({ key, task: task ?? '' });
  return turns.map((turn) => ({ ...turn, receipt: null }));
}

/** The operator has looked at this agent, so it is no longer `unread`. A host keeps its own marks. */
export function markRead({ server }: Context, key: string): void {
  if (!hostOf(key)) server.fleet.markRead(key, Date.now());
}

/**
 * The latest messages to an agent with their answers, from the ledger alone. Texts that are in `known`, an earlier
 * result, are not read again.
 */
export function conversation(
  context: Context,
  { key, name }: Pick<Agent, 'key' | 'name'>,
  known: Exchange[] = [],
): Conversation {
  const { messages } = context.ledger;
  const socket = context.server.socket;
  const before = new Map(known.map((exchange) => [exchange.id, exchange]));
  // Mail that waited for an agent of this name goes to the one that was started in its place.
  const inherited = messages
    .open()
    .filter((message) => message.agent !== key && message.recipient === name)
    .filter((message) => (hostOf(key) ? hostOf(message.socket) === hostOf(key) : message.socket === socket));
  const own = messages.log({ to: { isNamed: () => false, keys: [key] }, limit: MAX_MESSAGES + 1 });
  const all = [...own, ...inherited];

  const exchanges: Exchange[] = [];
  let characters = 0;
  for (const message of all.toReversed()) {
    if (exchanges.length === MAX_MESSAGES || characters > MAX_CHARACTERS) break;
    const receipt = receiptFor(context, message);
    const { id, status, outcome, outcomeDetail, evidence, createdAt } = receipt;
    const text = before.get(id)?.text ?? messages.text(message.body);
    const answer = before.get(id)?.answer ?? storedAnswer(withAnswer(context, receipt));
    const detail = isOpen(status) ? receipt.detail : outcomeDetail;
    exchanges.push({ id, receipt, at: evidence?.at ?? createdAt, text, outcome, detail, answer });
    characters += text.length + (answer?.text.length ?? 0);
  }
  return { exchanges: exchanges.reverse(), isCut: exchanges.length < all.length };
}

function storedAnswer({ answer, answerSource, answerCut }: Reply): Exchange['answer'] {
  return answer === null ? null : { text: answer, source: answerSource ?? 'screen', isCut: answerCut };
}
