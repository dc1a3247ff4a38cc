import { stripControls } from '../../system/ansi/plain.ts';
import { Refusal } from '../../system/errors.ts';
import { MAX_TEXT_BYTES } from '../message.ts';

/** The text as it is recorded and typed: nothing in it can end a paste or press a key. */
export function cleanText(raw: string): string {
  if (Buffer.byteLength(raw) > MAX_TEXT_BYTES) {
    throw new Refusal(
      'too-long',
      "The text is over the limit of 1 MiB. Save it to a file, and send the file's path instead.",
    );
  }
  const unixLines = raw.replace(/^\ufeff+/, '').replace(/\r+\n|\r/g, '\n');
  const text = withoutFinalNewlines(stripControls(unixLines).toWellFormed());
  if (!/[^\s\p{Cf}]/u.test(text)) {
    throw new Refusal('empty-text', 'The text is empty. Give it as an argument, with -f FILE, or on stdin.');
  }
  return text;
}

/** A loop, because `/\n+$/` takes quadratic time on a long run of blank lines. */
function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\n') end -= 1;
  return text.slice(0, end);
}
