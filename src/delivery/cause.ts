import { oneLine } from '../system/text.ts';

/** Why a message is not delivered, with the sentence for each reason. The keys are part of the JSON contract. */
export const REASON_WORDS = {
  sending: (to) => `it is being sent to ${to}`,
  queued: (to) => `${to} is busy, and has it queued`,
  busy: (to) => `${to} is busy`,
  draft: (to) => `${to} has other text in its box`,
  scrolled: (to) => `${to} is scrolled up`,
  blocked: (to) => `${to} is waiting at a dialog or menu`,
  starting: (to) => `${to} is still starting`,
  exited: (to) => `${to} has exited`,
  unknown: (to) => `${to} shows a screen that readback does not recognise`,
  'input-off': (to) => `${to} has input turned off in tmux`,
  'lease-timeout': (to) => `other senders kept ${to} occupied`,
  'not-shown': (to) => `${to} never showed the paste`,
  'not-submitted': (to) => `${to} ignored three presses, and the text is still in its box`,
  'no-echo': (to) => `a key was pressed, but ${to} showed no echo`,
  'no-record': (to) => `${to} drew it as submitted, but wrote no record of it`,
  refused: (to) => `a hook of ${to} refused it`,
  clipped: (to) => `the pane of ${to} is too small to show the text, which is still in its box`,
  dropped: (to) => `it left the queue of ${to} with no echo`,
  'sender-died': (to) => `its sender died while sending to ${to}`,
  'too-long': (to) => `it is too long to paste, so ${to} was told how to read it`,
  'no-type': (to) => `it waits for ${to} to read it`,
  behind: (to) => `${to} has older mail, which goes first`,
  scheduled: () => 'it goes at',
  after: () => 'it goes after the answer to',
  held: () => 'it is held until a retry',
  released: (to) => `it goes once ${to} is idle`,
  unreachable: (to) => `the host of ${to} is unreachable`,
  'link-lost': (to) => `the host of ${to} may have it, but has not said so`,
  error: (to) => `the send to ${to} failed`,
  cancelled: () => 'it was withdrawn',
} satisfies Record<string, (to: string) => string>;

export type Reason = keyof typeof REASON_WORDS;
export const REASONS = Object.keys(REASON_WORDS) as Reason[];

/** How a message that another was to follow went wrong. */
export type BadEnd = keyof typeof BAD_ENDS;

/** The particulars of why a message is not delivered. Code reads the tag, and wording.ts makes the words. */
export type Cause =
  /** Someone else's words, such as a dialog's question, a hook's refusal or tmux's error. */
  | { is: 'quoted'; words: string }
  | { is: 'usage-limit'; notice: string | null }
  | { is: 'reopened'; by: string }
  | { is: 'no-profile' }
  /** The box showed this after the paste. */
  | { is: 'unknown-marker'; shown: string }
  | { is: 'not-yet-time' }
  | { is: 'unanswered'; ids: string[] }
  /** The steps of plans go to an agent one at a time. */
  | { is: 'step-ahead' }
  /** Its `{{answer.STEP}}` cannot be filled in. */
  | { is: 'answer-cut'; id: string }
  | { is: 'unfit-text' }
  | { is: 'not-on-host'; ids: string[] }
  /** It was to go after `id`. An answer to that lifts this hold. */
  | { is: 'bad-end'; id: string; end: BadEnd }
  /** Its agent's turn failed: that of `id`, or a person's. An answered turn lifts this hold, as does a limit's end. */
  | { is: 'failure-before'; id?: string | undefined; until?: number | undefined }
  | { is: 'may-be-in-box' }
  | { is: 'exited-since' }
  | { is: 'host-lacks-recipient' }
  | { is: 'host-lacks-message'; mayYetArrive?: boolean }
  | { is: 'host-not-told' };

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
