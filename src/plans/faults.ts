import { hostOf } from '../delivery/address.ts';
import { hasFailedCheck } from '../delivery/edit.ts';
import type { Message } from '../delivery/message.ts';
import { causeOf, outcomeOf, type Progress, reasonOf } from '../delivery/progress.ts';
import { awaitedIds, awaitsCourier, hasExpired, isPastUntil } from '../delivery/waiting.ts';
import { describe } from '../delivery/wording.ts';
import { awaitsDelegates, workOf } from '../delivery/work.ts';
import type { StartedAgents } from '../ledger/started.ts';
import { takeCells } from '../system/ansi/width.ts';
import { oneLine, shellQuote } from '../system/text.ts';
import { formatClock } from '../system/time.ts';
import { type FailureKind, isUnderWay } from '../turns/turn.ts';

// What is at the root of a message's trouble, and what mends it. Notices and the report both ask here.

/** A notice leaves the machine, so it has only the start of a brief, and of what an agent said. */
const BRIEF_CELLS = 40;
const QUOTE_CELLS = 160;

export interface Mail {
  find(id: string): Message | undefined;
  /** Both oldest first. */
  open(): Message[];
  underWay(): Message[];
}

/** How long a message may stay undelivered, and its turn at a dialog, before that is a fault. */
export interface Patience {
  overdueMs: number;
  blockedMs: number;
}

export interface Fault {
  /** By agent and brief, with no id. */
  what: string;
  /** The words that lead up to the remedy. */
  advice: string;
  /** A command that never types a brief twice, or before its time. */
  remedy: string;
}

/** Each goes between the agent's name and the brief. */
const FAILURES: Record<FailureKind, { what: string; advice: string; isQuoted?: boolean }> = {
  auth: { what: "'s login expired during", advice: 'Log in, then' },
  'usage-limit': { what: ' hit its usage limit during', advice: 'Once it has reset' },
  transient: { what: ' lost its model during', advice: 'To go on', isQuoted: true },
  context: { what: ' ran out of context during', advice: 'Compact it, then' },
  cut: { what: "'s reply was cut off during", advice: 'To go on' },
  empty: { what: ' gave an empty reply to', advice: 'To go on' },
  exited: { what: ' exited during', advice: 'Start it again, then' },
  check: { what: ' failed the check of', advice: 'To have it try again' },
  question: { what: ' stopped to ask about', advice: 'Add your answer to' },
  other: { what: ' failed during', advice: 'Mend that, then', isQuoted: true },
};

/** Returns a function that follows a message's waits back to the one that waits for no other. That may be itself. */
export function rootsIn(ledger: Mail, now: number): (message: Message) => Message {
  const roots = new Map<string, Message>();
  // Read once, since a plan can have thousands of steps.
  const [open, underWay] = [ledger.open(), ledger.underWay()];
  const byId = new Map([...open, ...underWay].map((message) => [message.id, message]));
  const mail: Mail = {
    find: (id) => byId.get(id) ?? ledger.find(id),
    open: () => open,
    underWay: () => underWay,
  };
  function rootOf(message: Message): Message {
    const known = roots.get(message.id);
    if (known) return known;
    const behind = awaitedBy(message, mail, now).map(rootOf);
    // A failure outranks a message that has only just been released.
    const root =
      behind.find(hasEndedBadly) ?? behind.find((each) => !isGoingWell(each)) ?? behind[0] ?? message;
    roots.set(message.id, root);
    return root;
  }
  // Oldest first, since a start at the end of a plan's long chain would overflow the stack.
  for (const message of mail.open()) if (message.options.plan) rootOf(message);
  return rootOf;
}

function awaitedBy(message: Message, mail: Mail, now: number): Message[] {
  const { id, agent, socket, recipient, progress, options } = message;
  const [reason, cause] = [reasonOf(progress), causeOf(progress)];
  const found = (ids: string[] = []): Message[] =>
    ids.flatMap((each) => mail.find(each) ?? []).filter((each) => each.progress.status !== 'cancelled');
  // A started agent keeps its name through a restart, and not its key.
  const isBeside = (other: Message): boolean =>
    other.agent === agent || (other.socket === socket && other.recipient === recipient);
  const firstBeside = (isAlike: (other: Message) => boolean): Message[] => {
    const first = mail.open().find((other) => isBeside(other) && isAlike(other));
    return first && first.id !== id ? [first] : [];
  };
  if (cause?.is === 'bad-end') return found([cause.id]);
  if (cause?.is === 'failure-before') return cause.id ? found([cause.id]) : firstBeside(isHeldByPersonsTurn);
  if (reason === 'after' && cause?.is !== 'step-ahead')
    return found(awaitedIds(options)).filter((each) => outcomeOf(each.progress) !== 'answered');
  // The work that a follow-up continues waits for it, and not the other way round.
  if (!(awaitsCourier(message, now) || cause?.is === 'step-ahead') || options.continues) return [];
  const work = mail
    .underWay()
    .findLast((each) => isBeside(each) && !each.options.continues && !awaitsDelegates(each));
  return work ? [work] : firstBeside((other) => awaitsCourier(other, now));
}

function isHeldByPersonsTurn({ progress }: Message): boolean {
  const cause = causeOf(progress);
  return cause?.is === 'failure-before' && !cause.id;
}

function hasEndedBadly({ progress }: Message): boolean {
  return progress.status === 'delivered' && progress.outcome !== 'answered' && !isUnderWay(progress.outcome);
}

function isGoingWell(message: Message): boolean {
  const { progress } = message;
  if (progress.status !== 'delivered') return reasonOf(progress) === 'scheduled';
  return isMending(message) || (progress.outcome === 'working' && !progress.stall);
}

