import type { Receipt } from '../../delivery/receipt.ts';
import type { Size } from '../geometry.ts';
import type { DeckState } from '../store/state.ts';
import { isWaiting } from './counts.ts';
import { type Entry, entriesOf, receiptEntries } from './entries.ts';
import { listOf, type MailListView } from './mail-list.ts';
import { columnsOf, heightOf, rowOf } from './mail-rows.ts';

/** Long enough for whoever sent a message to see it turn green. */
const RECENT_MS = 60_000;

/** The rows that the newest receipts would fill, given up to this much room. */
export function receiptRowsWanted(receipts: Receipt[], room: Size): number {
  const entries = entriesOf(receipts).slice(-room.height);
  const columns = columnsOf(entries, room.width);
  const rows = entries.reduce((sum, entry) => sum + heightOf(rowOf(entry, columns, 0), room.width), 0);
  return Math.min(rows, room.height);
}

/** Every receipt of each send that is undelivered, has an alarm that nobody has acknowledged, or is `wanted`. */
function pressingSends({ overview }: DeckState, wanted: (receipt: Receipt) => boolean): Receipt[] {
  const { receipts = [], alarms = [] } = overview ?? {};
  const alarmed = new Set(alarms.map(({ id }) => id));
  const pressing = receipts.filter(
    (receipt) => isWaiting(receipt) || alarmed.has(receipt.id) || wanted(receipt),
  );
  const batches = new Set(pressing.map(({ batch }) => batch));
  return receipts.filter(({ batch }) => batches.has(batch));
}

function isRecent({ now }: DeckState, { updatedAt }: Receipt): boolean {
  return now - updatedAt < RECENT_MS;
}

/** The receipts that keep their rows beside a long list. */
export function currentReceipts(state: DeckState): Receipt[] {
  return pressingSends(state, (receipt) => isRecent(state, receipt));
}

/** The sends that need the operator, the one just made, and as many of the newest others as fit beside them. */
function entriesWorthRoom(state: DeckState, size: Size): Entry[] {
  const entries = receiptEntries(state);
  const newest = state.overview?.receipts.at(-1);
  const current = pressingSends(state, (receipt) => receipt === newest && isRecent(state, receipt));
  const kept = new Set(current.map(({ batch }) => batch));
  const batchOf = (entry: Entry): string => ('receipt' in entry ? entry.receipt : entry.first).batch;
  const columns = columnsOf(entries, size.width);
  const heightOfBatch = (batch: string): number =>
    entries
      .filter((entry) => batchOf(entry) === batch)
      .reduce((rows, entry) => rows + heightOf(rowOf(entry, columns, 0), size.width), 0);

  let room = size.height - receiptRowsWanted(current, size);
  for (const batch of entries.map(batchOf).reverse()) {
    if (kept.has(batch)) continue;
    room -= heightOfBatch(batch);
    if (room < 0 && kept.size > 0) break;
    kept.add(batch);
  }
  return entries.filter((entry) => kept.has(batchOf(entry)));
}

export function selectReceipts(state: DeckState, size: Size): MailListView {
  const isBrowsed = state.focus === 'receipts';
  const entries = isBrowsed ? receiptEntries(state) : entriesWorthRoom(state, size);
  const selected = isBrowsed ? state.selectedReceipt : null;
  return listOf(entries, size, { selected, now: state.now, startsAt: 'newest' });
}
