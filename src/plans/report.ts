import { isOpen } from '../delivery/progress.ts';
import { type Receipt, waitsAsPlanned } from '../delivery/receipt.ts';
import { outcomeInWords } from '../delivery/wording.ts';
import { groupBy } from '../system/collections.ts';
import { compareNames, shellQuote } from '../system/text.ts';
import { formatClock } from '../system/time.ts';

/** Why a message needs a person, the most pressing first. */
const PROBLEMS = [
  'failed',
  'blocked',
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
  const isStale = facts.trouble !== undefined && (receipt.outcome === 'working' || waitsAsPlanned(receipt));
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
export function standingOf({ problems: [problem], outcome, status }: ReportEntry): string {
  return problem?.replace('-', ' ') ?? outcome ?? (status === 'cancelled' ? 'withdrawn' : 'planned');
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
  const { status, reason, outcome, courier } = receipt;
  if (!isOpen(status)) return PROBLEMS.find((problem) => problem === outcome);
  if (reason === 'held') return 'held';
  if (isOverdue) return 'overdue';
  return waitsAsPlanned(receipt) && courier ? undefined : 'undelivered';
}

function hasMissedDue({ status, due, outcome, outcomeAt }: Receipt, now: number): boolean {
  if (due === null || status === 'cancelled') return false;
  return due < (outcome === 'answered' ? (outcomeAt ?? now) : now);
}

function noteOn(receipt: Receipt, { cause }: Facts, isLate: boolean): string | null {
  const { to, status, detail, courier, outcome, outcomeDetail, outcomeAt, due } = receipt;
  const why = (): string | null => {
    // The row already says that it is held, and has little room for the cause.
    if (receipt.reason === 'held') return cause ?? detail;
    if (isOpen(status))
      return waitsAsPlanned(receipt) && !courier ? `no courier is running; ${detail}` : detail;
    if (outcome === 'answered') return isLate && outcomeAt ? `answered at ${formatClock(outcomeAt)}` : null;
    if (outcome === 'working' && !isLate) return outcomeDetail;
    return outcome && (outcomeDetail ?? outcomeInWords(to, outcome, null));
  };
  return isLate && due !== null ? `missed its ${formatClock(due)} due; ${why()}` : why();
}

function remedyFor(receipt: Receipt, { liveName, trouble }: Facts): string {
  const { id, host, status, reason, outcome, courier } = receipt;
  if (outcome === 'answered') return `reply ${id}`;
  if (trouble !== undefined) return `receipt ${id}`;
  if (waitsAsPlanned(receipt)) return courier || host ? `retry ${id}` : 'courier';
  if (reason === 'held' || (status === 'inbox' && !courier)) return `retry ${id}`;
  if (liveName === undefined || reason === 'unreachable' || reason === 'link-lost') return `receipt ${id}`;
  return `peek ${shellQuote(liveName)}`;
}
