import { type Input, UNNAMED } from './input.ts';

/** A slow link can bring a few typed keys in one read. */
const MOST_TYPED_WITH_ENTER = 3;
const MOST_TYPED = 256;
/** The keys that copied text can hold. A colour code is an unnamed one. */
const KEYS_IN_TEXT = ['enter', 'ctrl-j', 'tab', UNNAMED];

/** One read as text; null if it has anything that only a hand would send, such as an arrow. */
export function asText(inputs: Input[]): string | null {
  let text = '';
  for (const input of inputs) {
    if (input.type === 'text') text += input.text;
    else if (input.type === 'key' && KEYS_IN_TEXT.includes(input.name)) text += input.bytes;
    else return null;
  }
  return text;
}

/** Whether one read holds more than anyone types at once: a paste that the terminal did not bracket. */
export function isBarePaste(inputs: Input[]): boolean {
  const typed = inputs.reduce((count, input) => count + (input.type === 'text' ? input.text.length : 0), 0);
  // An Enter that comes first may be the one that opens the composer.
  const endsLine = /[^\r\n][\r\n]/.test(asText(inputs) ?? '');
  return typed > (endsLine ? MOST_TYPED_WITH_ENTER : MOST_TYPED);
}
