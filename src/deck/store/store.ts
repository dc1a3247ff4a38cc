import { createStore, type StoreApi } from 'zustand/vanilla';
import type { Desk } from '../../delivery/desk.ts';
import type { Size } from '../geometry.ts';
import { alarmsSlice } from './alarms.ts';
import { composerSlice } from './composer.ts';
import { fleetSlice } from './fleet.ts';
import { mailSlice } from './mail.ts';
import { paneSlice } from './pane.ts';
import { promptSlice } from './prompt.ts';
import { replySlice } from './reply.ts';
import { selectionSlice } from './selection.ts';
import type { DeckState } from './state.ts';
import { typingSlice } from './typing.ts';
import { viewSlice } from './view.ts';

export type DeckStore = StoreApi<DeckState>;

export function createDeckStore(desk: Desk, size: Size, clock: () => number = Date.now): DeckStore {
  const deck = createStore<DeckState>((...store) => ({
    ...fleetSlice(clock)(...store),
    ...selectionSlice(...store),
    ...composerSlice(desk)(...store),
    ...mailSlice(desk)(...store),
    ...alarmsSlice(desk)(...store),
    ...replySlice(desk)(...store),
    ...promptSlice(desk)(...store),
    ...paneSlice(desk)(...store),
    ...typingSlice(desk, clock)(...store),
    ...viewSlice(size)(...store),
  }));
  deck.getState().restoreUnsent();
  return deck;
}
