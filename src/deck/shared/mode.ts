import { clamp, inside, type Point } from '../geometry.ts';
import type { Region } from '../layout.ts';
import type { Line } from '../text/line.ts';
import { type Deck, roomIn, type SharedState } from './slice.ts';

export type Hint = [keys: string, label: string];

export interface Binding<State = SharedState> {
  keys: string[];
  help: string;
  /** Its label in the footer, after its first key, or else a whole hint. */
  hint?: string | ((state: State) => Hint);
  /** Where this is false the key does nothing, and the footer leaves it out. */
  when?: (state: State) => boolean;
  /** Where this is false the footer leaves it out, though the key still works. */
  suggested?: (state: State) => boolean;
  /** Ignored when more input follows in the same read: the `s` of a pasted "ship it" must not submit a draft. */
  ignoredInText?: boolean;
  run: (deck: Deck<State>, key: string) => unknown;
}

type Move<State> = (deck: Deck<State>, by: number) => void;

/** What keys do while a panel has the focus, and what the mouse does over that panel. */
export interface Mode<State> {
  /** Its heading in the help. */
  title: string;
  keys: Binding<State>[];
  /** `y` counts rows from the first inside the border. */
  click?: (deck: Deck<State>, y: number) => void;
  wheel?: Move<State>;
  /** Only a key leaves it: a click does nothing, and the wheel scrolls no other panel. */
  isModal?: boolean;
  /** Where the terminal's cursor belongs, counted from the start of the panel's text. */
  cursor?: (state: State) => Point;
}

export const ROWS_PER_NOTCH = 3;

export function arrows(label: string): () => Hint {
  return () => ['↑↓', label];
}

/** The same keys move through every list. */
export function movement<State extends SharedState>(
  region: Region,
  label: string,
  move: Move<State>,
): Binding<State>[] {
  const page = ({ layout }: State): number => (layout?.[region] ? inside(layout[region]).height : 1);
  return [
    { keys: ['up', 'k'], help: 'Up', hint: arrows(label), run: (deck) => move(deck, -1) },
    { keys: ['down', 'j'], help: 'Down', run: (deck) => move(deck, 1) },
    { keys: ['pgup'], help: 'Up a page', run: (deck) => move(deck, -page(deck.get())) },
    { keys: ['pgdn'], help: 'Down a page', run: (deck) => move(deck, page(deck.get())) },
    { keys: ['home'], help: 'To the top', run: (deck) => move(deck, Number.NEGATIVE_INFINITY) },
    { keys: ['end'], help: 'To the bottom', run: (deck) => move(deck, Number.POSITIVE_INFINITY) },
  ];
}

export function goingBack<State>(keys: string[], run: (deck: Deck<State>) => void): Binding<State> {
  return { keys, help: 'Back', hint: 'back', run };
}

/** These bindings, for as long as `applies` holds. */
export function only<State>(
  applies: (state: State) => boolean,
  bindings: Binding<State>[],
): Binding<State>[] {
  return bindings.map((binding) => ({
    ...binding,
    when: (state) => applies(state) && (binding.when?.(state) ?? true),
  }));
}

interface Page {
  top: number;
  lines: Line[];
  /** How many rows are out of view below these. */
  below: number;
}

/** The part of the help or a confirmation that its region shows, or would `by` rows further down. */
export function pageOf(state: SharedState, region: Region, all: Line[], by = 0): Page {
  const { height } = roomIn(state, region);
  const lastTop = Math.max(all.length - height, 0);
  const top = clamp(Math.min(state.pageTop, lastTop) + by, 0, lastTop);
  return { top, lines: all.slice(top, top + height), below: lastTop - top };
}
