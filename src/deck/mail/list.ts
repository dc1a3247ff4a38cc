import type { Receipt } from '../../delivery/receipt.ts';
import { STATUS_STYLES } from '../../delivery/wording.ts';
import { groupBy } from '../../system/collections.ts';
import { inside, type Size } from '../geometry.ts';
import { panelOf, roomIn } from '../shared/slice.ts';
import { DOT, dim } from '../text/line.ts';
import { type PanelView, titlePhrase } from '../text/panel.ts';
import { columnsOf, heightOf, type MailColumns, type MailRowView, mailRow } from './row.ts';
import {
  type Entry,
  entriesOf,
  entryOf,
  isStranded,
  isUndelivered,
  isWaiting,
  listedEntries,
  listInUse,
  type MailState,
  receiptsOf,
} from './slice.ts';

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

function needsPerson({ causes }: MailState, receipt: Receipt): boolean {
  return isStranded(receipt) || causes.some(({ id, isMending }) => id === receipt.id && !isMending);
}

function isRecent({ now }: MailState, { updatedAt }: Receipt): boolean {
  return now - updatedAt < RECENT_MS;
}

/** The sends that claim room, best first: the one just made, those that need the operator, and undelivered mail. */
function currentSends(state: MailState): string[] {
  // A follow-up that has arrived says nothing that the row of its first message does not.
  const newest = receiptsOf(state)
    .filter(({ continues, status }) => !continues || status !== 'delivered')
    .reverse();
  const recent = newest.filter((each) => isRecent(state, each));
  const ranked = [
    ...recent.filter((each) => each === newest[0]),
    ...newest.filter((each) => needsPerson(state, each)),
    ...newest.filter(isUndelivered),
    ...recent,
  ];
  return [...new Set(ranked.map(({ batch }) => batch))];
}

/** What the receipts ask of the layout. */
export function receiptWants(state: MailState): { receiptRows: number; currentReceiptRows: number } {
  const [receipts, room] = [receiptsOf(state), inside(state.size)];
  const current = new Set(currentSends(state));
  return {
    receiptRows: rowsFilledBy(receipts, room),
    currentReceiptRows: rowsFilledBy(
      receipts.filter(({ batch }) => current.has(batch)),
      room,
    ),
  };
}

/** As many of the current sends as fit, and then of the newest. */
function entriesWorthRoom(state: MailState, size: Size): Entry[] {
  const entries = listedEntries(state);
  const sends = groupBy(entries, ({ receipt }) => receipt.batch);
  const others = entries.flatMap(({ receipt }) => (receipt.continues ? [] : receipt.batch)).reverse();
  const columns = columnsOf(entries, size.width);
  const kept = new Set<string>();
  let room = size.height;
  for (const batch of [...new Set([...currentSends(state), ...others])].slice(0, size.height)) {
    const height = totalHeight(sends.get(batch) ?? [], columns);
    if (height > room && kept.size > 0) continue;
    kept.add(batch);
    room -= height;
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

/** As in "3 more undelivered", for the waiting mail that is out of view. */
function hiddenMail(all: Entry[], shown: Entry[]): string {
  const ids = new Set(shown.map(({ id }) => id));
  const hidden = all.filter(({ id, receipt, members }) => !members && !ids.has(id) && isWaiting(receipt));
  const undelivered = hidden.filter(({ receipt }) => isUndelivered(receipt)).length;
  if (undelivered > 0) return `${undelivered} more undelivered`;
  return hidden.length > 0 ? `${hidden.length} more planned` : '';
}

/** The inbox, which opens at its oldest entry, or else the receipts, which open at their newest. */
export function selectMailList(state: MailState): MailListView {
  const list = listInUse(state);
  const size = roomIn(state, list);
  const isBrowsed = panelOf(state) === list;
  const entries = isBrowsed ? listedEntries(state) : entriesWorthRoom(state, size);
  const selected = isBrowsed ? state.selectedEntry : undefined;
  const columns = columnsOf(entries, size.width);
  const row = (entry: Entry, maxHeight?: number): MailRowView =>
    mailRow(entry, columns, { now: state.now, explain: list === 'inbox', maxHeight });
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
  const more = hiddenMail(listedEntries(state), shown);
  const outOfView = lacksCommand ? `${selected ? 'enter' : 'tab'} shows the read command` : more;
  return {
    title: list === 'inbox' ? [titlePhrase('Inbox'), DOT, dim('oldest first')] : 'Receipts',
    notes: [{ text: outOfView, tone: STATUS_STYLES.inbox.colour }],
    focused: state.focus === list,
    lines: rows.length > 0 ? [] : [[dim(list === 'inbox' ? 'No message is waiting.' : 'Nothing sent yet.')]],
    rows,
    columns,
    selected,
  };
}
