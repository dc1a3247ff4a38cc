import { failureIn } from '../agents/ending.ts';
import type { Reading } from '../agents/reading.ts';

/** What became of a turn. `answered` does not claim that the work is good. */
export const OUTCOMES = ['working', 'blocked', 'answered', 'failed', 'interrupted', 'unknown'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** `transient`: a 429, a 5xx or the network. `context`: it is full. `cut`: an output limit or a filter. */
export const FAILURE_KINDS = [
  'usage-limit',
  'transient',
  'auth',
  'context',
  'cut',
  'empty',
  'exited',
  'check',
  'question',
  'other',
] as const;
export type FailureKind = (typeof FAILURE_KINDS)[number];

/** What work that is under way may be waiting for, other than its model. */
export const WAITS = ['dialog', 'usage-limit', 'background', 'delegates', 'check', 'recovery'] as const;
export type Wait = (typeof WAITS)[number];

/** What shows no progress: the model, a tool, a shell left in the background, or a later turn that holds up a report. */
export const STALLS = ['model', 'tool', 'background', 'later-turn'] as const;
export type Stall = (typeof STALLS)[number];

export const MAX_ANSWER_BYTES: number = 1024 * 1024;

/** What is known of the turn that took a prompt. */
export interface Turn {
  outcome: Outcome;
  /** Why it failed, what its dialog asks, or why nothing is known. */
  detail: string | null;
  /** For a failed turn, the kind of failure. */
  failure?: FailureKind | undefined;
  waitsFor?: Wait | undefined;
  /** When the work is expected to go on. For one that failed on a usage limit, when the limit ends. */
  resumesAt?: number | undefined;
  /** The last sign of progress. */
  progressAt?: number | undefined;
  /** Set while it has shown no progress for `stall_after`. */
  stall?: Stall | undefined;
  /** When it came to this outcome. Null where only the time of this look is known. */
  since: number | null;
  /** The agent's closing words, or those so far if it was cut. They are empty after a command that started no turn. */
  answer?: Answer | undefined;
}

export interface Answer {
  text: string;
  /** From the screen, it is wrapped as the pane wrapped it, and may have lost its start. */
  source: 'transcript' | 'screen';
  /** Its host has cut it already. */
  isCut?: boolean | undefined;
}

/** One prompt in an agent's conversation, and what came of it. */
export interface PastTurn {
  id: string;
  /** When the agent took it, or else when it was sent. Null where nothing tells. */
  at: number | null;
  /** Empty where only the answer is known. */
  text: string;
  outcome: Outcome | null;
  detail: string | null;
  answer: Answer | null;
}

/** A delivered message, as far as it is needed in order to find its turn. */
export interface Prompt {
  id: string;
  /** The kind of the agent that took it. */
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

/** Where a record is. `offset` grows with each record of a transcript: a byte position, or a row's number. */
export interface RecordPlace {
  path: string;
  offset: number;
}

export const WORKING: Turn = { outcome: 'working', detail: null, since: null };
export const IN_BACKGROUND: Turn = { ...WORKING, waitsFor: 'background' };

/** What follows a slash command, if anything does. */
export function argumentsOf(typed: string): string | undefined {
  return /^\/[\w:-]+\s+(\S.*)/s.exec(typed)?.[1];
}

/** Its outcome will change. */
export function isUnderWay(outcome: Outcome | null): boolean {
  return outcome === 'working' || outcome === 'blocked';
}

/** Its outcome cannot change. An agent may take up other work that has ended. */
export function isFinal(outcome: Outcome | null): boolean {
  return outcome === 'answered' || outcome === 'interrupted';
}

/** `kind` is what a record or a profile says. Without that, a usage limit on the screen tells, and then the words. */
export function failure(words: string, since: number | null, kind?: FailureKind, reading?: Reading): Turn {
  const failure = kind ?? (reading?.limit ? 'usage-limit' : (failureIn(words) ?? 'other'));
  const silence = failure === 'empty' ? 'the reply was empty' : 'the agent gave no cause';
  const cause = words || reading?.limit?.notice || silence;
  return {
    outcome: 'failed',
    failure,
    detail: failure === 'usage-limit' ? `usage limit: ${cause}` : cause,
    since,
  };
}

/** Whether an answer's last paragraph asks something. A list of choices counts as part of the paragraph above it. */
export function endsWithQuestion(answer: string): boolean {
  const prose = answer.replace(/```.*?(```|$)/gs, 'code').replace(/`[^`\n]*`/g, 'code');
  const paragraphs = prose.trim().split(/\n\s*\n/);
  const start = paragraphs.findLastIndex((paragraph) => !/^\s*([-*•]|\w[.)])\s/.test(paragraph));
  return /\?["'”’)*_]*(\s|$)|[？؟]/.test(paragraphs.slice(Math.max(start, 0)).join('\n'));
}

/** The answer as it is kept: its first 1 MiB. */
export function cutAnswer(text: string): { text: string; isCut: boolean } {
  if (Buffer.byteLength(text) <= MAX_ANSWER_BYTES) return { text, isCut: false };
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_ANSWER_BYTES));
  return { text: text.slice(0, read), isCut: true };
}
