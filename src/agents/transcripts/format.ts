import type { Store, TranscriptLookup } from './store.ts';

export interface TranscriptEntry {
  /**
   * `tool`: a call, with no text. It separates remarks such as "Let me check" from the answer that follows.
   * `hook`: a hook turned a prompt away. `error`: the agent says why it has no answer.
   */
  by: 'user' | 'agent' | 'tool' | 'hook' | 'error';
  text: string;
  /** The prompt that a hook turned away, where the record repeats it. */
  refused?: string;
  /** The latest time at which the agent can have made the record, where it says. */
  at: number | undefined;
  /** Gemini writes a message again whenever it changes. The last record with an id stands for all of them. */
  id?: string;
}

/**
 * What a record says of the course of a turn. It applies after the record's own entry, if it has one.
 *
 * - `answered`, `failed`, `interrupted`: the turn ended so. Words or a tool call before the next prompt take that
 *   back, so an error that is retried unannounced may be given as `failed`, and any refused tool as `interrupted`.
 * - `retrying`: an error that the agent will try again. Its words are the cause if nothing more comes.
 * - `began`: a turn starts, ahead of its prompt's record.
 * - `joined`: the prompt in this record went into the running turn. A prompt that follows a tool call or another
 *   prompt, with no end between them, is taken so anyway, unless the format has `marksJoins`.
 * - `command`: the prompt in this record, or the last one, is a command that starts no turn. With words, it failed.
 * - `rewound`: the conversation was taken back to an earlier point.
 * - `whole`: the model's reply, whose record is still to come, was received to its end.
 * - `delegated`, `returned`: the subagent `task` went to work in the background, or has reported. A prompt in the
 *   record of its report is the agent's own, and goes on with the turn that started it. With no `task`, the turn
 *   is over and none is at work any more.
 */
export interface TurnMark {
  is:
    | 'answered'
    | 'failed'
    | 'interrupted'
    | 'retrying'
    | 'began'
    | 'joined'
    | 'command'
    | 'rewound'
    | 'whole'
    | 'delegated'
    | 'returned';
  at: number | undefined;
  /** The cause, in the agent's words. */
  words?: string;
  task?: string;
}

/** Where an agent keeps its transcript, and how to read one record of it. */
export interface TranscriptFormat {
  locate(agent: TranscriptLookup): Store;
  /** Undefined for any record that is not a turn's prompt, words, tool call, refusal or error. */
  read(record: unknown): TranscriptEntry | undefined;
  /** Asked of every record, whatever `read` made of it. */
  mark?(record: unknown): TurnMark | undefined;
  /** Every answer gets an `answered` mark. Without this, last words are an answer once the agent is at rest. */
  marksAnswers?: boolean;
  /** Every reply that was not cut short comes after a `whole` mark. Nothing else tells the two apart. */
  marksWhole?: boolean;
  /** It also rewinds by itself around an error or an interrupt, so `rewound` counts only after an answer. */
  rewindsItself?: boolean;
  /** An exit in mid-turn is recorded just as a person's interrupt is. */
  abortsAtExit?: boolean;
  /** Every prompt that joins a running turn gets a `joined` mark, so any other starts a turn. */
  marksJoins?: boolean;
  /** Whether a record that `read` passed over is of a known kind, which may repeat a prompt and proves nothing. */
  knows(record: unknown): boolean;
  /** True where old turns begin to be written again as if they were new, and false where that ends. */
  replays?(record: unknown): boolean | undefined;
  /** Whether a transcript that begins so is one that no pid or open file ties to its agent. */
  isShared?(head: string): boolean;
  /** An answer is recorded in pieces that may break off anywhere, rather than in whole paragraphs. */
  chunked?: boolean;
  /** Messages that waited together are taken as one prompt, with a blank line between them. */
  joinsQueue?: boolean;
  /**
   * For a store in SQLite, where a transcript's path is `FILE#SESSION`: a query for the records of session `?1`.
   * Its columns are `line` (JSON), `position`, and `isSettled`, which is false while the record may yet change.
   */
  rows?: string;
  /** For a transcript that is one JSON document: the field that lists its records. */
  records?: string | undefined;
  /** A prompt is recorded only once its turn is over, which is too late to prove a delivery. */
  isLate?: boolean | undefined;
  /** Whether a live status file says that a turn is running. */
  isBusy?: ((agent: TranscriptLookup) => boolean) | undefined;
}

export const TOOL_CALL: TranscriptEntry = { by: 'tool', text: '', at: undefined };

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
export function entryFrom(
  by: TranscriptEntry['by'],
  content: unknown,
  time: unknown,
): TranscriptEntry | undefined {
  const texts = [content]
    .flat()
    .map((block) => (/^text$/i.test(String(valueAt(block, 'type'))) ? valueAt(block, 'text') : block));
  const text = texts.filter((each) => typeof each === 'string').join('\n');
  return text ? { by, text, at: timeOf(time) } : undefined;
}

export function refusalFrom(words: string, time: unknown, refused = ''): TranscriptEntry {
  return { by: 'hook', text: words.trim(), refused, at: timeOf(time) };
}

export function markFrom(is: TurnMark['is'], time: unknown, words = ''): TurnMark {
  return { is, at: timeOf(time), words: words.trim() };
}
