import { hostOf, recipientOf } from '../delivery/address.ts';
import type { Message } from '../delivery/message.ts';
import { isOnItsWay, isPlanned, outcomeOf, reasonOf } from '../delivery/progress.ts';
import type { MailLedger } from '../delivery/store.ts';
import { awaitsCourier, hasExpired } from '../delivery/waiting.ts';
import type { PlanRun } from '../ledger/plans.ts';
import { groupBy } from '../system/collections.ts';
import { plural } from '../system/text.ts';
import { formatAge } from '../system/time.ts';
import { isUnderWay } from '../turns/turn.ts';
import { isMending, rootsIn } from './faults.ts';
import type { ReportEntry } from './report.ts';

// How the run of a plan file stands: as a whole, and as a tree of its steps.

export interface PlanProgress {
  /** Of this run of the file. */
  id: string;
  name: string;
  path: string;
  host: string | null;
  /** `stuck`: nothing more can go without a person. `finished`: every step is answered or cancelled. */
  state: 'running' | 'stuck' | 'finished';
  /** A step to several agents counts once, and is answered when all have answered. */
  total: number;
  answered: number;
  /** The earliest due time of the steps that are left. */
  due: number | null;
  startedAt: number;
}

/** One row of a plan's tree. A step to several agents has a row for each. */
export interface PlanStep extends ReportEntry {
  step: string;
  /** How many steps lead up to it. It stands below the last of them. */
  depth: number;
  /** The steps that it goes after, and that are yet to be answered. */
  awaits: string[];
  /** When it goes, or goes on, where a time is known. */
  goesAt: number | null;
}

export interface PlanTree extends PlanProgress {
  steps: PlanStep[];
}

export function stepsOf({ messages }: MailLedger, { id }: PlanRun): Message[] {
  return messages.ofPlan(id).filter(({ options }) => !options.plan?.isDropped);
}

export function progressOf(ledger: MailLedger, run: PlanRun, mail = stepsOf(ledger, run)): PlanProgress {
  const { id, name, path, socket, startedAt } = run;
  const steps = [...groupBy(mail, stepOf).values()];
  const due = mail
    .filter(isLeft)
    .reduce((first, { options }) => Math.min(first, options.due ?? first), Infinity);
  return {
    ...{ id, name, path, host: hostOf(socket), startedAt },
    state: ledger.plans.isFinished(run) ? 'finished' : obstacleIn(ledger, mail) ? 'stuck' : 'running',
    total: steps.length,
    answered: steps.filter((some) => some.every(isAnswered)).length,
    due: Number.isFinite(due) ? due : null,
  };
}

/** Where nothing can go, the first message that needs a person. */
export function obstacleIn(ledger: MailLedger, mail: Message[]): Message | undefined {
  const now = Date.now();
  const rootOf = rootsIn(ledger.messages, now);
  const left = mail.filter(isLeft);
  const mayGo = left.some((message) => isMending(message) || isMoving(ledger, rootOf(message), now));
  return mayGo ? undefined : left[0] && rootOf(left[0]);
}

/** Puts each step below the deepest of those that it goes after. */
export function treeOf(mail: Message[], entryFor: (message: Message) => ReportEntry): PlanStep[] {
  const byId = new Map(mail.map((message) => [message.id, message]));
  const depths = new Map<string, number>();
  const depthOf = (message: Message | undefined): number => (message && depths.get(message.id)) ?? -1;
  const awaitedBy = ({ options }: Message): Message[] =>
    (options.after ?? []).flatMap((id) => byId.get(id) ?? []);
  // Only an earlier step can be a parent, so there is no circle, whatever later runs have changed.
  const children = groupBy([...groupBy(mail, stepOf).values()].flat(), (message) => {
    const parent = awaitedBy(message)
      .filter(({ id }) => depths.has(id))
      .sort((a, b) => depthOf(a) - depthOf(b))
      .at(-1);
    depths.set(message.id, depthOf(parent) + 1);
    return parent?.id;
  });
  const rows: PlanStep[] = [];
  const stack = children.get(undefined)?.toReversed() ?? [];
  for (let message = stack.pop(); message; message = stack.pop()) {
    const entry = entryFor(message);
    const awaited = isPlanned(message.progress) ? awaitedBy(message).filter((each) => !isAnswered(each)) : [];
    const goesAt = entry.reason === 'scheduled' ? entry.at : entry.resumesAt;
    const awaits = [...new Set(awaited.map(stepOf))];
    rows.push({ ...entry, step: stepOf(message), depth: depthOf(message), awaits, goesAt });
    stack.push(...(children.get(message.id)?.toReversed() ?? []));
  }
  return rows;
}

/** The words of the notice at a plan's end. */
export function describeEnd({ name, total, answered, startedAt }: PlanProgress, now: number): string {
  const steps = `${answered} of ${plural(total, 'step')} answered`;
  return `The plan ${name} ${answered === total ? 'is done' : 'was cut short'}: ${steps}, in ${formatAge(now - startedAt)}`;
}

/** For a message that waits for no other. */
function isMoving({ started, knownAgents }: MailLedger, root: Message, now: number): boolean {
  const { progress, socket, recipient } = root;
  // What an answer has yet to release is about to go.
  if (progress.status === 'delivered') return isUnderWay(progress.outcome) || isAnswered(root);
  if (isPlanned(progress))
    return !hasExpired(root, now) && (reasonOf(progress) !== 'held' || isMending(root));
  if (!awaitsCourier(root, now)) return isOnItsWay(progress.status);
  if (progress.remote || started.mayComeBack(socket, recipient)) return true;
  return recipientOf(root, knownAgents.on(socket)) !== undefined;
}

function stepOf({ options }: Message): string {
  return options.plan?.step ?? '';
}

function isAnswered({ progress }: Message): boolean {
  return outcomeOf(progress) === 'answered';
}

function isLeft(message: Message): boolean {
  return !isAnswered(message) && message.progress.status !== 'cancelled';
}
