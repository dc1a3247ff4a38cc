import type { TranscriptEvent } from '../agents/transcripts/events.ts';
import { withoutInvisibles } from '../system/text.ts';
import { ClosingWords } from './words.ts';

/** Messages that waited together and are taken at once are recorded this close to each other. */
const TOGETHER_MS = 250;

type Event<Name> = Extract<TranscriptEvent, { is: Name }>;

export type End = Omit<Event<'end'>, 'is'>;
export type Task = Event<'task-started'>;

/** What a prompt has started, folded from a transcript's events: its turn, and those in which its tasks report. */
export class Work {
  /** The latest prompt that it took. */
  prompt: Event<'prompt'> | undefined;
  /** More words or a tool call take it back, as when a stop hook sends the agent on. */
  end: End | undefined;
  /** The error that the agent is trying again. */
  retrying: string | undefined;
  /** The agent has said something, or called a tool. */
  hasActed = false;
  /** The last that it did was to call a tool. */
  isInTool = false;
  /** The transcript lacks a part of the answer. */
  lacksWords = false;
  hasStartedTasks = false;
  /** One of its tasks was stopped from outside it, so its last words were only a promise. */
  hasLostTask = false;
  /** Other turns run while it waits for its tasks. */
  isSetAside = false;
  isRewound = false;
  /** The time of its latest event. */
  lastAt: number | undefined;
  readonly #tasks = new Map<string, Task>();
  /** Tasks that have ended, and may yet wake the agent. */
  readonly #reportsDue = new Set<string>();
  readonly #words = new ClosingWords();
  #hasBegun = false;
  #isCompacted = false;

  get words(): string {
    return this.#words.text;
  }

  /** Its end if the agent adds nothing. Gemini records no end after an answer, so its last words stand for one. */
  get endSoFar(): End | undefined {
    const hasLastWords = this.#words.last?.kind === 'maybe-last';
    return this.end ?? (hasLastWords ? { kind: 'answered', text: '', at: this.lastAt } : undefined);
  }

  /** What it has running in the background. A turn that went wrong waits for nothing. */
  get tasks(): Task[] {
    return this.#wentWrong ? [] : [...this.#tasks.values()];
  }

  get awaitsTasks(): boolean {
    return this.tasks.length > 0;
  }

  get isReportDue(): boolean {
    return this.#reportsDue.size > 0 && !this.#wentWrong;
  }

