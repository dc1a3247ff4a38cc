import type { RecordPlace } from './progress.ts';

/** What became of a turn. `answered` does not claim that the work is good. */
export const OUTCOMES = ['working', 'blocked', 'answered', 'failed', 'interrupted', 'unknown'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const MAX_ANSWER_BYTES: number = 1024 * 1024;

/** What is known of the turn that took a prompt. */
export interface Turn {
  outcome: Outcome;
  /** Why it failed, what its dialog asks, or why nothing is known. */
  detail: string | null;
  /** When it came to this outcome. Null where only the time of this look is known. */
  since: number | null;
  /** For an answered turn, the agent's last words. They are empty after a command that started no turn. */
  answer?: Answer | undefined;
}

export interface Answer {
  text: string;
  /** From the screen, it is wrapped as the pane wrapped it, and may have lost its start. */
  source: 'transcript' | 'screen';
  /** Its host has cut it already. */
  isCut?: boolean | undefined;
}

/** A delivered message, as far as it is needed in order to find its turn. */
export interface Prompt {
  id: string;
  /** The key and the kind of the agent that took it. */
  agent: string;
  kind: string;
  /** What was typed. */
  text: string;
  typedAt: number | null;
  takenAt: number;
  /** Null where the screen or a read proved it. */
  record: RecordPlace | null;
  /** Set where the agent read it with `readback read`. Its turn is the one in which this code was printed. */
  readCode: string | null;
  /** What readback has typed into this agent since. */
  laterTexts?(): string[];
}

/** An `outcomeDetail` starts so where the turn failed at a usage limit, which passes by itself. */
export const USAGE_LIMIT = 'usage limit';

/** Its outcome will change. */
export function isUnderWay(outcome: Outcome | null): boolean {
  return outcome === 'working' || outcome === 'blocked';
}

/** The answer as it is kept: its first 1 MiB. */
export function cutAnswer(text: string): { text: string; isCut: boolean } {
  if (Buffer.byteLength(text) <= MAX_ANSWER_BYTES) return { text, isCut: false };
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_ANSWER_BYTES));
  return { text: text.slice(0, read), isCut: true };
}
