import type { TranscriptEvent } from '../../agents/transcripts/events.ts';
import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import { parseRecord } from '../../agents/transcripts/record.ts';
import { foldWork, type Work } from '../../turns/work.ts';
import { type Log, logAt } from './log.ts';

/** A transcript is in a known format if one of its last so many records is. */
const RECORDS_TO_TRY = 50;

/** What a screen can show of a conversation. */
export type Said = Pick<TranscriptEvent, 'is' | 'at'> & { text?: string };

interface Decoded {
  line: string;
  record: unknown;
  events: TranscriptEvent[];
}

/** One transcript, as events. */
export class Transcript {
  readonly format: TranscriptFormat;
  readonly path: string;
  readonly log: Log;

  constructor(format: TranscriptFormat, path: string) {
    this.format = format;
    this.path = path;
    this.log = logAt(format, path);
  }

  /** Each call of the result gives the records that are new since the last, so each byte is read once. */
  follow(offset: number): () => Iterable<Decoded & { start: number }> {
    const [log, decode] = [this.log, this.format.decoder()];
    let next = offset;
    return function* () {
      for (const { line, start, end } of log.from(next)) {
        next = end;
        const record = parseRecord(line);
        yield { line, record, events: decode(record), start };
      }
    };
  }

  condition(): 'known' | 'empty' | 'unreadable' {
    if (this.log.isLocked()) return 'unreadable';
    let tried = 0;
    for (const { record, events } of this.#backwards()) {
      if (events.length > 0 || this.format.knows(record)) return 'known';
      if (++tried >= RECORDS_TO_TRY) break;
    }
    return tried > 0 ? 'unreadable' : 'empty';
  }

  /** Its last prompts, words, tool calls and refusals, newest first. */
  lastSaid(count: number): Said[] {
    const said: TranscriptEvent[] = [];
    for (const { events } of this.#backwards()) {
      const event = events.find(({ is }) => ['prompt', 'words', 'tool-call', 'refusal'].includes(is));
      if (!event || (event.id && said.some(({ id }) => id === event.id))) continue;
      if (said.push(event) >= count) break;
    }
    return said;
  }

  /** False where its last records end a turn. It spares reading the whole of that turn. */
  mayEndInMidTurn(): boolean {
    for (const { events } of this.#backwards()) {
      const last = events.findLast(({ is }) => is !== 'progress' && is !== 'task-ended');
      if (last)
        return last.is === 'words' ? last.kind !== 'maybe-last' : last.is !== 'end' && last.is !== 'idle';
    }
    return false;
  }

  /** It is read only as far back as its last prompt. */
  lastWork(): Work | undefined {
    return this.#workBackTo(({ events }) => beginsWork(events)).at(-1);
  }

  /** The work in about its last so many characters, oldest first. */
  recentWork(characters: number): Work[] {
    let left = characters;
    return this.#workBackTo(({ line }) => {
      left -= line.length;
      return left < 0;
    });
  }

  #workBackTo(isFarEnough: (decoded: Decoded) => boolean): Work[] {
    const records: unknown[] = [];
    for (const decoded of this.#backwards()) {
      records.push(decoded.record);
      if (isFarEnough(decoded)) break;
    }
    return foldWork(records.reverse().flatMap(this.format.decoder()));
  }

  /** Each record is decoded alone, with no memory of those before it. */
  *#backwards(): Iterable<Decoded> {
    for (const line of this.log.backwards()) {
      const record = parseRecord(line);
      yield { line, record, events: this.format.decoder()(record) };
    }
  }
}

/** A prompt that opencode has undone comes with a `rewind`, and is passed over. */
function beginsWork([first, ...more]: TranscriptEvent[]): boolean {
  const isPrompt = first?.is === 'prompt' && (first.kind === 'new' || first.kind === 'unmarked');
  return first?.is === 'start' || (isPrompt && more.length === 0);
}
