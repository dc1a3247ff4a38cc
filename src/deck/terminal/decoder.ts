import { type Input, nameOf, readSequence, UNNAMED } from './input.ts';

const ESC = '\x1b';
const CTRL_C = '\x03';
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';

const TEXT = /^[^\x00-\x1f\x7f]+/;
const SEQUENCE = /^\x1b[[O]([0-?]*)[ -/]*([@-~])/;
const UNFINISHED = /^\x1b(?:[[O][0-?]*[ -/]*)?$/;
const ALT_KEY = /^\x1b([^\x1b])/u;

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
function isBarePaste(inputs: Input[]): boolean {
  const text = asText(inputs) ?? '';
  return text.length > MAX_TYPED || /[^\r\n][\r\n]+[^\r\n]/.test(text);
}

/**
 * Turns what a terminal sends into inputs, wherever the chunks happen to end. The caller reports pauses with
 * `flush`.
 */
export class Decoder {
  #pending = '';
  /** The paste so far, while inside one. */
  #pasted: string | null = null;
  #justFlushed = false;
  /** A paste without brackets has no end marker, so it lasts until a pause. */
  #inBarePaste = false;

  feed(chunk: string): Input[] {
    // Ctrl-C ends a paste whose end marker was lost, which would otherwise swallow every key.
    if (this.#pasted !== null && chunk === CTRL_C) this.#pending += PASTE_END;
    // Over a slow link, the ESC that starts a paste can arrive alone. Read as keys, the paste would act on
    // the deck.
    else if (this.#justFlushed && (ESC + chunk).startsWith(PASTE_START)) this.#pending = ESC + chunk;
    else this.#pending += chunk;
    this.#justFlushed = false;

    const inputs: Input[] = [];
    while (this.#pending) {
      const [length, input] = this.#pasted === null ? this.#nextKey() : this.#nextPasted(this.#pasted);
      if (length === 0) break;
      this.#pending = this.#pending.slice(length);
      if (input) inputs.push(input);
    }
    const text = this.#inBarePaste || isBarePaste(inputs) ? asText(inputs) : null;
    this.#inBarePaste = text !== null;
    return text ? [{ type: 'paste', text }] : inputs;
  }

  /** Call when nothing more has come for a moment: a lone escape byte was then the Esc key. */
  flush(): Input[] {
    this.#inBarePaste = false;
    if (this.#pasted !== null || this.#pending !== ESC) return [];
    this.#pending = '';
    this.#justFlushed = true;
    return [{ type: 'key', name: 'esc', bytes: ESC }];
  }

  #nextKey(): [length: number, input: Input | null] {
    const pending = this.#pending;
    if (UNFINISHED.test(pending)) return [0, null];
    if (pending.startsWith(PASTE_START)) {
      this.#pasted = '';
      return [PASTE_START.length, null];
    }

    const [text] = TEXT.exec(pending) ?? [];
    if (text) return [text.length, { type: 'text', text }];
    const [sequence, parameters = '', final = ''] = SEQUENCE.exec(pending) ?? [];
    if (sequence) return [sequence.length, readSequence(sequence, parameters, final)];
    const [altKey, character = ''] = ALT_KEY.exec(pending) ?? [];
    if (altKey) return [altKey.length, { type: 'key', name: `alt-${nameOf(character)}`, bytes: altKey }];
    const byte = pending.charAt(0);
    return [1, { type: 'key', name: nameOf(byte), bytes: byte }];
  }

  #nextPasted(before: string): [length: number, input: Input | null] {
    const end = this.#pending.indexOf(PASTE_END);
    if (end !== -1) {
      this.#pasted = null;
      return [end + PASTE_END.length, { type: 'paste', text: before + this.#pending.slice(0, end) }];
    }
    // The tail may be the first part of the end marker.
    const safe = Math.max(this.#pending.length - PASTE_END.length, 0);
    this.#pasted = before + this.#pending.slice(0, safe);
    return [safe, null];
  }
}
