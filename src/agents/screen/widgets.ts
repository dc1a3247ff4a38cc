import { hasColours, isBlank, type Row } from '../../system/ansi/rows.ts';
import type { HistoryShape, InputSettings, Widget } from '../profile.ts';
import { type HistoryEntry, markHasOwnColour } from './history.ts';
import { endsStyled, hasGreyMark } from './notices.ts';

export interface ShownWidget {
  widget: Widget;
  lines: string[];
  /** The index of its first row. */
  start: number;
}

interface QueueSigns {
  /** A turn is running. */
  working: boolean;
  /** Something else says that messages wait, or a dialog hides the tag that would. */
  suspected: boolean;
}

/** Taller than any pane, and a bound on the work that a saved frame can cause. */
const MAX_ROWS = 300;

/** Takes widgets off the bottom of the rows above the box, until what is left is the conversation. */
export function splitWidgets(
  rows: Row[],
  widgets: Widget[],
  { boxText, working }: { boxText: string; working: boolean },
): { shown: ShownWidget[]; rest: Row[] } {
  const possible = widgets.filter((widget) => widget.boxText?.test(boxText) ?? true);
  const shown: ShownWidget[] = [];
  let end = rows.length;
  let touching = true;
  let inTurn = working;
  while (end > 0 && shown.length < MAX_ROWS) {
    if (isBlank(rows[end - 1])) {
      touching = false;
      end--;
      continue;
    }
    const touchesNext = shown.length > 0 && !isBlank(rows[end]);
    const fitting = possible.filter(
      ({ only }) =>
        (touching || !only?.atBox) && (touchesNext || !only?.atWidget) && (inTurn || !only?.duringTurn),
    );
    const found = widgetEndingAt(rows, end, fitting);
    if (!found) break;
    shown.unshift(found);
    inTurn ||= found.widget.state === 'busy';
    end -= found.lines.length;
  }
  return { shown, rest: rows.slice(0, end) };
}

function widgetEndingAt(rows: Row[], end: number, widgets: Widget[]): ShownWidget | null {
  const near = rows.slice(Math.max(end - MAX_ROWS, 0), end);
  const lines = near.map((row) => row.text);
  for (const widget of widgets) {
    const start = lines.findLastIndex((line) => widget.match.test(line) || !widget.nextRows?.test(line));
    const head = near[start];
    if (!head || !widget.match.test(head.text)) continue;
    if (widget.only?.styled && !hasColours([head])) continue;
    if (widget.only?.notPlain && !endsStyled(head) && hasColours(rows)) continue;
    return { widget, lines: lines.slice(start), start: end - near.length + start };
  }
  return null;
}

/** A menu whose first choice is the very command in the box blocks nothing: Enter does just what the text says. */
export function offersCommand(shown: ShownWidget[], input: InputSettings, boxText: string): boolean {
  const firstRow = shown.find(({ widget }) => widget.name === 'menu')?.lines[0];
  return firstRow?.match(/\/\S+/)?.[0] === boxText && input.menuCommands.some(([name]) => name === boxText);
}

/** The attachments that a widget lists, as one line of a draft. */
export function attachmentsOf({ widget: { attachments }, lines }: ShownWidget): string[] {
  return attachments?.exec(lines.map((line) => line.trim()).join(' '))?.slice(0, 1) ?? [];
}

/** The messages that a queue widget lists. */
export function queueOf({ widget: { item, trim }, lines }: ShownWidget): string[] {
  if (!item) return [];
  const messages: string[][] = [];
  for (const line of lines) {
    if (item.test(line)) messages.push([]);
    messages.at(-1)?.push(line.replace(item, ''));
  }
  return messages.map((message) => waitingText(message, trim));
}

/** A waiting message's own words: no hints, and nothing that stands for the part left out. */
function waitingText(lines: string[], trim: RegExp | undefined): string {
  const each = trim && new RegExp(trim, `${trim.flags}g`);
  return lines
    .map((line) => (each ? line.replace(each, '') : line).trim())
    .join('\n')
    .trim()
    .replace(/\s*…$/, '');
}

/**
 * Separates echoes from waiting messages that are drawn like them. Claude may show three waiting messages with one
 * "Queued" tag, below the last. Read as echoes, the first two would turn green. So each message above a tag counts as
 * waiting too, up to one whose colours prove it an echo.
 */
export function splitWaiting(
  entries: HistoryEntry[],
  { waiting, echo }: HistoryShape,
  { working, suspected }: QueueSigns,
): { taken: HistoryEntry[]; queue: string[] } {
  if (!waiting) return { taken: entries, queue: [] };
  const taken: HistoryEntry[] = [];
  const queue: string[] = [];
  const canLoseTag = waiting.turnEnd !== undefined;
  let mayBeWaiting = suspected && canLoseTag;
  let tagBelow = false;
  let tagSeen = false;
  for (const [at, entry] of [...entries.entries()].reverse()) {
    const counts = working || (canLoseTag && taken.length === 0);
    const tagAt = counts ? entry.rows.findIndex((row) => waiting.tag.test(row.text)) : -1;
    if (tagAt === 0) {
      tagBelow = true;
      continue;
    }
    const text = waitingText(entry.lines.slice(0, tagAt > 0 ? tagAt : undefined), waiting.trim);
    const suffixAt = counts && waiting.suffix ? text.search(waiting.suffix) : -1;
    const isGreyed = working && waiting.greyMark && taken.length === 0 && hasGreyMark(entry.rows[0]);
    const tagged = (tagBelow || tagAt > 0 || suffixAt >= 0 || isGreyed === true) && entry.opens !== 'other';
    const proven =
      entry.opens !== 'user' || entry.rows.slice(0, 1).some((row) => markHasOwnColour(row, echo));
    tagSeen ||= tagged;
    const beganTurn = !tagSeen && entries[at - 1]?.rows.some((row) => waiting.turnEnd?.test(row.text));
    mayBeWaiting = tagged || (mayBeWaiting && !proven && !beganTurn);
    tagBelow = false;
    if (mayBeWaiting) queue.push(suffixAt < 0 ? text : text.slice(0, suffixAt).trimEnd());
    else taken.push(entry);
  }
  return { taken: taken.reverse(), queue: queue.reverse() };
}
