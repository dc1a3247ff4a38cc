import type { Receipt } from '../../delivery/receipt.ts';
import type { Status } from '../../ledger/message.ts';
import { oneLine, stripControls } from '../../screen/plain.ts';
import { formatAge, formatClock } from '../../time.ts';
import type { Size } from '../geometry.ts';
import type { DeckState } from '../store/state.ts';
import { widthOf, wrapLine } from '../text/cells.ts';
import { isWaiting } from './counts.ts';

/** Why a message fell back and how to read it, already wrapped. */
export interface Fallback {
  reason: string[];
  command: string[];
}

export interface ReceiptRow extends Fallback {
  status: Status;
  clock: string;
  from: string;
  to: string;
  /** How long it took to be delivered, or has waited. */
  time: string;
  preview: string;
  selected: boolean;
}

export interface ReceiptsView {
  rows: ReceiptRow[];
  /** How many undelivered receipts are out of view. */
  hiddenWaiting: number;
  /** The panel is too small for a read command, which is shown whole or not at all. */
  commandHidden: boolean;
}

export const FALLBACK_INDENT = 3;

const NO_FALLBACK: Fallback = { reason: [], command: [] };

function fallbackOf({ status, detail, readCommand }: Receipt, panelWidth: number): Fallback {
  if (status !== 'inbox' && status !== 'unconfirmed') return NO_FALLBACK;
  const width = panelWidth - FALLBACK_INDENT;
  return { reason: wrapLine(oneLine(detail), width), command: wrapLine(stripControls(readCommand), width) };
}

/** A short reason and a short command share a row. */
export function sharesRow({ reason, command }: Fallback, panelWidth: number): boolean {
  if (reason.length !== 1 || command.length !== 1) return false;
  return FALLBACK_INDENT + widthOf(`${reason[0]} · ${command[0]}`) <= panelWidth;
}

function heightOf(fallback: Fallback, width: number): number {
  return 1 + (sharesRow(fallback, width) ? 1 : fallback.reason.length + fallback.command.length);
}

function timeOf({ status, createdAt, updatedAt, evidence }: Receipt, now: number): string {
  if (status === 'cancelled') return '';
  if (status !== 'delivered') return formatAge(now - createdAt);
  return formatAge((evidence?.at ?? updatedAt) - createdAt, { tenths: true });
}

/** The receipts that fit whole, and the rows they take: from `last` back, and then on from it. */
function gather(receipts: Receipt[], last: number, { width, height }: Size): [Receipt[], rows: number] {
  let rows = 0;
  const take = (receipt: Receipt | undefined): boolean => {
    const needed = receipt ? heightOf(fallbackOf(receipt, width), width) : Number.POSITIVE_INFINITY;
    if (rows + needed > height) return false;
    rows += needed;
    return true;
  };
  let start = last + 1;
  let end = start;
  while (take(receipts[start - 1])) start--;
  while (start <= last && take(receipts[end])) end++;
  return [receipts.slice(start, end), rows];
}

/** The rows that the newest receipts would fill, given up to this much room. */
export function receiptRowsWanted(receipts: Receipt[], room: Size): number {
  const [shown, rows] = gather(receipts, receipts.length - 1, room);
  return shown.length < receipts.length ? room.height : rows;
}

/** For a receipt taller than the panel: the reason gives way first, and the command is never cut. */
function shorten({ reason, command }: Fallback, height: number): Fallback {
  const spare = height - 1 - command.length;
  if (spare >= 0) return { reason: reason.slice(0, spare), command };
  return { reason: reason.slice(0, height - 1), command: [] };
}

export function selectReceipts(state: DeckState, size: Size): ReceiptsView {
  const receipts = state.overview?.receipts ?? [];
  const selected =
    state.focus === 'receipts' ? receipts.findIndex(({ id }) => id === state.selectedReceipt) : -1;
  const last = selected === -1 ? receipts.length - 1 : selected;
  const [whole] = gather(receipts, last, size);
  const cramped = whole.length === 0;
  const shown = cramped ? receipts.slice(last, last + 1) : whole;

  const rows = shown.map((receipt): ReceiptRow => {
    const fallback = fallbackOf(receipt, size.width);
    return {
      ...(cramped ? shorten(fallback, size.height) : fallback),
      status: receipt.status,
      clock: formatClock(receipt.createdAt),
      from: receipt.from,
      to: receipt.to,
      time: timeOf(receipt, state.now),
      preview: receipt.preview,
      selected: receipt === receipts[selected],
    };
  });
  return {
    rows,
    hiddenWaiting: receipts.filter(isWaiting).length - shown.filter(isWaiting).length,
    commandHidden: cramped && rows[0]?.command.length === 0,
  };
}
