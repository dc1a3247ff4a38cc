import { isOnItsWay, isOpen } from '../delivery/progress.ts';
import { type Receipt, waitsAsPlanned } from '../delivery/receipt.ts';
import { groupBy } from '../system/collections.ts';
import { compareNames } from '../system/text.ts';
import { formatClock } from '../system/time.ts';
import { outcomeInWords, outcomeLabel, outcomeNote } from '../turns/wording.ts';
import type { Fault } from './faults.ts';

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
  /** The line that brings back its recipient, where it needs a person, that has exited, and its session is known. */
  resumeCommand: string | null;
  /** For work that was answered in spite of a fault: "finished after a usage limit, 2h late". */
  mended: string | null;
  /** The start of the answer, on one line. */
  answerPreview: string | null;
}

interface Facts {
  resumeCommand(): string | null;
  now: number;
  /** It has raised an alarm for being undelivered too long. */
  isOverdue: boolean;
  /** Why its host or its tmux server could not be asked just now. */
  trouble: string | undefined;
  /** What keeps all waiting mail from its agents: a pause, or the lack of a courier. */
  halt: Fault | undefined;
  /** What mends the fault at the root of its trouble. */
  remedy(): string;
  mended: string | null;
  answerPreview: string | null;
  /** The particulars of its reason. */
  cause: string | null;
}

/** Adds to the receipt itself: a copy of each would take a tenth of a long report's time. */
export function reportEntry(receipt: Receipt, facts: Facts): ReportEntry {
  // A host that went down at midnight must not leave its briefs "working" all morning.
  const goesOn =
    receipt.outcome === 'working' || receipt.waitsFor === 'usage-limit' || waitsAsPlanned(receipt);
  const isStale = facts.trouble !== undefined && goesOn;
  const main = isStale ? 'unknown' : mainProblem(receipt, facts);
  const isLate = hasMissedDue(receipt, facts.now);
  const problems: Problem[] = [...(main ? [main] : []), ...(isLate ? (['missed-due'] as const) : [])];
  return Object.assign(receipt, {
    problems,
    note: isStale
      ? `last seen ${receipt.outcome ?? 'waiting'}; ${facts.trouble}`
      : noteOn(receipt, facts, isLate),
    remedy: problems.length > 0 ? remedyFor(receipt, facts) : null,
    mended: facts.mended,
    resumeCommand: (problems.length > 0 && facts.resumeCommand()) || null,
    answerPreview: facts.answerPreview,
  });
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
  const [problem] = entry.problems;
  if (problem) return problem.replace('-', ' ');
  if (entry.mended) return 'mended';
  // The note tells of a question, and a tally of "1 answered, asks" would not read well.
  return entry.outcome === 'answered' ? 'answered' : (outcomeLabel(entry) ?? unsent);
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

function mainProblem(receipt: Receipt, { isOverdue, halt }: Facts): Problem | undefined {
  const { status, reason, outcome, courier, stall, waitsFor } = receipt;
  if (stall) return 'stalled';
  if (outcome === 'blocked' && waitsFor !== 'dialog') return undefined;
  if (!isOpen(status)) return PROBLEMS.find((problem) => problem === outcome);
  if (reason === 'held' && !waitsAsPlanned(receipt)) return 'held';
  if (isOverdue) return 'overdue';
  // A plan's step is typed by the courier, so even the first waits a moment. If that lasts, it becomes overdue.
  if (receipt.plan && isOnItsWay(status)) return undefined;
  const goesByItself = waitsAsPlanned(receipt) || (receipt.plan && reason === 'released');
  return goesByItself && courier && !isHalted(receipt, halt) ? undefined : 'undelivered';
}

function hasMissedDue({ status, due, outcome, outcomeAt }: Receipt, now: number): boolean {
  if (due === null || status === 'cancelled') return false;
  return due < (outcome === 'answered' ? (outcomeAt ?? now) : now);
}

function noteOn(receipt: Receipt, { cause, halt, resumeCommand }: Facts, isLate: boolean): string | null {
  const { to, status, detail, courier, outcome, outcomeAt, due } = receipt;
  const why = (): string | null => {
    // The row already says that it is held, and has little room for the cause.
    if (receipt.reason === 'held') return cause ?? detail;
    const isCouriersToType = waitsAsPlanned(receipt) || receipt.reason === 'released';
    if (halt && isCouriersToType && isHalted(receipt, halt)) return `${halt.what}; ${detail}`;
    // What its last try met, such as a dialog, went with the agent.
    if (status === 'inbox' && resumeCommand() && !receipt.typed && !waitsAsPlanned(receipt))
      return `${to} has exited`;
    if (isOpen(status))
      return waitsAsPlanned(receipt) && !courier ? `no courier is running; ${detail}` : detail;
    if (outcome === 'answered' && isLate && outcomeAt) return `answered at ${formatClock(outcomeAt)}`;
    if (outcome === 'answered' || (outcome === 'working' && !isLate)) return outcomeNote(receipt);
    return outcome && (outcomeNote(receipt) ?? outcomeInWords(to, receipt));
  };
  return isLate && due !== null ? `missed its ${formatClock(due)} due; ${why()}` : why();
}

/** What stops the mail of the whole machine comes before the root's own fault. */
function remedyFor(receipt: Receipt, { trouble, halt, remedy }: Facts): string {
  if (trouble !== undefined && receipt.outcome !== 'answered') return `readback receipt ${receipt.id}`;
  return halt && isHalted(receipt, halt) ? halt.remedy : remedy();
}

function isHalted(receipt: Receipt, halt: Fault | undefined): boolean {
  const { host, status, reason, typed } = receipt;
  const mayGo = status === 'inbox' && !typed && (reason !== 'held' || waitsAsPlanned(receipt));
  return halt !== undefined && host === null && mayGo;
}
