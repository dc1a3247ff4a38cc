import type { TranscriptEvent } from '../../agents/transcripts/events.ts';
import { withoutInvisibles } from '../../system/text.ts';
import type { RecordPlace } from '../../turns/turn.ts';
import type { Transcript } from './read.ts';

/** Of the records with other words than ours, only the latest are kept. */
const OTHER_RECORDS = 50;
/** A shorter text turns up inside other strings by chance. */
const DISTINCT_CHARS = 24;

/** What an agent's transcripts have gained since the first of the candidates was typed. */
export interface TranscriptView {
  /**
   * `readable`: the agent writes one that readback can read. `awaited`: its first message should create one.
   * `none`: it keeps none, or that is missing, locked or in an unknown format.
   */
  state: 'readable' | 'awaited' | 'none';
  /** Oldest first. Those of a transcript that is known to be another pane's are left out. */
  records: TranscriptRecord[];
}

export interface TranscriptRecord extends RecordPlace {
  /** `prompt`: the agent took this text, as a message or as a slash command. `refusal`: a hook turned it away. */
  kind: 'prompt' | 'refusal';
  /** The text as it was typed, without the agent's wrapping. Empty for a refusal that does not repeat it. */
  text: string;
  /** For a refusal, the hook's words. */
  words?: string;
  at: number | undefined;
  /** For a message that has no mark in this transcript, it stands for a missing `at`. */
  fileBornAt?: number;
  /** The transcript is known to be this pane's. Otherwise another agent of its kind could have written it. */
  isOwn: boolean;
}

export interface TypedText {
  /** Without invisibles. */
  words: string;
  /** It may have waited in the queue beside others. */
  wasQueued: boolean;
}

/** The prompts and refusals in one transcript from an offset on. Each byte is read once. */
export class Tail {
  readonly from: number;
  /** `isOwn` stays false until the transcript is known to be its pane's. */
  records: TranscriptRecord[] = [];
  /** Our texts that turned up in a record of an unknown kind, as after an update that renames one. */
  readonly inUnknownRecords = new Set<string>();
  readonly transcript: Transcript;
  readonly #newRecords: ReturnType<Transcript['follow']>;

  constructor(transcript: Transcript, from: number) {
    this.transcript = transcript;
    this.from = from;
    this.#newRecords = transcript.follow(from);
  }

  /** Reads what is new. */
  follow(typed: TypedText[]): void {
    const isOurs = ({ text }: TranscriptRecord): boolean =>
      typed.some(({ words }) => words === withoutInvisibles(text));
    const before = this.records.length;
    for (const { line, record, events, start } of this.#newRecords()) {
      this.records.push(...events.flatMap((event) => this.#recordsOf(event, start, typed)));
      if (events.length > 0 || this.transcript.format.knows(record)) continue;
      const strings = stringsIn(record ?? line).map(withoutInvisibles);
      for (const { words } of typed)
        if (strings.some((each) => holds(each, words))) this.inUnknownRecords.add(words);
    }
    const old = this.records.length - OTHER_RECORDS;
    if (this.records.length > before)
      this.records = this.records.filter((record, index) => index >= old || isOurs(record));
  }

  #recordsOf(event: TranscriptEvent, offset: number, typed: TypedText[]): TranscriptRecord[] {
    const { path, format } = this.transcript;
    const place = { path, offset, at: event.at, isOwn: false };
    if (event.is === 'refusal') return [{ ...place, kind: 'refusal', text: event.prompt, words: event.text }];
    if (event.is !== 'prompt') return [];
    const texts = format.joinsQueue ? splitJoined(event.text, typed) : [event.text];
    // Each needs a place of its own, and the line is longer than their number.
    return texts.map((each, index) => ({ ...place, offset: offset + index, kind: 'prompt', text: each }));
  }
}

function holds(text: string, words: string): boolean {
  return words.length < DISTINCT_CHARS ? text === words : text.includes(words);
}

function stringsIn(json: unknown): string[] {
  if (typeof json === 'string') return [json];
  return typeof json === 'object' && json !== null ? Object.values(json).flatMap(stringsIn) : [];
}

/** Cuts our queued texts out of a prompt in which the agent joined several messages. */
function splitJoined(text: string, typed: TypedText[]): string[] {
  const queued = typed.filter(({ wasQueued }) => wasQueued).map(({ words }) => words);
  const whole = withoutInvisibles(text);
  if (typed.some(({ words }) => words === whole) || !queued.some((words) => whole.includes(words)))
    return [text];
  const paragraphs = text.split('\n\n');
  const bare = paragraphs.map(withoutInvisibles);
  const joined = (from: number, to?: number): string => paragraphs.slice(from, to).join('\n\n');
  for (let start = 0; start < bare.length; start++) {
    let [run, found] = ['', 0];
    for (let end = start; end < bare.length && queued.some((words) => words.startsWith(run)); end++) {
      run += bare[end];
      if (queued.includes(run)) found = end + 1;
    }
    if (found > 0)
      return [joined(0, start), joined(start, found), ...splitJoined(joined(found), typed)].filter((each) =>
        each.trim(),
      );
  }
  return [text];
}
