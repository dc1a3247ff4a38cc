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

export interface MessageOptions extends Readonly<KeptOptions> {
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
  readonly plan?: { name: string; step: string } | undefined;
  /** The text was found in the box, and is only as exact as the screen. It is never pasted. */
  readonly found?: boolean | undefined;
  /** A bare `readback` finds this ledger, from the sender's shell and from the recipient's. */
  readonly onPath?: boolean | undefined;
}
