import type { TranscriptEntry } from '../../agents/transcripts/format.ts';
import { withoutInvisibles } from '../../message/compare.ts';
import type { Observation } from '../observation.ts';
import { writtenAt } from '../transcripts/locate.ts';
import { conditionOf, lastEntries } from '../transcripts/log.ts';
import { ownTranscripts } from '../transcripts/own.ts';

/** A message as it was typed, and the span in which the agent took it. */
export interface Prompt {
  text: string;
  typedAt: number;
  takenBy: number;
}

/**
 * The agent's current conversation, newest first, read only as far as it is consumed. Null with no transcript that
 * is certainly its own.
 */
export function conversationOf(agent: Observation): Iterable<TranscriptEntry> | null {
  const format = agent.profile.transcript;
  if (!format) return null;
  // After a new conversation begins, an agent may still hold the old one open.
  const [latest] = ownTranscripts(agent).sort((a, b) => writtenAt(b) - writtenAt(a));
  if (!latest || conditionOf(format, latest) !== 'known') return null;
  return { [Symbol.iterator]: () => lastEntries(format, latest) };
}

/** The last words that the agent said without a break. Empty where it has said nothing. */
export function answerIn(newestFirst: Iterable<TranscriptEntry>, chunked = false): string {
  const pieces: string[] = [];
  for (const { by, text } of newestFirst) {
    if (isAgents(by)) pieces.push(text);
    else if (pieces.length > 0) break;
  }
  return pieces.reverse().join(chunked ? '' : '\n\n');
}

/** Whether the agent has the last word, and had taken the prompt by then. */
export function isAnsweredIn(newestFirst: Iterable<TranscriptEntry>, prompt: Prompt): boolean {
  const words = withoutInvisibles(prompt.text);
  let hasLastWord = false;
  for (const { by, text, at } of newestFirst) {
    hasLastWord ||= isAgents(by);
    if (!hasLastWord || (at ?? Infinity) < prompt.typedAt) return false;
    if (by === 'user' && ((at ?? 0) > prompt.takenBy || withoutInvisibles(text).includes(words))) return true;
  }
  return false;
}

function isAgents(by: TranscriptEntry['by']): boolean {
  return by === 'agent' || by === 'error';
}