/** It has met a fault, and will go on with no help from a person. */
export function isMending({ progress }: Message): boolean {
  if (progress.status === 'delivered')
    return progress.waitsFor === 'usage-limit' || progress.waitsFor === 'recovery';
  const cause = causeOf(progress);
  return cause?.is === 'usage-limit' || (cause?.is === 'failure-before' && cause.until !== undefined);
}

/** `name` is what the recipient is called now. Null where it has no screen to look at. */
export function faultOf(
  root: Message,
  now: number,
  started: StartedAgents,
  name: string | null = root.recipient,
): Fault {
  const { id, agent, socket, recipient, progress } = root;
  const look = name === null ? `receipt ${id}` : `peek ${shellQuote(name)}`;
  const ours = started.find(socket, recipient);
  const restart = `restart ${shellQuote(recipient)}`;
  const isStartedOnHost = progress.remote?.hints?.isStarted;
  if ((ours || isStartedOnHost) && progress.status === 'delivered' && progress.failure === 'exited') {
    const isBack = ours && !ours.ended && ours.agent !== agent;
    // Not `&&`: the courier may have brought it back by the time that this is read.
    const command = isBack ? `resume ${id}` : `${restart}; readback resume ${id}`;
    return fault(`${recipient} exited during ${briefOf(root)}`, 'To go on', command);
  }
  if (progress.status === 'delivered') return faultInWork(root, progress, look);
  const [reason, brief] = [reasonOf(progress), briefOf(root)];
  const standing = progress.status === 'unconfirmed' ? 'may not have reached' : 'has not reached';
  const why = isPastUntil(root, now) ? 'its --until has passed' : shorten(describe(root), QUOTE_CELLS);
  const what = `${brief} ${standing} ${recipient} (${why})`;
  if (causeOf(progress)?.is === 'unfit-text') return fault(what, 'To change it', `edit ${id}`);
  const isGivenUp = reason === 'held' ? !isHeldByPersonsTurn(root) : hasExpired(root, now);
  if (isGivenUp && progress.status === 'inbox' && !progress.paste)
    return fault(what, 'To send it anyway', `retry ${id}`);
  if (isStartedOnHost ? reason === 'exited' : ours?.ended && awaitsCourier(root, now))
    return fault(`${brief} has not reached ${recipient}, which has exited`, 'To bring it back', restart);
  if (reason === 'scheduled' || reason === 'unreachable' || reason === 'link-lost' || reason === 'exited')
    return fault(what, 'To see how it stands', `receipt ${id}`);
  return fault(what, 'To look', look);
}

function faultInWork(root: Message, work: Extract<Progress, { status: 'delivered' }>, look: string): Fault {
  const { id, recipient: to } = root;
  const { outcome, outcomeDetail, resumesAt, stall } = work;
  const [brief, resume] = [briefOf(root), `resume ${id}`];
  const quote = outcomeDetail ? ` (${shorten(outcomeDetail, QUOTE_CELLS)})` : '';
  if (isMending(root)) {
    const time = resumesAt ? ` at ${formatClock(resumesAt)}` : '';
    return fault(`${to} was held up during ${brief}${quote}, and goes on${time}`, 'To look', look);
  }
  switch (outcome) {
    case 'failed': {
      if (work.remote?.hints?.isCheckUnusable ?? isCheckUnusable(root))
        return fault(
          `the check of ${brief} could not run for ${to}${quote}`,
          'To give one that does',
          `edit ${id} --check COMMAND`,
        );
      const { what, advice, isQuoted } = FAILURES[work.failure ?? 'other'];
      const first = resumesAt ? `After ${formatClock(resumesAt)}` : advice;
      return fault(`${to}${what} ${brief}${isQuoted ? quote : ''}`, first, resume);
    }
    case 'interrupted':
      return fault(`${to} was interrupted during ${brief}`, 'To go on', resume);
    case 'unknown':
      return fault(`nobody saw ${to} finish ${brief}${quote}`, 'If it has not', resume);
    case 'blocked':
      return fault(`${to} waits at a dialog during ${brief}${quote}`, 'To see its choices', look);
    case 'working':
      return fault(`${to} ${stall ? 'has stalled during' : 'is still working on'} ${brief}`, 'To look', look);
    case 'answered':
      return fault(`${to} answered ${brief} at ${formatClock(work.outcomeAt)}`, 'To read it', `reply ${id}`);
  }
}

/** The fault is the sender's, so it is no use to prompt the agent again. */
export function isCheckUnusable(message: Message): boolean {
  return hasFailedCheck(message) && workOf(message)?.checks.at(-1)?.verdict === 'unusable';
}

export const PAUSED: Fault = fault('mail is paused', 'To let it go', 'unpause');
export const NO_COURIER: Fault = fault('no courier is running', 'To be one', 'courier');

export function strandedFault(root: Message): Fault {
  const host = hostOf(root.socket);
  const what = `tmux${host ? ` on ${host}` : ''} went away before ${root.recipient} had done ${briefOf(root)}`;
  return fault(what, 'Start the agents again, and their mail goes on. Then', 'report');
}

export function roundsFault(root: Message): Fault {
  const what = `agents kept handing out work on ${briefOf(root)} to ${root.recipient}, and have been stopped`;
  return fault(what, 'To see what they did', 'report');
}

function fault(what: string, advice: string, command: string): Fault {
  return { what, advice, remedy: `readback ${command}` };
}

function briefOf({ preview }: Message): string {
  return `"${shorten(preview, BRIEF_CELLS)}"`;
}

function shorten(text: string, cells: number): string {
  const line = oneLine(text);
  return takeCells(line, cells) === line ? line : `${takeCells(line, cells - 1).trimEnd()}…`;
}
