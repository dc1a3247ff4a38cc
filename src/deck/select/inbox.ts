import type { Size } from '../geometry.ts';
import type { DeckState } from '../store/state.ts';
import { inboxEntries } from './entries.ts';
import { listOf, type MailListView } from './mail-list.ts';

export function selectInbox(state: DeckState, size: Size): MailListView {
  const { selectedReceipt: selected, now } = state;
  return listOf(inboxEntries(state), size, { selected, now, startsAt: 'oldest', explain: true });
}
