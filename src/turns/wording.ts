import { formatTime } from '../system/time.ts';
import type { FailureKind, Outcome, Stall, Wait } from './turn.ts';

// The one wording of how work stands, for the CLI, the deck, MCP and alarms.

/** The fields that a receipt has of its work, and an agent of its last turn. */
export interface WorkStanding {
  outcome: Outcome | null;
  outcomeDetail?: string | null;
  failure?: FailureKind | null | undefined;
  waitsFor?: Wait | null | undefined;
  resumesAt?: number | null | undefined;
  progressAt?: number | null | undefined;
  stall?: Stall | null | undefined;
  endsWithQuestion?: boolean | undefined;
}

const OUTCOME_WORDS: Record<Outcome, (to: string) => string> = {
  working: (to) => `${to} is working on it`,
  blocked: (to) => `${to} is waiting at a dialog`,
  answered: (to) => `${to} has answered`,
  failed: () => 'its turn failed',
  interrupted: () => 'its turn was interrupted',
  unknown: () => 'what became of its turn is not known',
};

/** Each follows "is waiting". */
const WAIT_WORDS: Record<Wait, string> = {
  dialog: 'at a dialog',
  'usage-limit': 'out a usage limit',
  background: 'for work in the background',
  delegates: 'for the agents that it briefed',
  check: 'for its check',
  recovery: 'for a follow-up',
};

const STALL_WORDS: Record<Stall, string> = {
  model: 'its model has sent nothing',
  tool: 'its tool has done nothing',
  background: 'its shell in the background has not reported',
  'later-turn': 'its background work cannot report, as a later turn has done nothing',
};

/** For a failure that came with no words of its own. */
const FAILURE_WORDS: Record<FailureKind, string | null> = {
  'usage-limit': 'a usage limit was reached',
  transient: 'the service was unavailable',
  auth: 'its login was refused',
  context: 'its context is full',
  cut: 'its reply was cut short',
  empty: 'its reply was empty',
  exited: 'the agent exited',
  check: 'its check did not pass',
  question: 'it only asked a question',
  other: null,
};

/** A whole clause: "api is waiting out a usage limit; it goes on at 03:00". */
export function outcomeInWords(to: string, work: WorkStanding): string {
  const { outcome, waitsFor, stall } = work;
  const doing = stall ? 'has stalled' : waitsFor && `is waiting ${WAIT_WORDS[waitsFor]}`;
  const clause = doing ? `${to} ${doing}` : OUTCOME_WORDS[outcome ?? 'unknown'](to);
  const particulars = particularsOf(work).join('; ');
  return particulars ? `${clause}: ${particulars}` : clause;
}

/** What there is to add where the outcome already shows. Null where there is nothing. */
export function outcomeNote(work: WorkStanding): string | null {
  const { waitsFor, stall } = work;
  const wait = waitsFor && waitsFor !== 'dialog' && !stall ? [`waiting ${WAIT_WORDS[waitsFor]}`] : [];
  return [...wait, ...particularsOf(work)].join('; ') || null;
}

/** For a column: the outcome, or a word or two that say more. */
export function outcomeLabel({ outcome, waitsFor, stall, endsWithQuestion }: WorkStanding): string | null {
  if (stall) return 'stalled';
  if (waitsFor === 'usage-limit') return 'usage limit';
  return outcome === 'answered' && endsWithQuestion ? 'answered, asks' : outcome;
}

function particularsOf(work: WorkStanding): string[] {
  const { outcome, outcomeDetail, failure, resumesAt, progressAt, stall, endsWithQuestion } = work;
  return [
    stall && `${STALL_WORDS[stall]}${progressAt ? ` since ${formatTime(progressAt)}` : ''}`,
    outcomeDetail ?? (failure && FAILURE_WORDS[failure]),
    resumesAt && `${outcome === 'failed' ? 'the limit ends' : 'it goes on'} at ${formatTime(resumesAt)}`,
    outcome === 'answered' && endsWithQuestion && 'the answer ends with a question',
  ].filter((words) => typeof words === 'string' && words !== '') as string[];
}
