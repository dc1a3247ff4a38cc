import type { Receipt } from '../../delivery/receipt.ts';
import { STATUS_STYLES } from '../../delivery/wording.ts';
import { inside, type Size } from '../geometry.ts';
import { roomIn } from '../shared/slice.ts';
import { DOT, dim } from '../text/line.ts';
import { type PanelView, titlePhrase } from '../text/panel.ts';
import { columnsOf, heightOf, type MailColumns, type MailRowView, mailRow } from './row.ts';
import {
  type Entry,
  entriesOf,
  entryOf,
  isStranded,
  isWaiting,
  listedEntries,
  listInUse,
  type MailState,
  receiptsOf,
} from './slice.ts';
import { RETRY_QUESTION } from './words.ts';

interface MailListView extends PanelView {
  rows: MailRowView[];
  columns: MailColumns;
  selected: string | undefined;
}

/** Long enough for whoever sent a message to see it turn green. */
const RECENT_MS = 60_000;

function totalHeight(entries: Entry[], columns: MailColumns): number {
  return entries.reduce((rows, entry) => rows + heightOf(mailRow(entry, columns)), 0);
}

/** The rows that the newest of these receipts would fill, given up to this much room. */
function rowsFilledBy(receipts: Receipt[], room: Size): number {
  const entries = entriesOf(receipts).slice(-room.height);
  return Math.min(totalHeight(entries, columnsOf(entries, room.width)), room.height);
}

/** Every receipt of each send that has one which passes the test. */
function sendsWith(state: MailState, test: (receipt: Receipt) => boolean): Receipt[] {
  const batches = new Set(receiptsOf(state).flatMap((receipt) => (test(receipt) ? receipt.batch : [])));
  return receiptsOf(state).filter(({ batch }) => batches.has(batch));
}

function needsPerson({ causes }: MailState, receipt: Receipt): boolean {
  return isStranded(receipt) || causes.some(({ id, isMending }) => id === receipt.id && !isMending);
}

function isRecent({ now }: MailState, { updatedAt }: Receipt): boolean {
  return now - updatedAt < RECENT_MS;
}

/** What the receipts ask of the layout. */
export function receiptWants(state: MailState): { receiptRows: number; currentReceiptRows: number } {
  const [receipts, room] = [receiptsOf(state), inside(state.size)];
  const current = sendsWith(
    state,
    (each) => isWaiting(each) || needsPerson(state, each) || isRecent(state, each),
  );
  return {
    receiptRows: rowsFilledBy(receipts, room),
    currentReceiptRows: rowsFilledBy(current, room),
  };
}

/** The sends that need the operator, the one just made, and then what fits: waiting mail, and the newest. */
function entriesWorthRoom(state: MailState, size: Size): Entry[] {
  const entries = listedEntries(state);
  const last = receiptsOf(state).at(-1);
  const current = sendsWith(
    state,
    (each) => needsPerson(state, each) || (each === last && isRecent(state, each)),
  );
  const kept = new Set(current.map(({ batch }) => batch));
  const columns = columnsOf(entries, size.width);
  let room = size.height - rowsFilledBy(current, size);
  const newestFirst = entries.map(({ receipt }) => receipt).reverse();
  for (const { batch } of [...newestFirst.filter(isWaiting), ...newestFirst]) {
    if (kept.has(batch)) continue;
    const send = entries.filter(({ receipt }) => receipt.batch === batch);
    room -= totalHeight(send, columns);
    if (room < 0 && kept.size > 0) break;
    kept.add(batch);
  }
  return entries.filter(({ receipt }) => kept.has(receipt.batch));
}

/** The entries that fit together with entry `wanted`. It turns whole pages, so a click never moves the list. */
function pageWith(entries: Entry[], wanted: number, room: number, height: (entry: Entry) => number): Entry[] {
  let start = 0;
  let end = 0;
  let used = 0;
  const fits = (entry: Entry | undefined): boolean => {
    if (entry === undefined || (end > start && used + height(entry) > room)) return false;
    used += height(entry);
    return true;
  };
  do {
    [start, used] = [end, 0];
    while (fits(entries[end])) end++;
  } while (end <= wanted);
  while (fits(entries[start - 1])) start--;
  return entries.slice(start, end);
}

function countWaiting(entries: Entry[]): number {
  return entries.filter(({ receipt, members }) => !members && isWaiting(receipt)).length;
}

/** The inbox, which opens at its oldest entry, or else the receipts, which open at their newest. */
export function selectMailList(state: MailState): MailListView {
  const list = listInUse(state);
  const size = roomIn(state, list);
  const isBrowsed = state.focus === list;
  const entries = isBrowsed ? listedEntries(state) : entriesWorthRoom(state, size);
  const selected = isBrowsed ? state.selectedEntry : undefined;
  const columns = columnsOf(entries, size.width);
  const row = (entry: Entry, maxHeight?: number): MailRowView =>
    mailRow(entry, columns, { now: state.now, explain: list === 'inbox', isBrowsed, maxHeight });
  const inPageOrder = (some: Entry[]): Entry[] => (list === 'inbox' ? some : some.toReversed());
  const ordered = inPageOrder(entries);
  const wanted = ordered.findIndex(({ id }) => id === selected);
  const page = (room: number): Entry[] =>
    inPageOrder(pageWith(ordered, wanted, room, (entry) => heightOf(row(entry))));

  let shown = page(size.height);
  let room = size.height;
  if (shown[0]?.under) {
    // A broadcast's tally stays in view above whichever of its members are.
    const rest = page(size.height - 1);
    const [first] = rest;
    if (!first?.under) shown = rest;
    // If the tally would push out the selected member's read command, the member is shown without the tally.
    else if (first.id === selected && 1 + row(first).commandRows === size.height)
      shown = rest.map((entry) => (entry.under ? entryOf(entry.receipt) : entry));
    else [shown, room] = [[first.under, ...rest].slice(0, size.height), Math.max(size.height - 1, 1)];
  }

  const rows = shown.map((entry) => row(entry, room));
  const lacksCommand = shown.some((entry, index) => row(entry).commandRows !== rows[index]?.commandRows);
  const hidden = countWaiting(listedEntries(state)) - countWaiting(shown);
  const more = hidden > 0 ? `${hidden} more undelivered` : '';
  const outOfView = lacksCommand ? `${selected ? 'enter' : 'tab'} shows the read command` : more;
  return {
    title: list === 'inbox' ? [titlePhrase('Inbox'), DOT, dim('oldest first')] : 'Receipts',
    notes: [
      isBrowsed && state.retryAsked ? RETRY_QUESTION : { text: outOfView, tone: STATUS_STYLES.inbox.colour },
    ],
    focused: isBrowsed,
    lines: rows.length > 0 ? [] : [[dim(list === 'inbox' ? 'No message is waiting.' : 'Nothing sent yet.')]],
    rows,
    columns,
    selected,
  };
}
