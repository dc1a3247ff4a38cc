import { withoutInvisibles } from '../system/text.ts';
import type { PastTurn } from '../turns/turn.ts';
import { isOpen } from './progress.ts';
import type { Receipt } from './receipt.ts';

const SAMPLE_CHARS = 200;

/** A turn, or a message that has yet to start one. */
export interface Exchange extends PastTurn {
  /** Null for a prompt that somebody typed into the pane. */
  receipt: Receipt | null;
  /** For a turn with no time: when it was the agent's latest. */
  readAt?: number;
}

/** An agent's messages and the turns that no message started, oldest first. Undelivered mail comes last. */
export function mergeConversation(messages: Exchange[], turns: Exchange[]): Exchange[] {
  const isWaiting = ({ receipt }: Exchange): boolean => receipt !== null && isOpen(receipt.status);
  const inOrder = (exchanges: Exchange[]): Exchange[] =>
    exchanges.toSorted((a, b) => Number(isWaiting(a)) - Number(isWaiting(b)) || timeOf(a) - timeOf(b));
  const started = turnsOf(inOrder(messages), turns);
  // Where nobody watched the turn, only the agent itself has the answer.
  const completed = messages.map((message) =>
    message.outcome === 'unknown' ? { ...message, answer: started.get(message)?.answer ?? null } : message,
  );
  const taken = new Set(started.values());
  return inOrder([...completed, ...turns.filter((turn) => !taken.has(turn))]);
}

/** A screen may have lost the start of an answer, so answers are compared by their ends. */
const endOf = (text: string): string => withoutInvisibles(text.slice(-2 * SAMPLE_CHARS));
const startOf = (text: string): string => withoutInvisibles(text.slice(0, SAMPLE_CHARS)).replace(/…$/, '');

function timeOf({ at, readAt }: Exchange): number {
  return at ?? readAt ?? Number.MAX_SAFE_INTEGER;
}

function hasSameAnswer({ answer: one }: Exchange, { answer: other }: Exchange): boolean {
  if (!one || !other) return false;
  const [a, b] = [endOf(one.text), endOf(other.text)];
  return a !== '' && b !== '' && (a.endsWith(b) || b.endsWith(a));
}

/**
 * Tells the messages that a prompt can have come from. It may have `Note:` before the text, a signature or other
 * queued messages after it, or be only the read command.
 */
function matcherFor(prompt: string): (id: string, start: string) => boolean {
  const readId = / read (\w+)$/.exec(prompt.slice(-SAMPLE_CHARS).trimEnd())?.[1];
  const head = prompt.slice(0, SAMPLE_CHARS);
  const forms = [head, head.replace(/^Note: /, '')].map((each) => each.replace(/\s\(From the agent .*/s, ''));
  const wholes = forms.flatMap((each) => [each, each.split('\n\n', 1)[0] ?? '']).map(startOf);
  const starts =
    prompt.endsWith('…') || prompt.length >= SAMPLE_CHARS ? forms.map(startOf).filter(Boolean) : [];
  return (id, start) =>
    id === readId || wholes.includes(start) || starts.some((each) => start.startsWith(each));
}

/** The turn that each message started. A message has at most one, so a person's own "continue" still shows. */
function turnsOf(messages: Exchange[], turns: Exchange[]): Map<Exchange, Exchange> {
  const typed = messages.filter(({ receipt }) => receipt?.typed || receipt?.status === 'delivered');
  const starts = new Map(typed.map((message) => [message, startOf(message.text)]));
  const pairs = turns.flatMap((turn) => {
    const isPromptOf = matcherFor(turn.text);
    // The latest turn can belong only to the last message that had arrived.
    const hadArrived = (message: Exchange): boolean =>
      message.outcome !== null && timeOf(message) <= timeOf(turn);
    const rivals = turn.at === null ? typed.filter(hadArrived).slice(-1) : typed;
    return rivals
      .filter((message) =>
        turn.text ? isPromptOf(message.id, starts.get(message) ?? '') : hasSameAnswer(message, turn),
      )
      .map((message) => ({ message, turn, gap: Math.abs((message.at ?? 0) - (turn.at ?? 0)) }));
  });
  const found = new Map<Exchange, Exchange>();
  const taken = new Set<Exchange>();
  for (const { message, turn } of pairs.sort((a, b) => a.gap - b.gap)) {
    if (found.has(message) || taken.has(turn)) continue;
    found.set(message, turn);
    taken.add(turn);
  }
  return found;
}
