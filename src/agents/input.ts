/** The only keys that a send may press. Escape and Ctrl-C are not among them. */
export const KEY_BYTES = {
  Enter: '\r',
  'Alt-Enter': '\x1b\r',
  Tab: '\t',
  'Ctrl-Q': '\x11',
  'Ctrl-U': '\x15',
} as const;
export type Key = keyof typeof KEY_BYTES;

export type IfBusy = 'queue' | 'inbox';

/** What a box shows in place of a long paste. */
export interface PasteMarker {
  /** Matches the whole draft once all white space is removed. Group 1 is the size, where there is one. */
  pattern: RegExp;
  /** What the size counts. `newlines` is one less than `lines`; null where the marker gives no size. */
  counts: 'lines' | 'newlines' | 'chars' | 'kilobytes' | null;
  /** A text with fewer characters is never folded to this marker. */
  minChars?: number;
}

/** How to type into an agent: the half of a profile that a send reads. */
export interface InputSettings {
  submitKey: Key;
  /** The key that adds a message to a running turn's queue without interrupting it. */
  queueKey: Key;
  clearKey: Key;
  /** `inbox` where the queue key could answer a dialog that opens just before it lands. */
  ifBusy: IfBusy;
  /** The largest text that the queue key takes whole. Of a larger one, Gemini queues only the paste marker. */
  queueLimit?: { chars: number; lines: number };
  /** The least time between a paste and a key. */
  pauseMs: number;
  /** The longest paste that reaches the model whole, in UTF-8 bytes. */
  maxBytes?: number;
  /** It loses characters from any row that it draws with a tab, so tabs are typed as spaces. */
  garblesTabs?: boolean;
  /** It swaps an `@word` for any file whose name holds that word, though no picker was used. */
  completesMentions?: boolean;
  markers: PasteMarker[];
  /**
   * How the echo of a long text can be partial. `head`: the agent cuts it short. `tail`: it shows it whole, so
   * that the start can scroll off.
   */
  partialEcho: 'head' | 'tail';
  /** The box can go on showing a message that was already submitted or queued. */
  keepsSentText?: boolean;
  /** When a turn is interrupted, a queued message stays on screen like an echo, though the model never got it. */
  keepsDroppedQueue?: boolean;
}

/** What to do with this text if the agent is busy. `asked` is the sender's or the config's choice. */
export function ifBusyOf(
  { ifBusy, queueLimit }: InputSettings,
  asked: IfBusy | undefined,
  text: string,
): IfBusy {
  const isTooLarge =
    queueLimit && (text.length > queueLimit.chars || text.split('\n').length > queueLimit.lines);
  return isTooLarge ? 'inbox' : (asked ?? ifBusy);
}
