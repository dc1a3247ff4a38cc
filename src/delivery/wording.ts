import { markerAdvice } from '../agents/pasted.ts';
import type { TimelineEvent } from '../ledger/log.ts';
import type { Paused } from '../ledger/pause.ts';
import { oneLine } from '../system/text.ts';
import { formatClock, formatTime } from '../system/time.ts';
import { outcomeInWords } from '../turns/wording.ts';
import { hostFor, hostOf, ownName } from './address.ts';
import { keyFor } from './attempt.ts';
import { BAD_ENDS, type Cause, REASON_WORDS, type Reason } from './cause.ts';
import type { Event } from './events.ts';
import type { Message } from './message.ts';
import { causeOf, type Evidence, outcomeOf, reasonOf, type Status } from './progress.ts';

/** Their cause finishes the sentence. */
const RUN_ON: Reason[] = ['sending', 'scheduled', 'after'];

const PROOFS: Record<Evidence['kind'], (to: string) => string> = {
  echo: (to) => `${to} showed it as submitted`,
  transcript: (to) => `${to} wrote it to its transcript`,
  read: (to) => `${to} read it`,
};

const INTERRUPT_STAGES = {
  begun: 'its turn has stalled, so readback interrupts it',
  'put-off': 'no key was pressed: it waits for a clear screen, box and queue',
  stopped: 'the turn was seen to stop',
  failed: 'the turn was not seen to stop',
};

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
  const [sentence, why] = [REASON_WORDS[reason](recipient), describeCause(message)];
  const cause = causeOf(progress);
  if (cause?.is === 'usage-limit') return `${recipient} has hit a ${why}`;
  if (cause?.is === 'failure-before' && cause.until && why) return why;
  const answer = answerThatLifts(cause);
  if (answer) return `it is held until ${answer} is answered, or until a retry: ${why}`;
  return why ? `${sentence}${RUN_ON.includes(reason) ? '' : ':'} ${why}` : sentence;
}

/** An agent may take up work that failed, or whose end was not seen. An interrupt is final. */
function answerThatLifts(cause: Cause | null): string | undefined {
  if (cause?.is === 'failure-before') return 'a later turn';
  return cause?.is === 'bad-end' && ['failed', 'unknown'].includes(cause.end) ? cause.id : undefined;
}

/** The particulars alone, for where the reason already shows. */
export function describeCause(message: Message): string | null {
  const { recipient, kind, socket, createdAt, options, progress } = message;
  const [cause, host, at] = [causeOf(progress), hostOf(socket), options.at ?? 0];
  if (!cause) return null;
  switch (cause.is) {
    case 'quoted':
      return cause.words;
    case 'usage-limit':
      return `usage limit: ${oneLine(cause.notice ?? 'it states no reset')}`;
    case 'reopened':
      return `by ${cause.by}`;
    case 'no-profile':
      return `This readback has no profile for "${kind}". Restore or mend agents/${kind}.toml, or upgrade.`;
    case 'unknown-marker':
      return `${markerAdvice(cause.shown)} in agents/${kind}.toml`;
    case 'not-yet-time':
      return formatTime(at, createdAt);
    case 'unanswered':
      return cause.ids.join(', ');
    case 'step-ahead':
      return `the step that ${recipient} has before it`;
    case 'answer-cut':
      return `it quotes the answer to ${cause.id}, which was cut`;
    case 'unfit-text':
      return `with the answers filled in, its text is empty or too long for ${recipient}, so edit it`;
    case 'not-on-host':
      return `${cause.ids.join(', ')}, which has yet to reach its host`;
    case 'bad-end':
      return `it was to go after ${cause.id}, ${BAD_ENDS[cause.end]}`;
    case 'failure-before': {
      const turn = `(${cause.id ?? 'typed in the pane'})`;
      return cause.until
        ? `it goes at ${formatTime(cause.until)}, after the usage limit that a turn before it met ${turn}`
        : `a turn before it failed ${turn}`;
    }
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

/** What became of the turn of a delivered message. */
export function describeOutcome({ recipient, progress }: Message): string | null {
  if (progress.status !== 'delivered') return null;
  return outcomeInWords(recipient, { ...progress, endsWithQuestion: progress.answer?.endsWithQuestion });
}

export function describePause({ at, by }: Paused): string {
  return `Paused by ${oneLine(by)} at ${formatClock(at)}: no waiting mail goes, and no work is recovered, until \`readback unpause\`.`;
}

/** The same reason where the recipient's name already stands beside it: "scrolled up". */
export function briefReason(reason: Reason): string {
  return reason === 'too-long' ? 'too long to paste' : REASON_WORDS[reason]('it').replace(/^it (is )?/, '');
}

/** What the timeline says of an event: each write to a pane or a link, and each change of status or reason. */
export function timelineEntry(before: Message, event: Event, after: Message): TimelineEvent | undefined {
  const entry = (kind: string, detail: string): TimelineEvent => ({ at: event.at, kind, detail });
  const { progress } = after;
  const attempt = progress.status === 'sending' ? progress.attempt : undefined;
  if (event.type === 'pasting')
    return entry('typing', `pasting into ${after.pane}, seen ${event.screen.reading.state}`);
  if (event.type === 'paste-withheld') return entry('held back', `${event.why}, and nothing was pasted`);
  if (event.type === 'pressing' && attempt)
    return entry('pressing', `the box holds the text; ${keyFor(attempt)}, press ${attempt.presses + 1}`);
  if (event.type === 'sender-died' && progress.status === 'sending')
    return entry('adopted', 'its sender died after the paste');
  if (event.type === 'followed-up') return entry('follow-up', `${event.id} follows it up`);
  if (event.type === 'checked') return entry('check', `${after.options.check} ${event.result.how}`);
  if (event.type === 'interrupting') return entry('interrupt', INTERRUPT_STAGES[event.stage]);
  if (event.type === 'edited') return entry('edited', after.preview);
  const isLimited = progress.status === 'delivered' && progress.waitsFor === 'usage-limit';
  if (event.type === 'turn-seen' || event.type === 'work-judged' || event.type === 'work-reopened')
    return describeOutcome(after) === describeOutcome(before)
      ? undefined
      : entry(isLimited ? 'usage-limit' : (outcomeOf(progress) ?? ''), describeOutcome(after) ?? '');
  if (event.type === 'forwarding') return entry('forwarded', `to ${hostFor(after)}`);
  const hasMoved = progress.status !== before.progress.status || after.updatedAt !== before.updatedAt;
  return hasMoved ? entry(progress.status, describe(after)) : undefined;
}
