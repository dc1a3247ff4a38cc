import type { Size } from '../geometry.ts';
import { isWaiting } from './counts.ts';
import type { Entry } from './entries.ts';
import { type Columns, columnsOf, heightOf, type MailRowView, rowOf, shorten } from './mail-rows.ts';

export interface MailListView {
  rows: MailRowView[];
  columns: Columns;
  selected: string | null;
  /** How many undelivered receipts are out of view. */
  hiddenWaiting: number;
  /** The panel is too small for a read command, which is shown whole or not at all. */
  commandHidden: boolean;
}

interface Listing {
  selected: string | null;
  now: number;
  /** The end that is in view until the cursor leaves it. */
  startsAt: 'newest' | 'oldest';
  explain?: boolean;
}

/** The items that fit together with item `wanted`. It turns whole pages, so a click never moves the list. */
function pageWith<Item>(items: Item[], wanted: number, room: number, height: (item: Item) => number): Item[] {
  let start = 0;
  let end = 0;
  let used = 0;
  const fits = (item: Item | undefined): boolean => {
    if (item === undefined || (end > start && used + height(item) > room)) return false;
    used += height(item);
    return true;
  };
  do {
    [start, used] = [end, 0];
    while (fits(items[end])) end++;
  } while (end <= wanted);
  while (fits(items[start - 1])) start--;
  return items.slice(start, end);
}

function broadcastOf(entry: Entry | undefined): Entry | undefined {
  return entry && 'receipt' in entry ? entry.under : undefined;
}

function ungrouped(entry: Entry): Entry {
  return 'receipt' in entry ? { id: entry.id, receipt: entry.receipt } : entry;
}

/** The entries that a panel of this size shows, oldest first. */
export function listOf(
  entries: Entry[],
  size: Size,
  { selected, now, startsAt, explain }: Listing,
): MailListView {
  const columns = columnsOf(entries, size.width);
  const row = (entry: Entry): MailRowView => rowOf(entry, columns, now, explain);
  const height = (entry: Entry): number => heightOf(row(entry), size.width);
  const inPageOrder = (list: Entry[]): Entry[] => (startsAt === 'newest' ? list.toReversed() : list);
  const ordered = inPageOrder(entries);
  const wanted = ordered.findIndex(({ id }) => id === selected);
  const page = (room: number): Entry[] => inPageOrder(pageWith(ordered, wanted, room, height));

  let shown = page(size.height);
  let room = size.height;
  if (broadcastOf(shown[0])) {
    // A broadcast's tally stays in view above whichever of its members are.
    const rest = page(size.height - 1);
    const [first] = rest;
    const heading = broadcastOf(first);
    const rowsForCommand = first ? 1 + row(first).command.length : 0;
    if (!heading) shown = rest;
    // If the tally would push out the selected member's read command, the member is shown without the tally.
    else if (first?.id === selected && rowsForCommand === size.height) shown = rest.map(ungrouped);
    else [shown, room] = [[heading, ...rest].slice(0, size.height), Math.max(size.height - 1, 1)];
  }

  const whole = shown.map(row);
  const rows = whole.map((each) => shorten(each, { ...size, height: room }));
  const waiting = (list: Entry[]): number =>
    list.filter((entry) => 'receipt' in entry && isWaiting(entry.receipt)).length;
  return {
    rows,
    columns,
    selected,
    hiddenWaiting: waiting(entries) - waiting(shown),
    commandHidden: rows.some(({ command }, index) => command.length !== whole[index]?.command.length),
  };
}

/** The id of the entry drawn on row `y` of the panel. */
export function entryAt({ rows, columns }: MailListView, y: number): string | undefined {
  return rows.flatMap((row) => Array<string>(heightOf(row, columns.panel)).fill(row.id))[y];
}

/** What the panel has no room for, to be said in its border. */
export function outOfViewNote({ hiddenWaiting, commandHidden, selected }: MailListView): string | null {
  if (commandHidden) return `${selected ? 'enter' : 'tab'} shows the read command`;
  return hiddenWaiting > 0 ? `${hiddenWaiting} more undelivered` : null;
}
