import { createStore, type StoreApi } from 'zustand/vanilla';
import type { Overview } from '../machines/watcher.ts';
import { followFleet } from './agents/actions.ts';
import type { LifecycleState } from './agents/lifecycle.ts';
import { agentWants } from './agents/list.ts';
import { agentsSlice } from './agents/slice.ts';
import { TRACK_SLICE, type TrackState } from './agents/track.ts';
import { composerSlice, restoreUnsent } from './composer/slice.ts';
import { selectComposer } from './composer/view.ts';
import { followConversation } from './conversation/slice.ts';
import { dialogSlice, followDialog } from './dialog/slice.ts';
import { wholeDialog } from './dialog/view.ts';
import type { Size } from './geometry.ts';
import { arrange, MAX_COMPOSER_ROWS } from './layout.ts';
import { followOpenMessage } from './mail/actions.ts';
import { receiptWants } from './mail/list.ts';
import type { MailState } from './mail/slice.ts';
import type { PaneState } from './pane/keys.ts';
import { stopTypingIfDone } from './pane/typing.ts';
import { followPlans } from './plans/keys.ts';
import { confirmationLines } from './shared/confirm.ts';
import { type Deck, type Services, sharedSlice } from './shared/slice.ts';
import { alarmLines, followAlarms } from './status/alarms.ts';
import { noticeLines } from './status/notices.ts';

/** Every slice. `PaneState` extends those of the agents, the dialog, the conversation and the composer. */
export type DeckState = PaneState & MailState & TrackState & LifecycleState;
export type DeckStore = StoreApi<DeckState>;

/** Each is told of every change, with the state before it. */
const FOLLOWERS = [followAlarms, followPlans, followOpenMessage, followConversation, followDialog];

/** A panel asks for as many rows as its component would draw. The state is new, so nobody sees it change. */
function laidOut(state: DeckState): DeckState {
  state.layout = arrange(state.size, {
    focus: state.focus,
    under: state.under,
    conversation: state.conversation !== null,
    ...agentWants(state),
    ...receiptWants(state),
    composerRows: selectComposer(state, MAX_COMPOSER_ROWS).lines.length,
    dialogRows: wholeDialog(state)?.lines.length ?? 0,
    confirmRows: confirmationLines(state).length,
    alarmRows: alarmLines(state).length,
    noticeRows: noticeLines(state).length,
  });
  return state;
}

export function createDeck(services: Services, size: Size): Deck<DeckState> & { store: DeckStore } {
  const { api, clock } = services;
  const store = createStore<DeckState>(() =>
    laidOut({
      ...sharedSlice(size, clock()),
      ...agentsSlice(api),
      ...TRACK_SLICE,
      ...dialogSlice(),
      ...composerSlice(api),
      conversation: null,
    }),
  );
  const set = (change: Partial<DeckState>): void =>
    store.setState((state) => laidOut({ ...state, ...change }), true);
  const deck = { ...services, store, get: store.getState, set };
  for (const follow of FOLLOWERS) store.subscribe((_, before) => follow(deck, before));
  restoreUnsent(deck);
  return deck;
}

/** Takes in the latest look at the fleet and its mail. */
export function observe(deck: Deck<DeckState>, overview: Overview): void {
  deck.set({ overview, now: deck.clock() });
  followFleet(deck);
  stopTypingIfDone(deck);
}
