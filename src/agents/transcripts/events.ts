import { isBadJson, orElse } from '../../system/errors.ts';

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

/** Undefined for a line that is not JSON. */
export function parseRecord(line: string): unknown {
  return orElse(undefined, isBadJson, () => JSON.parse(line));
}

/** The value at a dotted path, in JSON of any shape. */
export function valueAt(json: unknown, path: string): unknown {
  return path
    .split('.')
    .reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], json);
}

/** Empty where the value is not a string. */
export function stringAt(json: unknown, path: string): string {
  const value = valueAt(json, path);
  return typeof value === 'string' ? value : '';
}

export function listAt(json: unknown, path: string): unknown[] {
  return [valueAt(json, path) ?? []].flat();
}

export function timeOf(time: unknown): number | undefined {
  return (typeof time === 'string' ? Date.parse(time) : Number(time)) || undefined;
}

/** A count since 1970 that is smaller than this is of seconds. */
const MIN_MILLISECONDS = 1e11;

/** The time in the first of these fields that has one. A whole second counts as its last moment. */
export function timeIn(record: unknown, paths: string[]): number | undefined {
  const value = paths.map((path) => valueAt(record, path)).find(timeOf);
  const time = timeOf(value);
  if (time === undefined) return undefined;
  const isWholeSecond =
    typeof value === 'string' ? !/:\d\d[.,]\d/.test(value) : time < MIN_MILLISECONDS && time % 1 === 0;
  return Math.ceil(time < MIN_MILLISECONDS ? time * 1000 : time) + (isWholeSecond ? 999 : 0);
}

/** Content is a string, a `{type: 'text', text}` block, or a list of blocks. */
export function textIn(content: unknown): string {
  return [content]
    .flat()
    .map((block) => (/^text$/i.test(String(valueAt(block, 'type'))) ? valueAt(block, 'text') : block))
    .filter((each) => typeof each === 'string')
    .join('\n');
}

/** The cause in `[API Error: 400 Bad request]`, or in the JSON of a provider's error, without what wraps it. */
export function causeIn(error: string): string {
  const bare = /^\[API Error: (.*)\]/s.exec(error)?.[1] ?? error;
  const [, status = '', json = ''] = /^(\d{3})?:? ?(\{.*\})$/s.exec(bare) ?? [];
  const body = parseRecord(json);
  const message = stringAt(body, 'error.message') || stringAt(body, 'message');
  return message ? `${status || (valueAt(body, 'error.code') ?? '')} ${message}`.trim() : bare;
}
