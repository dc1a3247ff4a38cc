import type { AgentScreen } from '../../agents/failures.ts';
import type { TranscriptView } from '../../fleet/transcripts/tail.ts';
import { haveSameText } from '../../system/text.ts';
import type { Tick } from '../../system/time.ts';
import type { RecordPlace } from '../../turns/turn.ts';
import type { Message } from '../message.ts';
import type { AwaitedEvidence, ContinuousWatch, Location } from '../paste.ts';
import type { Evidence } from '../progress.ts';
import type { TypedMessage } from './location.ts';

/** One kind of evidence. It is given what the sources before it found, and the last finding for a message wins. */
export type EvidenceSource = (look: EvidenceInput, earlier: Finding[]) => Finding[];

export type Finding = { id: string } & (
  | { is: 'taken'; evidence: Evidence; record?: RecordPlace }
  | { is: 'read'; evidence: Evidence }
  | { is: 'refused'; words: string; record?: RecordPlace }
  | { is: 'provisional'; since: Tick }
);

/** All that is known of one agent at one look. */
export interface EvidenceInput {
  now: number;
  /** Undefined once the agent has gone. */
  screen: AgentScreen | undefined;
  /** The messages that were typed into it and await evidence, in the order of typing. */
  candidates: Candidate[];
  /** Its open mail, typed or not, where this look is to check for reads. */
  unread: Message[];
  transcript: TranscriptView;
  /** Whether a record has already proven some message, to this agent or another. */
  isClaimed(record: RecordPlace): boolean;
  /** How many agents of the same kind and folder were sent this message's text too, and could own a record of it. */
  claimsElsewhere(id: string): number;
  /** The transcript that holds the output of a message's read, if any does. Null where the agent has none. */
  transcriptWith: ((message: Message) => string | undefined) | null;
  /** The texts lately typed into it, other than this message's. Oldest first. */
  otherTexts(id: string): string[];
}

/** A typed message that an echo or a record might belong to. */
export interface Candidate extends TypedMessage {
  typedAt: number;
  /** When it turned unconfirmed, having left the box. */
  lostAt?: number | undefined;
  awaited: AwaitedEvidence;
  location: Location;
  /** Undefined after a gap in watching. */
  watch: ContinuousWatch | undefined;
  provisionalEchoTick?: Tick | undefined;
  /** It is being sent or is pending, so its echo is expected. */
  expected: boolean;
}

/** "continue" was lost, and has been sent again. The next echo or record of it is the repeat's, and not the lost one's. */
export function repeatsOf(candidate: Candidate, candidates: Candidate[]): Candidate[] {
  const later = candidates.slice(candidates.indexOf(candidate) + 1);
  return candidate.expected ? [] : later.filter((each) => haveSameText(each, candidate));
}

/** Whether it has the first claim on an echo or a record: it was just seen waiting, and has no repeat. */
export function isNextInLine(candidate: Candidate, candidates: Candidate[]): boolean {
  return candidate.watch !== undefined && repeatsOf(candidate, candidates).length === 0;
}
