import type { Status } from '../../delivery/progress.ts';
import { needsRecovery, type Receipt } from '../../delivery/receipt.ts';
import { operatorName } from '../../fleet/caller.ts';
import { oneLine, stripControls } from '../../system/ansi/plain.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { formatAge, formatClock } from '../../system/time.ts';
import type { Outcome } from '../../turns/turn.ts';
import type { Size } from '../geometry.ts';
import { firstRows, fittingStart, wrapLine } from '../text/wrap.ts';
import { type Broadcast, type Entry, type ReceiptEntry, statusOf } from './entries.ts';

/** One entry of a list, with its reason and read command already wrapped. */
export interface MailRowView {
  id: string;
  status: Status;
  /** For a broadcast, the worst of its members'. */
  outcome: Outcome | null;
  /** How many of a broadcast's members have that outcome, unless all do. */
  outcomeCount: number | null;
  clock: string;
  to: string;
  /** A broadcast's "3 of 4 delivered", which takes the place of a name and a status. */
  tally: string | null;
  /** How long it took to be delivered, or has waited. */
  time: string;
  from: string;
  text: string;
  /** What follows the arrow: the start of the answer, the failure or the dialog's question. */
  result: string;
  /** Under a broadcast, whose row has the text, `text` is the reason instead. */
  member: boolean;
  /** How far the reason and the command are indented. */
  indent: number;
  reason: string[];
  command: string[];
}

export interface Columns {
  to: number;
  /** The status, with the outcome or the time. */
  standing: number;
  from: number;
  text: number;
  panel: number;
}

export const ARROW = ' → ';

const STATUS_WIDTH = 'unconfirmed'.length;
const INDENT = '▸✓ '.length;
const NAME_INDENT = '▸✓ 10:41 '.length;
const RIGHT_MARGIN = 1;
const TIME_WIDTH = ' 0.3s'.length;
const FIXED_WIDTH = NAME_INDENT + 1 + 2 + RIGHT_MARGIN;
/** From this width, the time that a delivery took shows beside its outcome. */
const WIDTH_FOR_BOTH = 120;
/** The share of the text column that a brief keeps, however long its answer. */
const BRIEF_SHARE = 0.45;
const WORST_FIRST: Outcome[] = ['failed', 'blocked', 'interrupted', 'working', 'unknown', 'answered'];
const WIDTH_FOR_NESTING = 70;
const WIDTH_FOR_SENDER = 90;
const OPERATOR = operatorName();

/** Most messages are the operator's own, so only another sender is worth a column. */
function senderOf({ from }: Receipt): string {
  return from === OPERATOR ? '' : `from ${from}  `;
}

function tallyOf({ members }: Broadcast): string {
  return `${members.filter(({ status }) => status === 'delivered').length} of ${members.length} delivered`;
}

function outcomeOf(entry: Entry): Pick<MailRowView, 'outcome' | 'outcomeCount'> {
  if ('receipt' in entry) return { outcome: entry.receipt.outcome ?? null, outcomeCount: null };
  const count = (outcome: Outcome): number => entry.members.filter((each) => each.outcome === outcome).length;
  const outcome = WORST_FIRST.find(count) ?? null;
  return { outcome, outcomeCount: outcome && count(outcome) < entry.members.length ? count(outcome) : null };
}

function standingWidth(entry: Entry, to: number, panel: number): number {
  const { outcome, outcomeCount } = outcomeOf(entry);
  if (!outcome) return 0;
  const status = 'receipt' in entry ? entry.receipt.status.length : tallyOf(entry).length - to - 1;
  const label = ` · ${outcomeCount ? `${outcomeCount} ` : ''}${outcome}`;
  return status + label.length + (panel < WIDTH_FOR_BOTH ? 0 : TIME_WIDTH);
}

/** Each column is wide enough for its longest value, up to a quarter of the panel. */
export function columnsOf(entries: Entry[], panel: number): Columns {
  const widest = (widths: number[]): number => Math.min(Math.max(0, ...widths), Math.floor(panel / 4));
  const to = widest(
    entries.map((entry) =>
      'receipt' in entry ? widthOf(entry.receipt.to) : tallyOf(entry).length - STATUS_WIDTH - 1,
    ),
  );
  const senders = entries.map((entry) => senderOf('receipt' in entry ? entry.receipt : entry.first));
  const from = panel < WIDTH_FOR_SENDER ? 0 : widest(senders.map(widthOf));
  const wanted = Math.max(
    STATUS_WIDTH + TIME_WIDTH,
    ...entries.map((entry) => standingWidth(entry, to, panel)),
  );
  const standing = Math.min(wanted, panel - NAME_INDENT - 1 - to);
  return { to, standing, from, text: Math.max(panel - FIXED_WIDTH - to - standing - from, 0), panel };
}

