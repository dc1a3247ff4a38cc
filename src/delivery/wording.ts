import { hostOf } from '../hosts/address.ts';
import type { Evidence, Message, Reason } from '../ledger/message.ts';

const REASONS: Record<Reason, (to: string) => string> = {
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
  dropped: (to) => `it left the queue of ${to} with no echo`,
  'sender-died': (to) => `its sender died while sending to ${to}`,
  'too-long': (to) => `it is too long to paste, so ${to} was told how to read it`,
  'no-type': (to) => `it waits for ${to} to read it`,
  behind: (to) => `${to} has older mail, which goes first`,
  unreachable: (to) => `the host of ${to} is unreachable`,
  'link-lost': (to) => `the host of ${to} may have it, but has not said so`,
  error: (to) => `the send to ${to} failed`,
  cancelled: () => 'it was withdrawn',
};

const PROOFS: Record<Evidence['kind'], (to: string) => string> = {
  echo: (to) => `${to} showed it as submitted`,
  transcript: (to) => `${to} wrote it to its transcript`,
  read: (to) => `${to} read it`,
};

type Described = Pick<Message, 'recipient' | 'reason' | 'cause' | 'evidence'> &
  Partial<Pick<Message, 'socket' | 'options'>>;

/** Why a message stands as it does, in the one wording that the CLI, the deck and every other entry use. */
export function describe(message: Described): string {
  const { recipient, reason, cause, evidence, socket = '', options } = message;
  if (evidence) return PROOFS[evidence.kind](recipient);
  const { seen, withdrawn } = options?.remote ?? {};
  const host = hostOf(socket);
  const isMirrored = seen && !cause && reason !== 'link-lost';
  const standing = isMirrored ? `on ${host}, ${seen.detail}` : reasonInFull(message);
  return withdrawn && reason !== 'cancelled'
    ? `it is not withdrawn until ${host} can be told, and may still arrive: ${standing}`
    : standing;
}

function reasonInFull({ recipient, reason, cause }: Described): string {
  const sentence = REASONS[reason ?? 'sending'](recipient);
  return cause ? `${sentence}${reason === 'sending' ? '' : ':'} ${cause}` : sentence;
}

/** The same reason where the recipient's name already stands beside it: "scrolled up". */
export function briefReason(reason: Reason): string {
  return reason === 'too-long' ? 'too long to paste' : REASONS[reason]('it').replace(/^it (is )?/, '');
}
