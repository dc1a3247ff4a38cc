import type { EndKind, TranscriptEvent, WordsKind } from '../agents/transcripts/events.ts';
import { withoutInvisibles } from '../system/text.ts';
import { MAX_ANSWER_BYTES } from './turn.ts';

/** Messages that waited together and are taken at once are recorded this close to each other. */
const TOGETHER_MS = 250;

type Event<Name> = Extract<TranscriptEvent, { is: Name }>;

export interface End {
  /** `tasks-lost`: its subagents were stopped during a later turn, so its last words were only a promise. */
  kind: Exclude<EndKind, 'command'> | 'tasks-lost';
  text: string;
  at: number | undefined;
}

/**
 * What a prompt has started, folded from a transcript's events: its turn, and those in which its subagents report.
 * Of its words it keeps only those since the last tool call, so a night's work takes no more memory than its answer.
 */
export class Work {
  /** The latest prompt that it took. */
  prompt: Event<'prompt'> | undefined;
  /** More words or a tool call take it back, as when a stop hook sends the agent on. */
  end: End | undefined;
  /** The error that the agent is trying again. */
  retrying: string | undefined;
  /** The agent has said something, or called a tool. */
  hasActed = false;
  isRewound = false;
  /** The time of its latest event. */
  lastAt: number | undefined;
  readonly #tasks = new Set<string>();
  readonly #pieces = new Map<string | number, string>();
  #wordsKind: WordsKind | undefined;
  #length = 0;
  #hasBegun = false;
  /** Other turns run while it waits for its subagents. */
  #isSetAside = false;

  get words(): string {
    return [...this.#pieces.values()].join(this.#wordsKind === 'chunk' ? '' : '\n\n');
  }

  /** Its end if the agent adds nothing. Gemini records no end after an answer, so its last words stand for one. */
  get endSoFar(): End | undefined {
    const hasLastWords = this.#wordsKind === 'maybe-last' && this.#pieces.size > 0;
    return this.end ?? (hasLastWords ? { kind: 'answered', text: '', at: this.lastAt } : undefined);
  }

  get awaitsTasks(): boolean {
    return this.#tasks.size > 0 && (this.end?.kind ?? 'answered') === 'answered';
  }

  /** Takes the next event, the first being its own. False where that belongs to the work that follows. */
  add(event: TranscriptEvent): boolean {
    if (event.is === 'task-ended') return this.#endTask(event.task, event.at);
    if (event.is === 'idle') return this.#endAllTasks(event.at);
    if (this.#isSetAside) return true;
    if (event.is === 'prompt' && event.kind === 'report') return !this.end || this.#giveWay();
    if (this.#hasBegun && event.is === 'start') return this.#giveWay();
    if (this.#hasBegun && event.is === 'prompt') {
      // Gemini writes a prompt again, and Claude runs `/status` beside a turn.
      const isRepeat = event.id !== undefined && event.id === this.prompt?.id;
      if (isRepeat || (event.kind === 'command' && !this.end)) return true;
      if (!this.#isJoinedBy(event)) return this.#giveWay();
    }
    this.#hasBegun = true;
    this.lastAt = event.at ?? this.lastAt;
    this.#take(event);
    return true;
  }

  #take(event: TranscriptEvent): void {
    switch (event.is) {
      case 'prompt':
        this.prompt = event;
        this.#goOn();
        if (event.kind === 'command') this.#takeEnd('command', '', event.at);
        break;
      case 'words':
        this.#takeWords(event);
        break;
      case 'tool-call':
        this.hasActed = true;
        this.retrying = undefined;
        this.#goOn();
        break;
      case 'task-started':
        this.#tasks.add(event.task);
        break;
      case 'retry':
        this.retrying = event.text;
        this.#goOn();
        break;
      case 'end':
        this.#takeEnd(event.kind, event.text, event.at);
        break;
      case 'refusal': {
        // Claude runs its hook on a message as it is queued, and so may refuse a later one while ours is answered.
        const [refused, ours] = [event.prompt, this.prompt?.text ?? ''].map(withoutInvisibles);
        const isOurs = !this.hasActed && (!event.prompt || refused === ours);
        if (isOurs) this.end ??= { kind: 'failed', text: event.text, at: event.at };
        break;
      }
      case 'rewind':
        // One that follows an answer is a person's.
        this.isRewound ||= !event.mayBeAutomatic || (!this.end && this.#pieces.size > 0);
    }
  }

  #takeWords({ kind, text, at, id }: Event<'words'>): void {
    this.hasActed = true;
    if (kind === 'cut') {
      this.end ??= { kind: 'interrupted', text: '', at };
      return;
    }
    if (this.end && !this.#pieces.has(id ?? '')) this.#goOn();
    this.retrying = undefined;
    this.#wordsKind = kind;
    if (this.#length > MAX_ANSWER_BYTES) return;
    this.#length += text.length - (this.#pieces.get(id ?? '')?.length ?? 0);
    this.#pieces.set(id ?? this.#pieces.size, text);
  }

  /** A failure outranks an interrupt, and both outrank an answer. */
  #takeEnd(kind: EndKind, text: string, at: number | undefined): void {
    if (kind === 'command') {
      if (!this.hasActed) this.end ??= { kind: text ? 'failed' : 'answered', text, at };
    } else if (kind === 'answered') this.end ??= { kind, text: '', at };
    else if (kind === 'failed' || this.end?.kind !== 'failed') this.end = { kind, text, at };
  }

  #endTask(task: string, at: number | undefined): true {
    if (this.awaitsTasks && this.#tasks.has(task)) {
      this.#isSetAside = false;
      this.lastAt = at ?? this.lastAt;
      this.#goOn();
    }
    this.#tasks.delete(task);
    return true;
  }

  #endAllTasks(at: number | undefined): boolean {
    if (this.#isSetAside) this.end = { kind: 'tasks-lost', text: '', at };
    else if (this.hasActed) this.end ??= { kind: 'answered', text: '', at };
    this.#tasks.clear();
    return !this.#isSetAside;
  }

  #isJoinedBy({ kind, at }: Event<'prompt'>): boolean {
    if (this.end) return false;
    if (kind === 'joined') return true;
    if (!this.hasActed && (at ?? Infinity) - (this.prompt?.at ?? 0) < TOGETHER_MS) return true;
    // pi takes a steering message after a tool call, and records it like any other.
    return kind === 'unmarked' && this.#pieces.size === 0 && this.retrying === undefined;
  }

  /** Another turn begins. This work goes on only if a subagent is still to report. */
  #giveWay(): boolean {
    this.#isSetAside = this.awaitsTasks;
    return this.#isSetAside;
  }

  #goOn(): void {
    this.end = undefined;
    this.#pieces.clear();
    this.#length = 0;
  }
}

/** The pieces of work in a run of events, oldest first. */
export function foldWork(events: Iterable<TranscriptEvent>): Work[] {
  const all: Work[] = [];
  for (const event of events) {
    if (all.at(-1)?.add(event)) continue;
    const work = new Work();
    work.add(event);
    all.push(work);
  }
  return all;
}
