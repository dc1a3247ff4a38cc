import type { Reading } from '../agents/reading.ts';
import { activityOf, digestOfEnd, mayStreamUnseen, type Shown } from './screen.ts';
import type { Turn } from './turn.ts';

/** What only the earlier looks at a turn's screen can tell. */
export class Watch {
  /** Whether the tasks that the agent counts began in this turn. Undefined if its start was not seen. */
  startedTasks: boolean | undefined;
  hasSeenTasks = false;
  /** When the screen stopped counting tasks that had outlived a turn. */
  tasksEndedAt: number | undefined;
  /** It started a subagent, and was not seen to collect it. */
  hasDelegated = false;
  /** When a reply last grew with its first row, and so Cline's spinner, out of view. */
  grewUnseenAt: number | undefined;
  /** When a usage limit was first seen. Its "in 2 hours" counts from then. */
  limitShownAt: number | undefined;
  /** How its rows ended it when a later echo had closed them. They may have scrolled away since. */
  closedEnd: Turn | undefined;
  #first: { count: string | boolean } | undefined;
  #last: { reading: Reading; digest: string } | undefined;
  #tallyBeforeWords: string | undefined;

  see(screen: Shown, at: number): void {
    const { reading } = screen;
    if (reading === this.#last?.reading || activityOf(reading) === 'hidden') return;
    const count = reading.background ?? screen.hasTasks;
    if (!this.#first && screen.isBlank) this.#first = { count };
    // Once the count has changed, nothing tells an earlier turn's task from this one's.
    if (this.#first) this.startedTasks ||= count !== false && count !== this.#first.count;
    this.hasSeenTasks ||= count !== false && activityOf(reading) === 'resting';
    this.tasksEndedAt = this.hasSeenTasks && count === false ? (this.tasksEndedAt ?? at) : undefined;
    this.hasDelegated = screen.hasDelegated ?? this.hasDelegated;
    if (screen.isClosed) this.closedEnd = screen.end;
    this.limitShownAt = reading.limit && (this.limitShownAt ?? at);
    const digest = reading.tally === undefined ? '' : digestOfEnd(reading);
    if (this.#last && digest !== this.#last.digest) {
      const isHeadless = mayStreamUnseen(reading);
      this.grewUnseenAt = isHeadless ? at : undefined;
      if (isHeadless || activityOf(this.#last.reading) === 'working')
        this.#tallyBeforeWords = this.#last.reading.tally;
    }
    this.#last = { reading, digest };
  }

  /** The agent counts each reply that is completed, and has not counted the last that it drew. */
  get isUncounted(): boolean {
    return this.#tallyBeforeWords !== undefined && this.#tallyBeforeWords === this.#last?.reading.tally;
  }
}
