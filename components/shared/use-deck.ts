import { isDeepStrictEqual } from 'node:util';
import { type Context, createContext, useContext, useRef } from 'react';
import { useStore } from 'zustand';
import { memoise } from '../../src/deck/shared/slice.ts';
import type { DeckState, DeckStore } from '../../src/deck/store.ts';

export const StoreContext: Context<DeckStore | null> = createContext<DeckStore | null>(null);

/** Selectors return only what is on screen, and are compared by value: no visible change, no render. */
export function useDeck<View>(select: (state: DeckState) => View): View {
  const store = useContext(StoreContext);
  if (!store) throw new Error('useDeck needs a StoreContext above it');
  const last = useRef<View>(undefined);
  // React asks several times about each state.
  const viewOf = memoise((state: DeckState) => {
    const view = select(state);
    if (!isDeepStrictEqual(view, last.current)) last.current = view;
    return last.current as View;
  });
  return useStore(store, viewOf);
}
