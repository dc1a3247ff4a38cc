import { type Input, UNNAMED } from './input.ts';

/** A slow link can bring a whole typed line in one read. */
const MAX_TYPED = 256;
/** The keys that copied text can hold. A colour code is an unnamed one. */
const KEYS_IN_TEXT = ['enter', 'ctrl-j', 'tab', UNNAMED];

/** One read as text; null if it has a key that no paste holds, such as an arrow. */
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
  const text = asText(inputs) ?? '';
  return text.length > MAX_TYPED || /[^\r\n][\r\n]+[^\r\n]/.test(text);
}
