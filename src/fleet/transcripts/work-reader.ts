import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { TranscriptEvent } from '../../agents/transcripts/events.ts';
import { findUnder, type TranscriptFormat } from '../../agents/transcripts/format.ts';
import { parseRecord } from '../../agents/transcripts/record.ts';
import { writtenAt } from '../../system/files/lines.ts';
import type { RecordPlace } from '../../turns/turn.ts';
import { Work } from '../../turns/work.ts';
import { MACHINE } from './locate.ts';
import { type Log, logAt } from './log.ts';

/** A shorter stretch is read again in a millisecond or two. */
const SKIP_CHARS = 256 * 1024;
/** The old transcript gets its last record just as the new one gets its first. */
const HANDOVER_MS = 5000;
const STEPS: TranscriptEvent['is'][] = ['words', 'tool-call'];
const ROUTINE: TranscriptEvent['is'][] = [...STEPS, 'progress', 'compaction'];

/** A stretch of the transcript `file` with only remarks, tool calls and results. Its work ends the same without it. */
export interface Skip {
  file: string;
  from: number;
  to: number;
}

/** Follows the work that begins at a record, and reads each byte once. */
export class WorkReader {
  readonly place: RecordPlace;
  /** Undefined until that record could be read. */
  work: Work | undefined;
  /** Other work has begun, so nothing more can be added. */
  isClosed = false;
  /** Where the next record will be. */
  path: string;
  offset: number;
  /** They spare the next process most of a turn that has run for hours. */
  readonly skips: Skip[];
  readonly format: TranscriptFormat;
  readonly #decode: (record: unknown) => TranscriptEvent[];
  #log: Log;
  /** The stretch that is being read, while it may become a skip. */
  #routine: { skip: Skip; chars: number } | undefined;
  #lastEvent: TranscriptEvent['is'] | undefined;
  /** The bytes before `offset`. */
  #mark: string;

  constructor(format: TranscriptFormat, place: RecordPlace, skips: Skip[] = []) {
    this.place = place;
    this.path = place.path;
    this.offset = place.offset;
    this.skips = skips.map((skip) => ({ ...skip }));
    this.format = format;
    this.#decode = format.decoder();
    this.#log = logAt(format, place.path);
    // The place of a message that was taken with others is inside their record.
    this.#mark = place.offset > 0 && !format.joinsQueue ? '\n' : '';
  }

  /** False, once, where the file was written anew and its records have moved, as oh-my-pi does after a retry. */
  readOn(): boolean {
    if (this.isClosed) return true;
    if (this.format.mayMove && !existsSync(this.path))
      this.#goTo(findUnder(MACHINE, dirname(dirname(this.path)), basename(dirname(this.path)), this.#file));
    const isInPlace = this.#log.before?.(this.offset).endsWith(this.#mark) ?? true;
    if (isInPlace) this.#read();
    this.#mark = this.#log.before?.(this.offset) ?? '';
    return isInPlace;
  }

  #read(): void {
    for (const { line, start, end } of this.#unread()) {
      const events = this.#decode(parseRecord(line));
      // Work on a message that the agent collected begins at the output of `readback read`, which is no event.
      if (!this.work && events.length === 0) events.push({ is: 'start', at: undefined });
      this.work ??= new Work();
      this.isClosed = !events.every((event) => this.work?.add(event));
      if (this.isClosed) return;
      this.#noteRoutine(events, start, line.length);
      this.offset = end;
    }
  }

  /** Claude carries out a plan in a new transcript, if it was approved with "clear context". */
  findSequel(): void {
    const { carriesOn } = this.format;
    if (!carriesOn || this.isClosed || !this.work?.isInTool) return;
    const since = writtenAt(this.path) - HANDOVER_MS;
    for (const path of this.#neighbours()) {
      const first = path !== this.path && writtenAt(path) >= since && this.#firstPrompt(path);
      if (!first || !carriesOn(first.record, this.path)) continue;
      this.work.add({ ...first.prompt, kind: 'joined' });
      [this.#routine, this.#mark] = [undefined, ''];
      this.#goTo(path, first.end);
      this.readOn();
      this.findSequel();
      return;
    }
  }

  /** The files beside it, and in the folders of its worktrees, whose names begin with that of their repository's. */
  #neighbours(): string[] {
    const [root, own] = [dirname(dirname(this.path)), basename(dirname(this.path))];
    return MACHINE.list(root)
      .filter((folder) => folder.startsWith(own) || own.startsWith(folder))
      .flatMap((folder) => MACHINE.list(join(root, folder)).map((name) => join(root, folder, name)));
  }

  get #file(): string {
    return basename(this.path);
  }

  #goTo(path: string, offset: number = this.offset): void {
    [this.path, this.offset, this.#log] = [path, offset, logAt(this.format, path)];
  }

  #firstPrompt(path: string) {
    const decode = this.format.decoder();
    for (const { line, end } of logAt(this.format, path).from(0)) {
      const record = parseRecord(line);
      const [prompt] = decode(record);
      if (prompt) return prompt.is === 'prompt' && { record, prompt, end };
    }
    return false;
  }

  *#unread(): ReturnType<Log['from']> {
    for (const record of this.#log.from(this.offset)) {
      const skip = this.skips.find(({ from, file }) => from === record.start && file === this.#file);
      if (!skip) {
        yield record;
        continue;
      }
      [this.offset, this.#routine] = [skip.to, { skip, chars: Infinity }];
      return yield* this.#unread();
    }
  }

  /** A skip begins and ends where the model takes a new step, so that no call is parted from its result. */
  #noteRoutine(events: TranscriptEvent[], start: number, chars: number): void {
    const step = events.find(({ is }) => STEPS.includes(is))?.is;
    const isNewStep =
      step && (this.#lastEvent === 'progress' || (this.#lastEvent === 'tool-call' && step === 'words'));
    if (!events.every(({ is }) => ROUTINE.includes(is))) this.#routine = undefined;
    else if (isNewStep) {
      this.#routine ??= { skip: { file: this.#file, from: start, to: start }, chars: 0 };
      const { skip } = this.#routine;
      skip.to = start;
      if (this.#routine.chars >= SKIP_CHARS && !this.skips.includes(skip)) this.skips.push(skip);
    }
    if (this.#routine) this.#routine.chars += chars;
    this.#lastEvent = events.at(-1)?.is ?? this.#lastEvent;
  }
}
