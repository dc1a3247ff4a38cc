import type { TranscriptEntry, TranscriptFormat, TurnMark } from '../../agents/transcripts/format.ts';
import { parseRecord } from '../../agents/transcripts/store.ts';
import type { RecordPlace } from '../../turns/turn.ts';
import { type Log, logAt } from '../transcripts/log.ts';
import { RecordedTurn } from './recorded.ts';

/** Follows the turn that begins at a record. Each byte is read once. */
export class TurnReader {
  readonly place: RecordPlace;
  readonly turn: RecordedTurn;
  /** Another turn has begun, so nothing more can be added. */
  isClosed = false;
  readonly #format: TranscriptFormat;
  readonly #log: Log;
  #to: number;
  #isReplaying = false;

  constructor(format: TranscriptFormat, place: RecordPlace) {
    this.place = place;
    this.turn = new RecordedTurn(format);
    this.#format = format;
    this.#log = logAt(format, place.path);
    this.#to = place.offset;
  }

  /** The record that it begins at could be read. */
  get isReadable(): boolean {
    return this.#to > this.place.offset;
  }

  readOn(): void {
    if (this.isClosed) return;
    for (const { line, end } of this.#log.from(this.#to)) {
      this.#to = end;
      const record = parseRecord(line);
      this.#isReplaying = this.#format.replays?.(record) ?? this.#isReplaying;
      if (this.#isReplaying) continue;
      this.isClosed = !this.turn.add(this.#format.read(record), this.#format.mark?.(record));
      if (this.isClosed) return;
    }
  }
}

/** The last turn in a transcript, which is read only as far back as its prompt. */
export function lastRecordedTurn(format: TranscriptFormat, path: string): RecordedTurn | undefined {
  const steps: [TranscriptEntry | undefined, TurnMark | undefined][] = [];
  for (const line of logAt(format, path).backwards()) {
    const record = parseRecord(line);
    const [entry, mark] = [format.read(record), format.mark?.(record)];
    if (entry || mark) steps.push([entry, mark]);
    if (mark?.is === 'began' || (entry?.by === 'user' && !mark)) break;
  }
  let turn: RecordedTurn | undefined;
  for (const step of steps.reverse()) {
    if (turn?.add(...step)) continue;
    turn = new RecordedTurn(format);
    turn.add(...step);
  }
  return turn;
}
