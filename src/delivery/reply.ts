import { type Answer, isUnderWay, type Outcome } from '../turns/turn.ts';
import { isOpen } from './progress.ts';
import type { Receipt } from './receipt.ts';
import { STATUS_STYLES } from './wording.ts';

/** A receipt with its answer, as `reply --json` prints it. */
export interface Reply extends Receipt {
  /** Null unless the outcome is `answered`. */
  answer: string | null;
  /** What the agent had said when its work failed or was stopped, as in a reply that was cut. It is no answer. */
  wordsSoFar: string | null;
  /** From the screen, it is wrapped as the pane wrapped it, and may have lost its start. */
  answerSource: Answer['source'] | null;
  /** It was over 1 MiB, and this is its start. */
  answerCut: boolean;
}

type Standing = Pick<Receipt, 'status' | 'outcome'>;

const EXIT_CODES: Record<Outcome, number> = {
  answered: 0,
  working: 3,
  blocked: 3,
  failed: 7,
  interrupted: 7,
  unknown: 7,
};

export function replyExitCode({ status, outcome }: Standing): number {
  return status === 'delivered' ? EXIT_CODES[outcome ?? 'unknown'] : STATUS_STYLES[status].exitCode;
}

export function mayYetBeAnswered({ status, outcome }: Standing): boolean {
  return isOpen(status) || isUnderWay(outcome);
}

/** What a reader must know before relying on an answer. */
export function answerCaveats(reply: Reply): string[] {
  const { id, to, answer, answerSource, answerCut, endsWithQuestion } = reply;
  if (answer === '') return [`The turn of ${id} ended with an empty answer.`];
  return [
    ...(endsWithQuestion ? [`The answer to ${id} ends with a question.`] : []),
    ...(answerCut ? [`The answer to ${id} was over 1 MiB, and is cut there.`] : []),
    ...(answerSource === 'screen'
      ? [`The answer to ${id} was read from the screen of ${to}, so its start may be missing.`]
      : []),
  ];
}
