import type { InputSettings } from '../../agents/input.ts';
import type { ContinuousWatch } from '../continuous-watch.ts';
import type { Screen } from '../events.ts';
import type { Message } from '../message.ts';
import type { Evidence, Tracking } from '../progress.ts';
import type { Location, TypedMessage } from './location.ts';

/** One kind of evidence. It is given what the sources before it found, and may overrule a finding with its own. */
export type EvidenceSource = (scene: Scene, earlier: Finding[]) => Finding[];

export type Finding = { id: string } & (
  | { is: 'taken' | 'read'; evidence: Evidence }
  | { is: 'provisional'; since: number }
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
  /** What its transcripts have gained since the first of the candidates was typed. */
  records: TranscriptRecord[];
  /** The transcript that holds a read code, if any does. */
  transcriptWith(code: string): string | undefined;
  /** The texts lately typed into it, other than this message's. Oldest first. */
  otherTexts(id: string): string[];
}

export interface AgentScreen extends Screen {
  input: InputSettings;
  /** The agent draws a waiting message like an echo, with a tag beside it. */
  tagsQueue: boolean;
}

/** A typed message that an echo or a record might belong to. */
export interface Candidate extends TypedMessage {
  tracking: Tracking;
  location: Location;
  /** Undefined after a gap in watching. */
  watch: ContinuousWatch | undefined;
  provisionalEchoAt?: number | undefined;
  /** It is being sent or is pending, so its echo is expected. */
  expected: boolean;
}

/** A message that the agent's own transcript says it took. */
export interface TranscriptRecord {
  path: string;
  /** Where its line starts in the file. */
  offset: number;
  fingerprint: string;
  at: number | undefined;
}
