/** What may be asked about one running agent in order to find its transcript. Failures give empty answers. */
export interface TranscriptLookup {
  /** The agent's process and those below it. Two agents often share a folder, but never a process. */
  pids: number[];
  env: NodeJS.ProcessEnv;
  home: string;
  readJson(path: string): unknown;
  /** The first few kilobytes of a file. */
  head(path: string): string;
  exists(path: string): boolean;
  list(folder: string): string[];
  openFiles(): string[];
}

export interface TranscriptEntry {
  /** A tool call has no text. It separates remarks such as "Let me check" from the answer that follows. */
  by: 'user' | 'agent' | 'tool';
  text: string;
  /** The latest time at which the agent can have made the record, where it says. */
  at: number | undefined;
}

/** Where an agent keeps its JSONL transcript, and how to read one record of it. */
export interface TranscriptFormat {
  /** The files of the agent's current conversation. One may not exist until the first message. */
  locate(agent: TranscriptLookup): string[];
  /** Undefined for any record that is not a message taken from the user, words said to them, or a tool call. */
  read(record: unknown): TranscriptEntry | undefined;
  /** An answer is recorded in pieces that may break off anywhere, rather than in whole paragraphs. */
  chunked?: boolean;
}

export const TOOL_CALL: TranscriptEntry = { by: 'tool', text: '', at: undefined };

/** The value at a dotted path, in JSON of any shape. */
export function valueAt(json: unknown, path: string): unknown {
  return path
    .split('.')
    .reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], json);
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
  const at = typeof time === 'string' ? Date.parse(time) : Number(time);
  return text ? { by, text, at: at || undefined } : undefined;
}
