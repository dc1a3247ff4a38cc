import type { Outcome } from '../turns/turn.ts';
import { hostOf, ownName } from './address.ts';
import { wordsFor } from './cause.ts';
import type { Message } from './message.ts';
import { causeOf, type Evidence, type Reason, reasonOf, type Status } from './progress.ts';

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
};

/** Their cause finishes the sentence. */
const RUN_ON: Reason[] = ['sending', 'scheduled', 'after'];

const TURNS: Record<Outcome, (to: string) => string> = {
  working: (to) => `${to} is working on it`,
  blocked: (to) => `${to} is waiting at a dialog`,
  answered: (to) => `${to} has answered`,
  failed: () => 'its turn failed',
  interrupted: () => 'its turn was interrupted',
  unknown: () => 'what became of its turn is not known',
};

const PROOFS: Record<Evidence['kind'], (to: string) => string> = {
  echo: (to) => `${to} showed it as submitted`,
  transcript: (to) => `${to} wrote it to its transcript`,
  read: (to) => `${to} read it`,
};

/** Why a message stands as it does, in the one wording that the CLI, the deck and every other entry use. */
export function describe(message: Message): string {
  const { recipient, socket, progress } = message;
  if (progress.status === 'delivered') return PROOFS[progress.evidence.kind](recipient);
  const host = hostOf(socket);
  const words = hostsWords(message);
  const standing = words ? `on ${host}, ${words}` : describeReason(message);
  return progress.remote?.withdrawn && progress.status !== 'cancelled'
    ? `it is not withdrawn until ${host} can be told, and may still arrive: ${standing}`
    : standing;
}

/** How a message stands on its host, with its agent called as it is there. Undefined where that is not the news. */
function hostsWords(message: Message): string | undefined {
  const { recipient, progress } = message;
  const [seen, cause] = [progress.remote?.seen, causeOf(progress)];
  // A time is told in this machine's time zone, and a lost link or message is this machine's own finding.
  const isOurs = cause?.is === 'not-yet-time' || cause?.is === 'host-lacks-message';
  if (!seen || isOurs || reasonOf(progress) === 'link-lost') return undefined;
  return cause ? describeReason({ ...message, recipient: ownName(recipient) }) : seen.detail;
}

function describeReason(message: Message): string {
  const { recipient, progress } = message;
  const reason = reasonOf(progress) ?? 'sending';
  const [sentence, why] = [REASONS[reason](recipient), describeCause(message)];
  if (causeOf(progress)?.is === 'usage-limit') return `${recipient} has hit a ${why}`;
  return why ? `${sentence}${RUN_ON.includes(reason) ? '' : ':'} ${why}` : sentence;
}

/** The particulars alone, for where the reason already shows. */
export function describeCause({
  recipient,
  kind,
  socket,
  createdAt,
  options,
  progress,
}: Message): string | null {
  const cause = causeOf(progress);
  return cause && wordsFor(cause, { recipient, kind, host: hostOf(socket), createdAt, at: options.at });
}

/** What became of the turn of a delivered message. */
export function describeOutcome({ recipient, progress }: Message): string | null {
  return progress.status === 'delivered'
    ? outcomeInWords(recipient, progress.outcome, progress.outcomeDetail)
    : null;
}

export function outcomeInWords(to: string, outcome: Outcome, detail: string | null): string {
  return detail ? `${TURNS[outcome](to)}: ${detail}` : TURNS[outcome](to);
}

/** The same reason where the recipient's name already stands beside it: "scrolled up". */
export function briefReason(reason: Reason): string {
  return reason === 'too-long' ? 'too long to paste' : REASONS[reason]('it').replace(/^it (is )?/, '');
}

export interface StatusStyle {
  glyph: string;
  /** Green is for `delivered` alone. */
  colour: 'green' | 'yellow' | 'magenta' | 'red' | 'dim';
  exitCode: number;
}

export const STATUS_STYLES: Record<Status, StatusStyle> = {
  delivered: { glyph: '✓', colour: 'green', exitCode: 0 },
  sending: { glyph: '→', colour: 'dim', exitCode: 3 },
  pending: { glyph: '…', colour: 'yellow', exitCode: 3 },
  inbox: { glyph: '✉', colour: 'magenta', exitCode: 4 },
  unconfirmed: { glyph: '?', colour: 'red', exitCode: 5 },
  cancelled: { glyph: '×', colour: 'dim', exitCode: 6 },
};
