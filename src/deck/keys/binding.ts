import { clamp, inside } from '../geometry.ts';
import type { Region } from '../layout.ts';
import { selectLayout } from '../select/layout.ts';
import type { DeckState } from '../store/state.ts';

/** What a key can do outside the store. */
export interface Controls {
  quit(): void;
  suspend(): void;
  /** Gives the terminal to another program until `work` ends, and then takes it back. */
  handOver<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Puts text on the operator's clipboard. */
  copy(text: string): Promise<void>;
}

export type Hint = [keys: string, label: string];

export interface Binding {
  keys: string[];
  help: string;
  /** Its place in the footer: the keys as shown there, and a word. */
  hint?: Hint | ((state: DeckState) => Hint);
  /** Where this is false the key does nothing, and the footer leaves it out. */
  when?(state: DeckState): boolean;
  /** Where this is false the footer leaves it out, though the key still works. */
  suggested?(state: DeckState): boolean;
  /** Ignored when more input follows in the same read: the `s` of a pasted "ship it" must not submit a draft. */
  ignoredInText?: boolean;
  run(state: DeckState, controls: Controls, key: string): void;
}

export const back = (state: DeckState): void => state.focusOn('agents');

export function rowsOf(state: DeckState, region: Region): number {
  const rect = selectLayout(state)?.[region];
  return rect ? inside(rect).height : 1;
}

/** The same keys move through every list. */
export function movement(
  region: Region,
  label: string,
  move: (state: DeckState, by: number) => void,
): Binding[] {
  return [
    { keys: ['up', 'k'], help: 'Up', hint: ['↑↓', label], run: (state) => move(state, -1) },
    { keys: ['down', 'j'], help: 'Down', run: (state) => move(state, 1) },
    { keys: ['pgup'], help: 'Up a page', run: (state) => move(state, -rowsOf(state, region)) },
    { keys: ['pgdn'], help: 'Down a page', run: (state) => move(state, rowsOf(state, region)) },
    { keys: ['home'], help: 'To the top', run: (state) => move(state, Number.NEGATIVE_INFINITY) },
    { keys: ['end'], help: 'To the bottom', run: (state) => move(state, Number.POSITIVE_INFINITY) },
  ];
}

/** Moves through a page of `rows` rows that fills a region. */
export function scrollPage(state: DeckState, region: Region, rows: number, by: number): void {
  const lastTop = Math.max(rows - rowsOf(state, region), 0);
  state.scrollPageTo(clamp(Math.min(state.pageTop, lastTop) + by, 0, lastTop));
}
