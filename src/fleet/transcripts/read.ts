import type { TranscriptEvent } from '../../agents/transcripts/events.ts';
import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import { parseRecord } from '../../agents/transcripts/record.ts';
import type { RecordPlace } from '../../turns/turn.ts';
import { foldWork, Work } from '../../turns/work.ts';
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

/** Follows the work that begins at a record. */
export class WorkReader {
  readonly place: RecordPlace;
  /** Undefined until that record could be read. */
  work: Work | undefined;
  /** Other work has begun, so nothing more can be added. */
  isClosed = false;
  readonly #newRecords: ReturnType<Transcript['follow']>;

  constructor(format: TranscriptFormat, place: RecordPlace) {
    this.place = place;
    this.#newRecords = new Transcript(format, place.path).follow(place.offset);
  }

  readOn(): void {
    if (this.isClosed) return;
    for (const { events } of this.#newRecords()) {
      // Work on a message that the agent collected begins at the output of `readback read`, which is no event.
      if (!this.work && events.length === 0) events.push({ is: 'start', at: undefined });
      this.work ??= new Work();
      this.isClosed = !events.every((event) => this.work?.add(event));
      if (this.isClosed) return;
    }
  }
}
