import type { TranscriptEntry, TranscriptFormat, TurnMark } from '../../agents/transcripts/format.ts';
import { withoutInvisibles } from '../../system/text.ts';
import { MAX_ANSWER_BYTES } from '../../turns/turn.ts';

/** Messages that waited together and are taken at once are recorded this close to each other. */
const TOGETHER_MS = 250;

interface End {
  outcome: 'answered' | 'failed' | 'interrupted' | 'unknown';
  words: string;
  at: number | undefined;
}

/** One turn, as far as its records tell. Of its words it keeps only those since the last tool call. */
export class RecordedTurn {
  /** The latest prompt that it took. */
  prompt: TranscriptEntry | undefined;
  /** Until the turn is closed, more words or a tool call take it back. */
  end: End | undefined;
  /** The error that the agent is trying again. */
  retrying: string | undefined;
  /** The agent has said something, or called a tool. */
  hasActed = false;
  isRewound = false;
  /** The time of its latest record. */
  lastAt: number | undefined;
  readonly #format: TranscriptFormat;
  readonly #tasks = new Set<string>();
  readonly #pieces = new Map<string | number, string>();
  #length = 0;
  #isOpen = false;
  #isWhole = false;
  /** Other turns run while it waits for its subagents. */
  #isSetAside = false;

  constructor(format: TranscriptFormat) {
    this.#format = format;
  }

  get words(): string {
    return [...this.#pieces.values()].join(this.#format.chunked ? '' : '\n\n');
  }

  get awaitsSubagents(): boolean {
    return this.#tasks.size > 0 && (this.end?.outcome ?? 'answered') === 'answered';
  }

  /** Takes the next record, the first being its own. False, with nothing taken, where that begins another turn. */
  add(entry: TranscriptEntry | undefined, mark: TurnMark | undefined): boolean {
    if (mark?.is === 'returned') return this.#takeReport(entry, mark);
    if (this.#isSetAside) return true;
    if (this.#isOpen && entry?.by === 'user') {
      // Gemini writes a prompt again, and Claude runs `/status` beside a turn.
      const isRepeat = entry.id !== undefined && entry.id === this.prompt?.id;
      if (isRepeat || (mark?.is === 'command' && !this.end)) return true;
      if (!this.#isJoinedBy(entry, mark)) return this.#giveWay();
    }
    if (this.#isOpen && mark?.is === 'began') return this.#giveWay();
    this.#isOpen = true;
    if (entry) this.#takeEntry(entry);
    if (mark) this.#takeMark(mark);
    this.lastAt = mark?.at ?? entry?.at ?? this.lastAt;
    return true;
  }

  #giveWay(): boolean {
    this.#isSetAside = this.awaitsSubagents;
    return this.#isSetAside;
  }

  #isJoinedBy({ at }: TranscriptEntry, mark: TurnMark | undefined): boolean {
    if (this.end) return false;
    if (mark?.is === 'joined') return true;
    if (!this.hasActed && (at ?? Infinity) - (this.prompt?.at ?? 0) < TOGETHER_MS) return true;
    return !this.#format.marksJoins && this.#pieces.size === 0 && this.retrying === undefined;
  }

  #takeReport(entry: TranscriptEntry | undefined, { task, at }: TurnMark): boolean {
    if (task === undefined) {
      // They were stopped during a later turn, so its own last words were only a promise.
      if (this.#isSetAside) this.end = { outcome: 'unknown', words: 'its subagents never reported', at };
      else if (this.hasActed) this.end ??= { outcome: 'answered', words: '', at };
      this.#tasks.clear();
      return !this.#isSetAside;
    }
    const isAwaited = this.awaitsSubagents && this.#tasks.has(task);
    this.#tasks.delete(task);
    if (!isAwaited) return entry && this.end ? this.#giveWay() : true;
    this.#isSetAside = false;
    this.lastAt = at ?? this.lastAt;
    this.#goOn();
    return true;
  }

  #takeEntry(entry: TranscriptEntry): void {
    const { by, text, at, id, refused } = entry;
    if (by === 'error') this.end = { outcome: 'failed', words: text, at };
    else if (by === 'hook') {
      // Claude runs its hook on a message as it is queued, and so may refuse a later one while ours is answered.
      const isAnothers = refused && withoutInvisibles(refused) !== withoutInvisibles(this.prompt?.text ?? '');
      if (!isAnothers && !this.hasActed) this.end ??= { outcome: 'failed', words: text, at };
    } else if (by === 'user') {
      this.prompt = entry;
      this.#goOn();
    } else {
      this.hasActed = true;
      const isCut = by === 'agent' && this.#format.marksWhole && !this.#isWhole;
      this.#isWhole = false;
      if (isCut) {
        this.end ??= { outcome: 'interrupted', words: '', at };
        return;
      }
      if (by === 'tool' || (this.end && !this.#pieces.has(id ?? ''))) this.#goOn();
      this.retrying = undefined;
      if (by === 'tool' || this.#length > MAX_ANSWER_BYTES) return;
      this.#length += text.length - (this.#pieces.get(id ?? '')?.length ?? 0);
      this.#pieces.set(id ?? this.#pieces.size, text);
    }
  }

  #takeMark({ is, at, words = '', task = '' }: TurnMark): void {
    if (is === 'failed' || is === 'interrupted')
      this.end =
        this.end?.outcome === 'failed' && is === 'interrupted' ? this.end : { outcome: is, words, at };
    else if (is === 'answered') this.end ??= { outcome: is, words: '', at };
    else if (is === 'command' && !this.hasActed)
      this.end ??= { outcome: words ? 'failed' : 'answered', words, at };
    else if (is === 'delegated') this.#tasks.add(task);
    else if (is === 'whole') this.#isWhole = true;
    else if (is === 'rewound')
      this.isRewound ||= !this.#format.rewindsItself || (!this.end && this.#pieces.size > 0);
    else if (is === 'retrying') {
      this.#goOn();
      this.retrying = words;
    }
  }

  #goOn(): void {
    this.end = undefined;
    this.#pieces.clear();
    this.#length = 0;
  }
}
