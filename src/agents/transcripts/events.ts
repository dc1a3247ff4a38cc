import { timeOf } from './record.ts';

/** What a record says of the course of a turn. Every format turns its records into these, and nothing else. */
export type TranscriptEvent = {
  /** The latest time at which the agent can have made the record, where it says. */
  at: number | undefined;
  /** Gemini writes a message again whenever it changes. The last record with an id stands for all of them. */
  id?: string;
} & (
  | { is: 'prompt'; kind: PromptKind; text: string }
  | { is: 'words'; kind: WordsKind; text: string }
  // It separates a remark such as "Let me check" from the answer that follows.
  | { is: 'tool-call' }
  // A subagent went to work in the background, or has reported.
  | { is: 'task-started' | 'task-ended'; task: string }
  // An error that the agent will try again.
  | { is: 'retry'; text: string }
  // Words or a tool call take an end back, so an error that is retried unannounced may be given as `failed`.
  | { is: 'end'; kind: EndKind; text: string }
  // A hook turned a prompt away. `prompt` is empty where the record does not repeat it.
  | { is: 'refusal'; text: string; prompt: string }
  // The conversation was taken back. Gemini also does that by itself, around an error or an interrupt.
  | { is: 'rewind'; mayBeAutomatic?: true }
  // `start`: a turn begins, ahead of its prompt. `progress`: a sign of life. `idle`: no turn or task runs any more.
  | { is: 'start' | 'progress' | 'idle' }
);

/**
 * - `new` starts a turn, and `joined` goes into the one that runs. `unmarked` may do either.
 * - `command` starts no turn, as `/status`.
 * - `report` is the agent's own, with what a task has found.
 */
export type PromptKind = 'new' | 'joined' | 'unmarked' | 'command' | 'report';

/**
 * - `message`: whole paragraphs. An `end` will tell whether they are the last.
 * - `chunk`: the same, but it may break off in mid-word.
 * - `maybe-last`: no `end` will tell, so they are the answer once the agent rests.
 * - `cut`: the start of a reply that was interrupted.
 */
export type WordsKind = 'message' | 'chunk' | 'maybe-last' | 'cut';

/**
 * - `aborted`: an interrupt or an exit in mid-turn, which the agent records alike.
 * - `command`: a command has printed its output. With a text, it failed.
 */
export type EndKind = 'answered' | 'failed' | 'interrupted' | 'aborted' | 'command';

export const TOOL_CALL: TranscriptEvent = { is: 'tool-call', at: undefined };

/** None for an empty text. */
export function prompt(kind: PromptKind, text: string, time: unknown): TranscriptEvent[] {
  return text ? [{ is: 'prompt', kind, text, at: timeOf(time) }] : [];
}

/** None for an empty text. */
export function words(kind: WordsKind, text: string, time: unknown): TranscriptEvent[] {
  return text ? [{ is: 'words', kind, text, at: timeOf(time) }] : [];
}

export function end(kind: EndKind, time: unknown, cause = ''): TranscriptEvent[] {
  return [{ is: 'end', kind, text: cause.trim(), at: timeOf(time) }];
}

export function refusal(cause: string, time: unknown, prompt = ''): TranscriptEvent[] {
  return [{ is: 'refusal', text: cause.trim(), prompt, at: timeOf(time) }];
}
