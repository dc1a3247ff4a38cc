import type { Failure } from '../../agents/profile.ts';
import type { Tick } from '../../clock.ts';
import type { ContinuousWatch } from '../continuous-watch.ts';
import type { Screen } from '../events.ts';
import type { Message } from '../message.ts';
import type { Evidence, RecordPlace, Tracking } from '../progress.ts';
import type { Location, TypedMessage } from './location.ts';

/** One kind of evidence. It is given what the sources before it found, and the last finding for a message wins. */
export type EvidenceSource = (scene: Scene, earlier: Finding[]) => Finding[];

export type Finding = { id: string } & (
  | { is: 'taken'; evidence: Evidence; record?: RecordPlace }
  | { is: 'read'; evidence: Evidence }
  | { is: 'refused'; words: string; record?: RecordPlace }
  | { is: 'provisional'; since: Tick }
);

/** All that is known of one agent at one look. */
export interface Scene {
  now: number;
  /** Undefined once the agent has gone. */
  screen: AgentScreen | undefined;
  /** The messages that were typed into it and await evidence, in the order of typing. */
  candidates: Candidate[];
  /** Its open mail, typed or not, where this look is to check for reads. */
  unread: Pick<Message, 'id' | 'code'>[];
  transcript: TranscriptView;
  /** Whether a record has already proven some message, to this agent or another. */
  isClaimed(record: RecordPlace): boolean;
  /** How many messages with this one's text, to other agents that may share its transcripts, could own a record. */
  rivalsElsewhere(id: string): number;
  /** The transcript that holds a read code, if any does. */
  transcriptWith(code: string): string | undefined;
  /** The texts lately typed into it, other than this message's. Oldest first. */
  otherTexts(id: string): string[];
}

export interface AgentScreen extends Screen {
  failures: Failure[];
  /** The agent draws a waiting message like an echo, with a tag beside it. */
  tagsQueue: boolean;
}

/** A typed message that an echo or a record might belong to. */
export interface Candidate extends TypedMessage {
  typedAt: number;
  /** When it turned unconfirmed, having left the box. */
  lostAt?: number | undefined;
  tracking: Tracking;
  location: Location;
  /** Undefined after a gap in watching. */
  watch: ContinuousWatch | undefined;
  provisionalEchoTick?: Tick | undefined;
  /** It is being sent or is pending, so its echo is expected. */
  expected: boolean;
}

/** What an agent's transcripts have gained since the first of the candidates was typed. */
export interface TranscriptView {
  /**
   * `readable`: the agent writes one that readback can read. `awaited`: its first message should create one.
   * `none`: it keeps none, or its store is missing, locked or in an unknown format.
   */
  state: 'readable' | 'awaited' | 'none';
  /** Oldest first. Those of a transcript that is known to be another pane's are left out. */
  records: TranscriptRecord[];
}

export interface TranscriptRecord extends RecordPlace {
  /** `prompt`: the agent took this text, as a message or as a slash command. `refusal`: a hook turned it away. */
  kind: 'prompt' | 'refusal';
  /** The text as it was typed, without the agent's wrapping. Empty for a refusal that does not repeat it. */
  text: string;
  /** For a refusal, the hook's words. */
  words?: string;
  at: number | undefined;
  /** The transcript is known to be this pane's. Otherwise another agent of its kind could have written it. */
  isOwn: boolean;
}
