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

/** Where an agent keeps its transcript, and how to read one record of it. */
export interface TranscriptFormat {
  locate(agent: TranscriptLookup): Store;
  /** Undefined for any record that is not a turn's prompt, words, tool call, refusal or error. */
  read(record: unknown): TranscriptEntry | undefined;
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
