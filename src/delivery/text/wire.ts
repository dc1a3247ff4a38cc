import type { Handling } from '../../agents/handling.ts';
import { shellQuote } from '../../shell.ts';
import type { Letter } from '../send/record.ts';
import { type Defused, defuse } from './defuse.ts';

/** What is typed for a letter: its text made harmless and signed, or one line that points to it. */
export function wireFor(
  letter: Letter,
  handling: Handling | undefined,
  readback: string,
  id: string,
): Defused & { isPointer: boolean } {
  const { text, from, slash, noType, replyTo } = letter;
  const isSigned = replyTo !== undefined && !(slash && text.startsWith('/'));
  const signature = isSigned
    ? `\n(From the agent ${replyTo}. To answer, run: ${readback} send ${shellQuote(replyTo)} 'your answer')`
    : '';
  const defused = defuse(text, { ...handling, slash });
  const whole = defused.text + signature;
  if (!noType && Buffer.byteLength(whole) <= (handling?.maxBytes ?? Infinity))
    return { ...defused, text: whole, isPointer: false };
  return {
    text: `You have a message from ${from}. Run this to read it: ${readback} read ${id}`,
    notes: noType
      ? []
      : ['it is longer than the agent takes whole, so its read command is typed in its place'],
    isPointer: true,
  };
}