function hasFailed({ outcome }: Receipt): boolean {
  return outcome === 'failed';
}

/** The reason for its status and, for `inbox` and `unconfirmed`, whether the courier will deliver it. */
export function reasonOf(receipt: Receipt): string {
  const detail = oneLine((hasFailed(receipt) && receipt.outcomeDetail) || receipt.detail);
  if (!needsRecovery(receipt)) return detail;
  return `${detail} · ${receipt.courier ? 'the' : 'no'} courier will deliver it`;
}

export function timeOf({ status, createdAt, updatedAt, evidence }: Receipt, now: number): string {
  if (status === 'cancelled') return '';
  if (status !== 'delivered') return formatAge(now - createdAt);
  return formatAge((evidence?.at ?? updatedAt) - createdAt, { tenths: true });
}

export function wrapCommand({ readCommand }: Receipt, width: number): string[] {
  return wrapLine(stripControls(readCommand), width);
}

function broadcastRow(broadcast: Broadcast): MailRowView {
  const { id, first } = broadcast;
  return {
    id,
    status: statusOf(broadcast),
    ...outcomeOf(broadcast),
    clock: formatClock(first.createdAt),
    to: '',
    tally: tallyOf(broadcast),
    time: '',
    from: senderOf(first),
    text: first.preview,
    result: '',
    member: false,
    indent: INDENT,
    reason: [],
    command: [],
  };
}

/** The brief gives way to its result, down to its share of the column. */
function briefBefore(result: string, brief: string, width: number): string {
  const room = Math.max(width - ARROW.length - widthOf(result), Math.floor(width * BRIEF_SHARE));
  return result && widthOf(brief) > room ? `${fittingStart(brief, Math.max(room - 1, 0)).trimEnd()}…` : brief;
}

function receiptRow(entry: ReceiptEntry, columns: Columns, now: number, explain: boolean): MailRowView {
  const { id, receipt, under } = entry;
  const indent = under && columns.panel >= WIDTH_FOR_NESTING ? NAME_INDENT : INDENT;
  const width = columns.panel - indent;
  const detail = reasonOf(receipt);
  const result = oneLine(receipt.answerPreview ?? receipt.outcomeDetail ?? '');
  const whole = under ? '' : receipt.preview;
  const brief = briefBefore(result, whole, columns.text);
  // The cause of a failure is shown whole: on the row if it fits, and otherwise below it.
  const isCutFailure = hasFailed(receipt) && widthOf(brief + ARROW + result) > columns.text;
  const reasonOnRow = under !== undefined && !result && widthOf(detail) <= columns.text;
  const reasonBelow =
    isCutFailure ||
    (!reasonOnRow && !result && (explain || needsRecovery(receipt) || (under && !receipt.evidence)));
  return {
    id,
    status: receipt.status,
    ...outcomeOf(entry),
    clock: formatClock(receipt.createdAt),
    to: receipt.to,
    tally: null,
    time: receipt.outcome && columns.panel < WIDTH_FOR_BOTH ? '' : timeOf(receipt, now),
    from: under ? '' : senderOf(receipt),
    text: reasonOnRow ? detail : isCutFailure ? whole : brief,
    result: isCutFailure ? '' : result,
    member: under !== undefined,
    indent,
    reason: reasonBelow ? wrapLine(detail, width) : [],
    command: needsRecovery(receipt) ? wrapCommand(receipt, width) : [],
  };
}

/** With `explain`, every receipt gives its reason, and not only an `inbox` or `unconfirmed` one. */
export function rowOf(entry: Entry, columns: Columns, now: number, explain = false): MailRowView {
  return 'receipt' in entry ? receiptRow(entry, columns, now, explain) : broadcastRow(entry);
}

/** A short reason and a short command share a row. */
export function sharesRow({ indent, reason, command }: MailRowView, panelWidth: number): boolean {
  if (reason.length !== 1 || command.length !== 1) return false;
  return indent + widthOf(`${reason[0]} · ${command[0]}`) <= panelWidth;
}

export function heightOf(row: MailRowView, panelWidth: number): number {
  return 1 + (sharesRow(row, panelWidth) ? 1 : row.reason.length + row.command.length);
}

/** For a row taller than the panel: the reason gives way first, and the command is never cut. */
export function shorten(row: MailRowView, { width, height }: Size): MailRowView {
  if (heightOf(row, width) <= height) return row;
  const command = row.command.length < height ? row.command : [];
  const reason = firstRows(row.reason, height - 1 - command.length, width - row.indent);
  // A member's row has room for the start of a reason that has no row of its own.
  const text = row.member && reason.length === 0 ? row.text || row.reason.join('') : row.text;
  return { ...row, text, reason, command };
}
