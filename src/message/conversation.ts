import { withoutInvisibles } from './compare.ts';
import { isOpen } from './progress.ts';
import type { Receipt } from './receipt.ts';
import type { Answer, Outcome } from './turn.ts';

/** One prompt to an agent, and what came of it. */
export interface Exchange {
  id: string;
  /** Null for a prompt that somebody typed into the pane. */
  receipt: Receipt | null;
  /** When the agent took it, or else when it was sent. Null where nothing tells. */
  at: number | null;
  /** Empty where only the answer is known. */
  text: string;
  outcome: Outcome | null;
  detail: string | null;
  answer: Answer | null;
}

const SAMPLE_CHARS = 200;
/** A screen may have lost the start of an answer, so answers are compared by their ends. */
const endOf = (text: string): string => withoutInvisibles(text.slice(-2 * SAMPLE_CHARS));
const startOf = (text: string): string => withoutInvisibles(text.slice(0, SAMPLE_CHARS)).replace(/…$/, '');

function hasSameAnswer({ answer: one }: Exchange, { answer: other }: Exchange): boolean {
  if (!one || !other) return false;
  const [a, b] = [endOf(one.text), endOf(other.text)];
  return a !== '' && b !== '' && (a.endsWith(b) || b.endsWith(a));
}

/** What was typed may have `Note:` before the text and a signature after it, or be only the read command. */
function isPromptOf({ text, id }: Exchange, prompt: string): boolean {
  if (prompt.includes(`read ${id}`)) return true;
  const [sent, typed] = [startOf(text), startOf(prompt.replace(/\n\(From the agent .*$/, ''))];
  const candidates = [typed, typed.replace(/^Note:/, '')];
  const isCut = prompt.endsWith('…') || prompt.length >= SAMPLE_CHARS;
  return candidates.some((each) => each !== '' && (isCut ? sent.startsWith(each) : sent === each));
}

/** The turn that each message started. A message has at most one, so a person's own "continue" still shows. */
function turnsOf(messages: Exchange[], turns: Exchange[]): Map<Exchange, Exchange> {
  const typed = messages.filter(({ receipt }) => receipt?.typed || receipt?.status === 'delivered');
  const pairs = turns.flatMap((turn) => {
    // A turn with no time is the latest, and so can belong only to the last message that arrived.
    const rivals = turn.at === null ? typed.filter(({ outcome }) => outcome !== null).slice(-1) : typed;
    return rivals
      .filter((message) => (turn.text ? isPromptOf(message, turn.text) : hasSameAnswer(message, turn)))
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

/** An agent's messages and the turns that no message started, oldest first. Undelivered mail comes last. */
export function mergeConversation(messages: Exchange[], turns: Exchange[]): Exchange[] {
  const isWaiting = ({ receipt }: Exchange): boolean => receipt !== null && isOpen(receipt.status);
  const timeOf = ({ at }: Exchange): number => at ?? Number.MAX_SAFE_INTEGER;
  const inOrder = (exchanges: Exchange[]): Exchange[] =>
    exchanges.toSorted((a, b) => Number(isWaiting(a)) - Number(isWaiting(b)) || timeOf(a) - timeOf(b));
  const started = turnsOf(inOrder(messages), turns);
  // Where nobody watched the turn, or an older host stores no answers, only the agent itself has the answer.
  const completed = messages.map((message) =>
    message.outcome === 'unknown' ? { ...message, answer: started.get(message)?.answer ?? null } : message,
  );
  const taken = new Set(started.values());
  return inOrder([...completed, ...turns.filter((turn) => !taken.has(turn))]);
}
