import { statSync } from 'node:fs';
import type { TranscriptEntry } from '../../agents/transcripts/format.ts';
import { orElse } from '../../errors.ts';
import { linesBackwards } from '../../files/lines.ts';
import { withoutInvisibles } from '../../message/compare.ts';
import type { AgentProcess } from '../agent-process.ts';
import { transcriptsOf } from '../transcripts/locate.ts';

/** A night's transcript runs to gigabytes, and the last answer is near its end. */
const TAIL_BYTES = 16 * 1024 * 1024;

/** A message as it was typed, and the span in which the agent took it. */
export interface Prompt {
  text: string;
  typedAt: number;
  takenBy: number;
}

/** The agent's current conversation, newest first, read only as far as it is consumed. Null with no transcript. */
export function conversationOf(agentProcess: AgentProcess): Iterable<TranscriptEntry> | null {
  const format = agentProcess.profile.transcript;
  // After a new conversation begins, an agent may still hold the old one open.
  const [latest] = transcriptsOf(agentProcess)
    .flatMap((path) => orElse([], () => [{ path, writtenAt: statSync(path).mtimeMs }]))
    .sort((a, b) => b.writtenAt - a.writtenAt);
  if (!format || !latest) return null;
  return {
    *[Symbol.iterator]() {
      for (const line of linesBackwards(latest.path, TAIL_BYTES)) {
        const said = format.read(orElse(undefined, () => JSON.parse(line)));
        if (said) yield said;
      }
    },
  };
}

/** The last words that the agent said without a break. Empty where it has said nothing. */
export function answerIn(newestFirst: Iterable<TranscriptEntry>, chunked = false): string {
  const pieces: string[] = [];
  for (const { by, text } of newestFirst) {
    if (by === 'agent') pieces.push(text);
    else if (pieces.length > 0) break;
  }
  return pieces.reverse().join(chunked ? '' : '\n\n');
}

/** Whether the agent has the last word, and had taken the prompt by then. */
export function isAnsweredIn(newestFirst: Iterable<TranscriptEntry>, prompt: Prompt): boolean {
  const words = withoutInvisibles(prompt.text);
  let hasLastWord = false;
  for (const { by, text, at } of newestFirst) {
    hasLastWord ||= by === 'agent';
    if (!hasLastWord || (at ?? Infinity) < prompt.typedAt) return false;
    if (by === 'user' && ((at ?? 0) > prompt.takenBy || withoutInvisibles(text).includes(words))) return true;
  }
  return false;
}
