export const STATUSES = ['sending', 'pending', 'inbox', 'unconfirmed', 'delivered', 'cancelled'] as const;
export type Status = (typeof STATUSES)[number];

export interface Evidence {
  kind: 'echo' | 'transcript' | 'read';
  at: number;
  /** What was seen: the rows of the receiver's screen, the transcript's path, or the reader. */
  lines: string[];
}

/** One step of a message's timeline. */
export interface TimelineEvent {
  at: number;
  kind: string;
  detail: string;
}
