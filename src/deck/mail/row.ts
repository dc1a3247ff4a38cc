import type { Status } from '../../delivery/progress.ts';
import { needsRecovery, type Receipt } from '../../delivery/receipt.ts';
import { STATUS_STYLES } from '../../delivery/wording.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { oneLine } from '../../system/text.ts';
import { formatClock } from '../../system/time.ts';
import type { Outcome } from '../../turns/turn.ts';
import { outcomeNote } from '../../turns/wording.ts';
import { DOT, dim, type Line, lineWidth } from '../text/line.ts';
import { fittingStart, wrapAtMost } from '../text/wrap.ts';
import { type Entry, isPlanned, isStranded } from './slice.ts';
import { OPERATOR, outcomePhrases, outcomeTone, reasonOf, timeOf, wrapCommand } from './words.ts';

/** One entry of a list: a row of columns, and the lines below it. */
export interface MailRowView {
  id: string;
  status: Status;
  /** Empty under a broadcast, as is `from`. */
  clock: string;
  to: string;
  /** A broadcast's "3 of 4 delivered", which takes the place of a name and a status. */
  tally: string | null;
  outcome: Line;
  time: string;
  from: string;
  text: Line;
  /** Why the message is undelivered or its turn failed, and the command that reads it. */
  below: Line[];
  /** How many rows the command takes. It is shown whole or not at all. */
  commandRows: number;
}

export interface MailColumns {
  to: number;
  /** The status, with the outcome or the time. */
  standing: number;
  from: number;
  text: number;
  panel: number;
}

interface RowOptions {
  now?: number;
  /** Every receipt gives its reason, and not only an `inbox` or `unconfirmed` one. */
  explain?: boolean;
  maxHeight?: number;
}

const ARROW = ' → ';
const STATUS_WIDTH = 'unconfirmed'.length;
const INDENT = '▸✓ '.length;
const NAME_INDENT = '▸✓ 10:41 '.length;
const RIGHT_MARGIN = 1;
const TIME_WIDTH = ' 0.3s'.length;
const FIXED_WIDTH = NAME_INDENT + 1 + 2 + RIGHT_MARGIN;
/** From this width, the time that a delivery took shows beside its outcome. */
const WIDTH_FOR_BOTH = 120;
const WIDTH_FOR_NESTING = 70;
const ROOM_FOR_BRIEF = 10;
const WIDTH_FOR_SENDER = 90;
/** The share of the text column that a brief keeps, however long its answer. */
const BRIEF_SHARE = 0.45;
const WORST_STATUSES: Status[] = ['unconfirmed', 'inbox', 'pending', 'sending', 'cancelled'];
const WORST_OUTCOMES: Outcome[] = ['failed', 'blocked', 'interrupted', 'working', 'unknown', 'answered'];

/** Most messages are the operator's own, so only another sender is worth a column. */
function senderOf({ from }: Receipt): string {
  return from === OPERATOR ? '' : `from ${from}  `;
}

/** A broadcast has the status and the outcome of its worst member, so it is delivered only when all are. */
function standingOf({ receipt, members }: Entry): Pick<MailRowView, 'status' | 'tally' | 'outcome'> {
  if (!members) return { status: receipt.status, tally: null, outcome: outcomePhrases(receipt) };
  const inStatus = (status: Status): number => members.filter((each) => each.status === status).length;
  const count = (outcome?: Outcome): number => members.filter((each) => each.outcome === outcome).length;
  const outcome = WORST_OUTCOMES.find(count);
  return {
    status: WORST_STATUSES.find(inStatus) ?? 'delivered',
    tally: `${inStatus('delivered')} of ${members.length} delivered`,
    outcome: outcomePhrases(
      { outcome: outcome ?? null },
      count(outcome) < members.length ? count(outcome) : 0,
    ),
  };
}

/** Each column is wide enough for its longest value, up to a quarter of the panel. */
export function columnsOf(entries: Entry[], panel: number): MailColumns {
  const rows = entries.map((entry) => ({ receipt: entry.receipt, ...standingOf(entry) }));
  const widest = (widths: number[]): number => Math.min(Math.max(0, ...widths), Math.floor(panel / 4));
  const to = widest(
    rows.map(({ receipt, tally }) => (tally ? tally.length - STATUS_WIDTH - 1 : widthOf(receipt.to))),
  );
  const from = panel < WIDTH_FOR_SENDER ? 0 : widest(rows.map(({ receipt }) => widthOf(senderOf(receipt))));
  const time = panel < WIDTH_FOR_BOTH ? 0 : TIME_WIDTH;
  const withOutcomes = rows
    .filter(({ outcome }) => outcome.length > 0)
    .map(
      ({ status, tally, outcome }) =>
        (tally ? tally.length - to - 1 : status.length) + lineWidth(outcome) + time,
    );
  const standing = Math.min(
    Math.max(STATUS_WIDTH + TIME_WIDTH, ...withOutcomes),
    panel - NAME_INDENT - 1 - to,
  );
  return { to, standing, from, text: Math.max(panel - FIXED_WIDTH - to - standing - from, 0), panel };
}

