import type { InputSettings } from '../../agents/input.ts';
import { shellQuote } from '../../shell.ts';
import type { SendRequest } from '../request.ts';
import { type Escaped, escapeText } from './escape.ts';

/** What is typed for a request: its text made harmless and signed, or one line that points to it. */
export function typedTextFor(
  request: SendRequest,
  input: InputSettings | undefined,
  readback: string,
  id: string,
): Escaped & { isPointer: boolean } {
  const { text, from, slash, noType, replyTo } = request;
  const isSigned = replyTo !== undefined && !(slash && text.startsWith('/'));
  const signature = isSigned
    ? `\n(From the agent ${replyTo}. To answer, run: ${readback} send ${shellQuote(replyTo)} 'your answer')`
    : '';
  const escaped = escapeText(text, { ...input, slash });
  const whole = escaped.text + signature;
  if (!noType && Buffer.byteLength(whole) <= (input?.maxBytes ?? Infinity))
    return { ...escaped, text: whole, isPointer: false };
  return {
    text: `You have a message from ${from}. Run this to read it: ${readback} read ${id}`,
    notes: noType
      ? []
      : ['it is longer than the agent takes whole, so its read command is typed in its place'],
    isPointer: true,
  };
}
