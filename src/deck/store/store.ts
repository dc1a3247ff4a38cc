import { createStore, type StoreApi } from 'zustand/vanilla';
import type { Api } from '../../api/api.ts';
import type { Size } from '../geometry.ts';
import { alarmsSlice } from './alarms.ts';
import { composerSlice } from './composer.ts';
import { conversationSlice } from './conversation.ts';
import { dialogSlice } from './dialog.ts';
import { fleetSlice } from './fleet.ts';
import { mailSlice } from './mail.ts';
import { paneSlice } from './pane.ts';
import { planFormSlice } from './plan-form.ts';
import { promptSlice } from './prompt.ts';
import { selectionSlice } from './selection.ts';
import type { DeckState } from './state.ts';
import { trackSlice } from './track.ts';
import { typingSlice } from './typing.ts';
import { viewSlice } from './view.ts';

export type DeckStore = StoreApi<DeckState>;

export function createDeckStore(api: Api, size: Size, clock: () => number = Date.now): DeckStore {
  const deck = createStore<DeckState>((...store) => ({
    ...composerSlice(api, clock)(...store),
    ...planFormSlice(...store),
    ...fleetSlice(api, clock)(...store),
    ...selectionSlice(api)(...store),
    ...mailSlice(api)(...store),
    ...alarmsSlice(api)(...store),
    ...conversationSlice(api)(...store),
    ...promptSlice(api)(...store),
    ...paneSlice(api)(...store),
    ...dialogSlice(api)(...store),
    ...typingSlice(api, clock)(...store),
    ...trackSlice(api)(...store),
    ...viewSlice(size)(...store),
  }));
  deck.getState().restoreUnsent();
  return deck;
}
