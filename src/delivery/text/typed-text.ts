import { type InputSettings, isTooLong } from '../../agents/input.ts';
import { Refusal } from '../../system/errors.ts';
import { shellQuote } from '../../system/shell.ts';
import type { SendRequest } from '../request.ts';
import { type Escaped, escapeText } from './escape.ts';

/** What is typed for a request: its text made harmless and signed, or one line that points to it. */
export function typedTextFor(
  request: SendRequest,
  input: InputSettings | undefined,
  /** Null for a recipient that cannot run it. */
  readback: string | null,
  id: string,
): Escaped & { isPointer: boolean } {
  const { text, from, slash, noType, replyTo } = request;
  const isSigned = replyTo !== undefined && !(slash && text.startsWith('/'));
  const signature = isSigned ? `\n(${signatureOf(replyTo, readback)})` : '';
  const escaped = escapeText(text, { ...input, slash });
  const whole = escaped.text + signature;
  if (!noType && !isTooLong(input, whole)) return { ...escaped, text: whole, isPointer: false };
  if (readback === null) throw cannotRead(noType ? undefined : input);
  return {
    text: `You have a message from ${from}. Run this to read it: ${readback} read ${id}`,
    notes: noType
      ? []
      : ['it is longer than the agent takes whole, so its read command is typed in its place'],
    isPointer: true,
  };
}

function signatureOf(sender: string, readback: string | null): string {
  const from = `From the agent ${sender}.`;
  return readback === null
    ? from
    : `${from} To answer, run: ${readback} send ${shellQuote(sender)} 'your answer'`;
}

function cannotRead(input: InputSettings | undefined): Refusal {
  const limits = Object.entries(input?.maxPaste ?? {}).map(([unit, most]) => `${most} ${unit}`);
  const remedy =
    input === undefined
      ? 'Send it without --no-type'
      : `This one takes ${limits.join(' and ')} at most: send the text in parts, or put it in a file there`;
  return new Refusal(
    'cannot-read',
    `Nothing was sent: a tracked agent cannot run \`readback read\`. ${remedy}.`,
  );
}