  get #wentWrong(): boolean {
    return this.end !== undefined && this.end.kind !== 'answered' && this.end.kind !== 'command';
  }

  /** Takes the next event, the first being its own. False where that belongs to the work that follows. */
  add(event: TranscriptEvent): boolean {
    if (event.is === 'task-ended') return this.#endTask(event);
    if (event.is === 'report') return this.#takeReport(event);
    if (event.is === 'idle') return this.#takeIdle(event);
    if (this.isSetAside) return this.#giveWay();
    if (this.#hasBegun && event.is === 'start') return this.#giveWay();
    if (this.#hasBegun && event.is === 'prompt') {
      if (this.#isNoNews(event)) return true;
      if (!this.#isJoinedBy(event)) return this.#giveWay();
    }
    this.#hasBegun = true;
    this.lastAt = event.at ?? this.lastAt;
    // opencode compacts after its answer, and has the model go on: "Nothing more to do."
    const isChatter = this.#isCompacted && this.end?.kind === 'answered' && event.is !== 'tool-call';
    if (!isChatter) this.#take(event);
    return true;
  }

  #take(event: TranscriptEvent): void {
    switch (event.is) {
      case 'prompt':
        this.prompt = event;
        this.#words.callTool();
        if (event.kind === 'command') this.#takeEnd({ kind: 'command', text: '', at: event.at });
        break;
      case 'words':
        this.#takeWords(event);
        break;
      case 'tool-call':
        this.#goOn();
        this.hasActed = this.isInTool = true;
        this.#words.callTool(event.text);
        break;
      case 'task-started':
        this.hasStartedTasks = true;
        this.#tasks.set(event.task, event);
        break;
      case 'retry':
        this.#goOn();
        this.#words.dropReply();
        this.retrying = event.text;
        break;
      case 'end':
        this.#takeEnd(event);
        break;
      case 'resumes':
        if (this.end) this.end.resumes = true;
        break;
      case 'compaction':
        this.#isCompacted = true;
        break;
      case 'progress':
        this.isInTool = false;
        break;
      case 'refusal': {
        // Claude runs its hook on a message as it is queued, and so may refuse a later one while ours is answered.
        const [refused, ours] = [event.prompt, this.prompt?.text ?? ''].map(withoutInvisibles);
        const isOurs = !this.hasActed && (!event.prompt || refused === ours);
        if (isOurs) this.end ??= { kind: 'failed', failure: 'other', text: event.text, at: event.at };
        break;
      }
      case 'rewind':
        // One that follows an answer is a person's.
        this.isRewound ||= !event.mayBeAutomatic || (!this.end && this.#words.last !== undefined);
    }
  }

  #takeWords(event: Event<'words'>): void {
    this.hasActed = true;
    if (event.kind === 'cut') {
      this.end ??= { kind: 'interrupted', text: '', at: event.at };
      return;
    }
    const isRewritten = Boolean(event.id) && event.id === this.#words.last?.id;
    if (!isRewritten) this.#goOn();
    if (event.kind === 'unrecorded') this.lacksWords = true;
    else this.#words.add(event);
  }

  /** A failure outranks an interrupt, and both outrank an answer. */
  #takeEnd(end: End): void {
    this.isInTool = false;
    if (end.kind === 'command') {
      if (!this.hasActed) this.end ??= end.text ? { ...end, kind: 'failed' } : end;
    } else if (end.kind === 'answered') this.end ??= end;
    else if (end.kind === 'failed') {
      // Kimi names a filter in the record before its error, and Grok gives a limit's words only as it retries.
      this.end = {
        ...end,
        text: end.text || (this.retrying ?? ''),
        failure: end.failure ?? this.end?.failure,
      };
    } else if (this.end?.kind !== 'failed') this.end = end;
  }

  #endTask({ task, how, at }: Omit<Event<'task-ended'>, 'is'>): true {
    if (!this.#tasks.delete(task)) return true;
    if (how === 'reports') this.#reportsDue.add(task);
    this.hasLostTask ||= how === 'stopped' && this.isSetAside;
    this.lastAt = at ?? this.lastAt;
    return true;
  }

  #takeReport(event: Event<'report'>): boolean {
    const { kind, tasks, at } = event;
    const named = tasks.length > 0 ? tasks : [...this.#reportsDue];
    const ours = named.filter((task) => this.#reportsDue.delete(task) || this.#tasks.has(task));
    // Kimi takes a report straight after its reply, in the same turn. Before a new turn, those words may have been cut.
    const hasReplied = this.#words.last && (ours.length > 0 || (kind !== 'new' && !this.isSetAside));
    if (hasReplied) this.#takeEnd({ kind: 'answered', text: '', at: this.lastAt });
    // What the agent says to another message's task is no part of this answer.
    if (ours.length === 0) return (!this.isSetAside && this.#isJoinedBy(event)) || this.#giveWay();
    this.isSetAside = this.hasLostTask = false;
    this.lastAt = at ?? this.lastAt;
    this.#goOn();
    return true;
  }

  #takeIdle({ at, hasSubagents }: Event<'idle'>): true {
    if (!this.isSetAside && this.#hasBegun) this.#takeEnd({ kind: 'answered', text: '', at });
    for (const { task, kind } of hasSubagents ? [] : this.tasks) {
      if (kind !== 'subagent') continue;
      // It was stopped, or has only just ended, and then its report is next.
      this.#endTask({ task, how: 'reports', at });
      this.hasLostTask ||= this.isSetAside;
    }
    return true;
  }

  /** Gemini writes a prompt again, opencode does so after a compaction, and Claude runs `/status` beside a turn. */
  #isNoNews({ id, kind, text }: Event<'prompt'>): boolean {
    if (id !== undefined && id === this.prompt?.id) return true;
    return !this.end && (kind === 'command' || (this.#isCompacted && text === this.prompt?.text));
  }

  #isJoinedBy({ kind, at }: Event<'prompt' | 'report'>): boolean {
    if (this.end) return false;
    if (kind === 'joined' || !this.#hasBegun) return true;
    if (!this.hasActed && (at ?? Infinity) - (this.prompt?.at ?? 0) < TOGETHER_MS) return true;
    // pi takes a steering message after a tool call, and records it like any other.
    return kind === 'unmarked' && !this.#words.last && this.retrying === undefined;
  }

  /** Another turn begins. This work goes on only if a task is still to report. */
  #giveWay(): boolean {
    this.isSetAside = this.awaitsTasks || this.isReportDue;
    return this.isSetAside;
  }

  /** The agent goes on. A reply that failed is a broken attempt, unless the rest of it is to follow. */
  #goOn(): void {
    const isContinued = this.end?.failure === 'cut' && this.#words.last?.kind === 'chunk';
    if (this.end?.kind === 'answered') this.#words.endTurn();
    else if (this.end && !isContinued) this.#words.dropReply();
    this.end = this.retrying = undefined;
    this.isInTool = this.#isCompacted = false;
  }
}

/** The pieces of work in a run of events, oldest first. */
export function foldWork(events: Iterable<TranscriptEvent>): Work[] {
  const all: Work[] = [];
  let open: Work[] = [];
  for (const event of events) {
    open = open.filter((work) => work.add(event));
    if (open.some((work) => !work.isSetAside)) continue;
    const work = new Work();
    work.add(event);
    open.push(work);
    all.push(work);
  }
  return all;
}
