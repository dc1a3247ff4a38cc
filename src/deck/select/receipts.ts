import type { Receipt } from '../../message/receipt.ts';
import type { Size } from '../geometry.ts';
import type { DeckState } from '../store/state.ts';
import { entriesOf, receiptEntries } from './entries.ts';
import { listOf, type MailListView } from './mail-list.ts';
import { columnsOf, heightOf, rowOf } from './mail-rows.ts';

/** The rows that the newest receipts would fill, given up to this much room. */
export function receiptRowsWanted(receipts: Receipt[], room: Size): number {
  const entries = entriesOf(receipts).slice(-room.height);
  const columns = columnsOf(entries, room.width);
  const rows = entries.reduce((sum, entry) => sum + heightOf(rowOf(entry, columns, 0), room.width), 0);
  return Math.min(rows, room.height);
}

export function selectReceipts(state: DeckState, size: Size): MailListView {
  const selected = state.focus === 'receipts' ? state.selectedReceipt : null;
  return listOf(receiptEntries(state), size, { selected, now: state.now, startsAt: 'newest' });
}
