import { oneLine } from '../system/text.ts';
import { formatClock } from '../system/time.ts';

const DAY_MS = 24 * 3_600_000;

/** How a message that another was to follow went wrong. */
export type BadEnd = keyof typeof BAD_ENDS;

/** The particulars of why a message is not delivered. Code reads the tag, and only `wordsFor` makes a sentence. */
export type Cause =
  /** Someone else's words, such as a dialog's question, a hook's refusal or tmux's error. */
  | { is: 'quoted'; words: string }
  | { is: 'usage-limit'; notice: string | null }
  | { is: 'reopened'; by: string }
  | { is: 'no-profile' }
  | { is: 'not-yet-time' }
  | { is: 'unanswered'; ids: string[] }
  | { is: 'not-on-host'; ids: string[] }
  /** It was to go after `id`. Only a retry lifts this hold. */
  | { is: 'bad-end'; id: string; end: BadEnd }
  /** Its agent's turn for `id` failed. The next answered turn lifts this hold. */
  | { is: 'failure-before'; id: string }
  | { is: 'may-be-in-box' }
  | { is: 'exited-since' }
  | { is: 'host-lacks-recipient' }
  | { is: 'host-lacks-message'; mayYetArrive?: boolean }
  | { is: 'host-not-told' };

/** What a cause may speak of, apart from its own fields. */
export interface Subject {
  recipient: string;
  kind: string;
  host: string | null;
  createdAt: number;
  /** When it is to go. */
  at: number | undefined;
}

export const BAD_ENDS = {
  missing: 'which is no longer in the ledger',
  cancelled: 'which was cancelled',
  expired: 'which has expired',
  'host-refused': 'which its host refused',
  failed: 'whose turn failed',
  interrupted: 'whose turn was interrupted',
  unknown: 'whose outcome is not known',
};

export function quoted(words: string | null): Cause | null {
  return words ? { is: 'quoted', words: oneLine(words) } : null;
}

export function wordsFor(cause: Cause, { recipient, kind, host, createdAt, at = 0 }: Subject): string {
  switch (cause.is) {
    case 'quoted':
      return cause.words;
    case 'usage-limit':
      return `usage limit: ${oneLine(cause.notice ?? 'it states no reset')}`;
    case 'reopened':
      return `by ${cause.by}`;
    case 'no-profile':
      return `This readback has no profile for "${kind}". Restore or mend agents/${kind}.toml, or upgrade.`;
    case 'not-yet-time':
      return at - createdAt < DAY_MS ? formatClock(at) : `${new Date(at).toDateString()} ${formatClock(at)}`;
    case 'unanswered':
      return cause.ids.join(', ');
    case 'not-on-host':
      return `${cause.ids.join(', ')}, which has yet to reach its host`;
    case 'bad-end':
      return `it was to go after ${cause.id}, ${BAD_ENDS[cause.end]}`;
    case 'failure-before':
      return `a turn before it failed (${cause.id})`;
    case 'may-be-in-box':
      return `its text may still be in the box or the queue of ${recipient}`;
    case 'exited-since':
      return `${recipient} has since exited`;
    case 'host-lacks-recipient':
      return `${host} lists no such agent`;
    case 'host-lacks-message':
      return `${host} has no record of it${cause.mayYetArrive ? ', though a send that was cut off may yet reach it' : ''}`;
    case 'host-not-told':
      return `only here, since ${host} was not told and may still deliver it`;
  }
}
