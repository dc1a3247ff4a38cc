import { FAILURE_KINDS } from '../turns/turn.ts';
import type { Progress } from './progress.ts';
import type { KeptOptions } from './request.ts';

export const MAX_TEXT_BYTES: number = 1024 * 1024;

/** One text to one agent. */
export interface Message extends Address {
  readonly id: string;
  /** Shared by the messages of one send to several agents. */
  readonly batch: string;
  readonly sender: string;
  /** Whose idempotency key it has: an agent's key, or `name:` and a name. Null where the key matches any sender. */
  readonly senderKey: string | null;
  readonly recipient: string;
  /** Its tmux server, or `ssh:HOST`. */
  readonly socket: string;
  /** The digest of the text. */
  readonly body: string;
  /** The digest of what is typed: the text made harmless, or a pointer to it. */
  readonly typedText: string;
  readonly preview: string;
  readonly options: MessageOptions;
  readonly notes: string[];
  readonly idempotencyKey: string | null;
  /** Printed by `read` and nowhere else, so that seeing it proves a read. */
  readonly code: string;
  readonly progress: Progress;
  readonly createdAt: number;
  /** When its status or reason last changed. */
  readonly updatedAt: number;
}

/** The process that a message is for. It changes when the agent is started again. */
export interface Address {
  /** The recipient's `Agent.key`. */
  readonly agent: string;
  readonly pane: string;
  readonly kind: string;
  readonly cwd: string;
}

/** What a follow-up is for. `compact` is the agent's own command, and `resume` a person's wish. */
export const PURPOSES = [...FAILURE_KINDS, 'stall', 'compact', 'resume'] as const;
export type Purpose = (typeof PURPOSES)[number];

/** The agent that sent a brief with `--report-back`, as a message to it is addressed. */
export interface Manager extends Address, Pick<Message, 'recipient' | 'socket'> {
  /** The same for all the briefs of one of its turns. */
  readonly turn: string;
  /** The message from which all this work stems, or the turn if a person typed that. */
  readonly first: string;
  /** Counts the turns under `first` that have sent briefs. */
  readonly round: number;
  /** The ids of its own messages that wait for this brief. */
  readonly waiting: string[];
  /** Whether its turns on report-backs are recovered. */
  readonly recover?: boolean | undefined;
}

/** What ties briefs to their manager, and to the work that they are part of. */
export interface Links {
  readonly manager?: Manager | undefined;
  /** The last news that its manager was given of it, and the ids of the report-backs that hold any. */
  readonly told?: string | undefined;
  readonly reportBacks?: string[] | undefined;
  /** The ids of the briefs that its recipient sent for this work. */
  readonly briefs?: string[] | undefined;
}

interface PlanPlace {
  /** The id of the plan's run. */
  id: string;
  name: string;
  step: string;
  /** What the file last said: the digest of the brief, and the times as text. */
  written: { text: string; at?: string | undefined; due?: string | undefined; until?: string | undefined };
  /** Its `{{answer.STEP}}` forms have been filled in. */
  isFilled?: boolean | undefined;
  /** It has since been taken out of the file. */
  isDropped?: boolean | undefined;
}

export interface MessageOptions extends Readonly<KeptOptions>, Links {
  /** It is a report-back, on the briefs with these ids. */
  readonly reportsOn?: string[] | undefined;
  /** What is typed only points to the text, so nothing but a read delivers it. */
  readonly pointer?: boolean | undefined;
  /** Those of `after` that went wrong, and that a retry let it go without. */
  readonly waived?: string[] | undefined;
  /** It is the first to go after a usage limit, and so shows whether that has passed. */
  readonly isTrial?: boolean | undefined;
  /** The id of the message that this one follows up. */
  readonly continues?: string | undefined;
  readonly purpose?: Purpose | undefined;
  /** The ids of its own follow-ups. */
  readonly followUps?: string[] | undefined;
  /** Its place in a plan file. */
  readonly plan?: PlanPlace | undefined;
  /** The text was found in the box, and is only as exact as the screen. It is never pasted. */
  readonly found?: boolean | undefined;
  /** A bare `readback` finds this ledger, from the sender's shell and from the recipient's. */
  readonly onPath?: boolean | undefined;
}
