import { isOpen } from '../delivery/progress.ts';
import { type Receipt, waitsAsPlanned } from '../delivery/receipt.ts';
import { groupBy } from '../system/collections.ts';
import { compareNames, shellQuote } from '../system/text.ts';
import { formatClock } from '../system/time.ts';
import { outcomeInWords, outcomeLabel, outcomeNote } from '../turns/wording.ts';

/** Why a message needs a person, the most pressing first. */
const PROBLEMS = [
  'failed',
  'blocked',
  'stalled',
  'held',
  'overdue',
  'undelivered',
  'interrupted',
  'unknown',
  'missed-due',
] as const;
type Problem = (typeof PROBLEMS)[number];

/** One message in the report, as `report --json` prints it. */
export interface ReportEntry extends Receipt {
  /** Empty where it needs nobody. */
  problems: Problem[];
  /** What is wrong with it, or what it waits for. Null where there is nothing to add to its outcome. */
  note: string | null;
  /** The command to run next. Null where it needs nobody. */
  remedy: string | null;
  /** The start of the answer, on one line. */
  answerPreview: string | null;
}

interface Facts {
  now: number;
  /** It has raised an alarm for being undelivered too long. */
  isOverdue: boolean;
  /** Why its host or its tmux server could not be asked just now. */
  trouble: string | undefined;
  /** What its recipient is called now. Undefined where that has no screen to look at. */
  liveName: string | undefined;
  answerPreview: string | null;
  /** The particulars of its reason. */
  cause: string | null;
}

export function reportEntry(receipt: Receipt, facts: Facts): ReportEntry {
  // A host that went down at midnight must not leave its briefs "working" all morning.
  const goesOn =
    receipt.outcome === 'working' || receipt.waitsFor === 'usage-limit' || waitsAsPlanned(receipt);
  const isStale = facts.trouble !== undefined && goesOn;
  const main = isStale ? 'unknown' : mainProblem(receipt, facts);
  const isLate = hasMissedDue(receipt, facts.now);
  const problems: Problem[] = [...(main ? [main] : []), ...(isLate ? (['missed-due'] as const) : [])];
  return {
    ...receipt,
    problems,
    note: isStale
      ? `last seen ${receipt.outcome ?? 'waiting'}; ${facts.trouble}`
      : noteOn(receipt, facts, isLate),
    remedy: problems.length > 0 ? `readback ${remedyFor(receipt, facts)}` : null,
    answerPreview: facts.answerPreview,
  };
}

/** What needs a person comes first, and then the rest. In each part an agent's messages stand together. */
export function inReportOrder(entries: ReportEntry[]): ReportEntry[] {
  const rank = ({ problems: [first] }: ReportEntry): number => (first ? PROBLEMS.indexOf(first) : 0);
  const byAgent = (some: ReportEntry[]): ReportEntry[] => [...groupBy(some, ({ to }) => to).values()].flat();
  const byName = entries.toSorted((a, b) => compareNames(a.to, b.to));
  return [
    ...byAgent(byName.filter(needsPerson).sort((a, b) => rank(a) - rank(b))),
    ...byName.filter((entry) => !needsPerson(entry)),
  ];
}

export function needsPerson({ problems }: ReportEntry): boolean {
  return problems.length > 0;
}

/** One word for where a message stands: its worst problem, else its outcome, else why it has none. */
export function standingOf(entry: ReportEntry): string {
  const unsent = entry.status === 'cancelled' ? 'withdrawn' : 'planned';
  // The note tells of a question, and a tally of "1 answered, asks" would not read well.
  return (
    entry.problems[0]?.replace('-', ' ') ?? outcomeLabel({ ...entry, endsWithQuestion: false }) ?? unsent
  );
}

/** The report's first line: "2 of 6 need you: 1 failed, 1 held". */
export function headline(entries: ReportEntry[]): string {
  const wrong = entries.filter(needsPerson);
  if (wrong.length === 0) return 'Nothing needs you.';
  return `${wrong.length} of ${entries.length} need${wrong.length === 1 ? 's' : ''} you: ${tallyOf(wrong)}`;
}

export function tallyOf(entries: ReportEntry[]): string {
  return [...groupBy(entries, standingOf)].map(([word, { length }]) => `${length} ${word}`).join(', ');
}

function mainProblem(receipt: Receipt, { isOverdue }: Facts): Problem | undefined {
  const { status, reason, outcome, courier, stall, waitsFor } = receipt;
  if (stall) return 'stalled';
  if (outcome === 'blocked' && waitsFor !== 'dialog') return undefined;
  if (!isOpen(status)) return PROBLEMS.find((problem) => problem === outcome);
  if (reason === 'held' && !waitsAsPlanned(receipt)) return 'held';
  if (isOverdue) return 'overdue';
  return waitsAsPlanned(receipt) && courier ? undefined : 'undelivered';
}

function hasMissedDue({ status, due, outcome, outcomeAt }: Receipt, now: number): boolean {
  if (due === null || status === 'cancelled') return false;
  return due < (outcome === 'answered' ? (outcomeAt ?? now) : now);
}

function noteOn(receipt: Receipt, { cause }: Facts, isLate: boolean): string | null {
  const { to, status, detail, courier, outcome, outcomeAt, due } = receipt;
  const why = (): string | null => {
    // The row already says that it is held, and has little room for the cause.
    if (receipt.reason === 'held') return cause ?? detail;
    if (isOpen(status))
      return waitsAsPlanned(receipt) && !courier ? `no courier is running; ${detail}` : detail;
    if (outcome === 'answered' && isLate && outcomeAt) return `answered at ${formatClock(outcomeAt)}`;
    if (outcome === 'answered' || (outcome === 'working' && !isLate)) return outcomeNote(receipt);
    return outcome && (outcomeNote(receipt) ?? outcomeInWords(to, receipt));
  };
  return isLate && due !== null ? `missed its ${formatClock(due)} due; ${why()}` : why();
}

function remedyFor(receipt: Receipt, { liveName, trouble }: Facts): string {
  const { id, host, status, reason, outcome, courier, after } = receipt;
  if (outcome === 'answered') return `reply ${id}`;
  if (trouble !== undefined) return `receipt ${id}`;
  if (waitsAsPlanned(receipt) && !courier && !host) return 'courier';
  // A retry would send it ahead of the steps that it waits for, or into a limit.
  if (waitsAsPlanned(receipt)) return after.length > 0 || reason === 'held' ? `receipt ${id}` : `retry ${id}`;
  // A retry of mail that has yet to reach its host sends it without its plan.
  if (host && reason === 'unreachable' && after.length > 0) return `receipt ${id}`;
  if (reason === 'held' || (status === 'inbox' && !courier)) return `retry ${id}`;
  if (liveName === undefined || reason === 'unreachable' || reason === 'link-lost') return `receipt ${id}`;
  return `peek ${shellQuote(liveName)}`;
}