/** The brief gives way to its result, down to its share of the column. */
function briefBefore(result: string, brief: string, width: number): string {
  const room = Math.max(width - ARROW.length - widthOf(result), Math.floor(width * BRIEF_SHARE));
  return result && widthOf(brief) > room ? `${fittingStart(brief, Math.max(room - 1, 0)).trimEnd()}…` : brief;
}

/** The text column, then after an arrow the answer, the failure or the dialog's question, and any reason below. */
function wordsOf(
  { receipt, under }: Entry,
  width: number,
  explain: boolean,
): Record<'text' | 'result' | 'reason', string> {
  const reason = reasonOf(receipt);
  const result = oneLine(receipt.answerPreview ?? (receipt.outcome && outcomeNote(receipt)) ?? '');
  // A broadcast's own row has the brief, which leaves a member's free for its reason.
  const whole = under ? '' : receipt.preview;
  const text = briefBefore(result, whole, width);
  const reasonOnRow = under && !result && widthOf(reason) <= width;
  // The cause of a failure is shown whole: on the row if it fits, and otherwise below it.
  if (receipt.outcome === 'failed' && widthOf(text + ARROW + result) > width)
    return { text: reasonOnRow ? reason : whole, result: '', reason };
  // A night's steps would otherwise take two rows each.
  if (!under && isPlanned(receipt) && widthOf(whole + DOT.text + reason) <= width)
    return { text: whole, result: reason, reason: '' };
  if (reasonOnRow) return { text: reason, result, reason: '' };
  const needsReason = !result && (explain || needsRecovery(receipt) || (under && !receipt.evidence));
  return { text, result, reason: needsReason ? reason : '' };
}

/** A short reason and a short command share a line. Short of room, the reason gives way first. */
function linesBelow(
  receipt: Receipt,
  reason: string,
  width: number,
  room: number,
): { lines: Line[]; commandRows: number; showsReason: boolean } {
  const tone = receipt.outcome === 'failed' ? 'red' : STATUS_STYLES[receipt.status].colour;
  const command = isStranded(receipt) ? wrapCommand(receipt, width) : [];
  const shared: Line = [{ text: reason, tone }, DOT, { text: command.join('') }];
  if (reason && command.length > 0 && room > 0 && lineWidth(shared) <= width)
    return { lines: [shared], commandRows: 1, showsReason: true };
  const commands = command.length <= room ? command : [];
  const reasons = reason ? wrapAtMost(room - commands.length, reason, width) : [];
  return {
    lines: [...reasons.map((text): Line => [{ text, tone }]), ...commands.map((text) => [{ text }])],
    commandRows: commands.length,
    showsReason: reasons.length > 0,
  };
}

export function mailRow(entry: Entry, columns: MailColumns, options: RowOptions = {}): MailRowView {
  const { id, receipt, members, under } = entry;
  const { now = 0, explain = false, maxHeight = Number.POSITIVE_INFINITY } = options;
  const head = {
    id,
    ...standingOf(entry),
    clock: under ? '' : formatClock(receipt.createdAt),
    from: under ? '' : senderOf(receipt),
  };
  if (members)
    return { ...head, to: '', time: '', text: [{ text: receipt.preview }], below: [], commandRows: 0 };

  const { to, status, outcome } = receipt;
  const indent = under && columns.panel >= WIDTH_FOR_NESTING ? NAME_INDENT : INDENT;
  const { text, result, reason } = wordsOf(entry, columns.text, explain);
  const { lines, commandRows, showsReason } = linesBelow(
    receipt,
    reason,
    columns.panel - indent,
    maxHeight - 1,
  );
  // A member's row has room for the start of a reason that has no line of its own.
  const first = under && !showsReason ? text || reason : text;
  const hasNoRoom = !under && columns.text < ROOM_FOR_BRIEF;
  const isBriefBelow = hasNoRoom && lines.length + 1 < maxHeight;
  const arrow = first ? ARROW : ARROW.trimStart();
  return {
    ...head,
    to,
    time: outcome && columns.panel < WIDTH_FOR_BOTH ? '' : timeOf(receipt, now),
    text: hasNoRoom
      ? []
      : [
          { text: first, tone: under && status !== 'delivered' ? STATUS_STYLES[status].colour : 'plain' },
          dim(result && (outcome ? arrow : DOT.text)),
          { text: result, tone: outcome ? outcomeTone(receipt) : STATUS_STYLES[status].colour },
        ],
    below: [...(isBriefBelow ? [[{ text: receipt.preview }]] : []), ...lines].map((line) => [
      { text: ' '.repeat(indent) },
      ...line,
    ]),
    commandRows,
  };
}

export function heightOf({ below }: MailRowView): number {
  return 1 + below.length;
}
