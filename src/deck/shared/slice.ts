import type { Api } from '../../api/api.ts';
import type { Overview } from '../../machines/watcher.ts';
import type { Notice } from '../../plans/notices.ts';
import type { PlanProgress } from '../../plans/progress.ts';
import { isFailure, isSqliteError, isSystemError, messageOf } from '../../system/errors.ts';
import { inside, type Size } from '../geometry.ts';
import type { Focus, Layout, Region } from '../layout.ts';

/** The state that every feature may read. Each feature's own slice extends it, or the slices below its own. */
export interface SharedState {
  /** Null until the agents have first been listed. */
  overview: Overview | null;
  /** The overview's alarms, as one for each cause. */
  causes: Notice[];
  /** Unfinished ones first, and then the newest. */
  plans: PlanProgress[];
  now: number;
  size: Size;
  focus: Focus;
  /** The panel that a question or the help was opened from, and returns to. */
  under: Focus;
  /** The store works it out after every change. Null in a terminal that is too small. */
  layout: Layout | null;
  /** The first visible row of the help or a confirmation. */
  pageTop: number;
  /** Why the last action failed. The next key clears it. */
  notice: string | null;
  /** What the last action did. A notice replaces it, and the next key clears it. */
  info: string | null;
}

/** What a key can do to the terminal. */
export interface Controls {
  quit(): void;
  suspend(): void;
  /** Gives the terminal to another program until `work` ends, and then takes it back. */
  handOver<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Puts text on the operator's clipboard. */
  copy(text: string): Promise<void>;
}

export interface Services {
  api: Api;
  controls: Controls;
  clock(): number;
}

/** What an action is given: the services, and as much of the store as its feature knows. */
export interface Deck<State = SharedState> extends Services {
  get(): State;
  set(change: Partial<State>): void;
}

export function sharedSlice(size: Size, now: number): SharedState {
  return {
    overview: null,
    causes: [],
    plans: [],
    now,
    size,
    focus: 'agents',
    under: 'agents',
    layout: null,
    pageTop: 0,
    notice: null,
    info: null,
  };
}

export function mailHasChanged(overview: Overview, before: Overview | null): boolean {
  return (['receipts', 'alarms', 'paused', 'courier'] as const).some(
    (part) => overview[part] !== before?.[part],
  );
}

/** The size inside a region's border. One that is not on show is about to fill the deck. */
export function roomIn({ layout, size }: SharedState, region: Region): Size {
  return inside(layout?.[region] ?? size);
}

export function focusOn({ set }: Deck, focus: Focus): void {
  set({ focus, pageTop: 0 });
}

/** The panel that the operator is working in, even while it asks them a question. */
export function panelOf({ focus, under }: SharedState): Focus {
  return focus === 'prompt' || focus === 'confirm' ? under : focus;
}

export function openOver({ get, set }: Deck, focus: 'prompt' | 'confirm' | 'help'): void {
  set({ focus, under: panelOf(get()), pageTop: 0 });
}

export function goBack(deck: Deck): void {
  focusOn(deck, deck.get().under);
}

export function backToList(deck: Deck): void {
  focusOn(deck, 'agents');
}

export function notify({ set }: Deck, notice: string | null): void {
  set({ notice, info: null });
}

/** For `catch`: the words of a failure, a full disk or a locked ledger. A bug is thrown on, and ends the deck. */
export function causeOf(error: unknown): string {
  if (isFailure(error) || isSystemError(error) || isSqliteError(error)) return messageOf(error);
  throw error;
}

/** The result of `work`, or else nothing, and a notice of why. */
export function orNotify<Result>(deck: Deck, failure: string, work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    notify(deck, `${failure}: ${causeOf(error)}`);
  }
}

/** Shows what `work` says that it did, or else why it failed. */
export async function attempt(
  deck: Deck,
  failure: string,
  work: () => Promise<string | null>,
): Promise<void> {
  try {
    deck.set({ info: await work() });
  } catch (error) {
    notify(deck, `${failure}: ${causeOf(error)}`);
  }
}

/** Remembers a result for as long as its argument lives. The store never changes an object in place. */
export function memoise<Source extends object, Result>(
  derive: (source: Source) => Result,
): (source: Source) => Result {
  const results = new WeakMap<Source, Result>();
  return (source) => {
    if (!results.has(source)) results.set(source, derive(source));
    return results.get(source) as Result;
  };
}
