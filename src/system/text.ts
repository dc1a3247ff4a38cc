import { createHash, randomInt } from 'node:crypto';
import { memo } from './memo.ts';

/** Most rows hold only ASCII, dashes, arrows, boxes and symbols. They spare a send compiling the patterns below. */
const BEYOND_PLAIN = /[^\t\n -~\u00a0-\u00ac\u2010-\u2027\u2190-\u21ff\u2330-\u27bf]/;
const INVISIBLE = /[\s\p{Cf}\p{Variation_Selector}]+/gu;
/**
 * tmux and the agents disagree on the width of an emoji sequence, so only its first picture is sure to show.
 * opencode also drops combining marks, such as the vowel signs of Hindi.
 */
const FRAGILE = /\u200d\p{Extended_Pictographic}|[\p{Emoji_Modifier}\p{Regional_Indicator}\p{M}]/gu;
// Control strings (OSC, DCS and the like), then CSI, then the two-byte escapes. A string that never ends
// is not matched, so that a stray `ESC ]` cannot swallow the text after it. Only ESC opens one: curly quotes
// that were encoded twice hold U+009D and U+009C, with a person's words between them.
const ESCAPES = /\x1b[\]PX^_][^\x07\x1b\x9c\n]*(?:\x07|\x1b\\|\x9c)|\x1b\[[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g;
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;
/** No vowels and no look-alikes, so that an id spells nothing and survives being read aloud. */
const ALPHABET = 'bcdfghjkmnpqrstvwxz23456789';
const NUMBER_DIGITS = 20;
const LONG_TEXT = 2000;
/** A long brief is compared at every look. */
const longTexts = memo<string>(64);
const phrases = memo<RegExp>(1);

/** The form in which a text is compared with a screen, which wraps, indents and pads it. */
export function withoutWhitespace(text: string): string {
  const strip = (): string => withoutInvisibles(text.normalize('NFC').replace(FRAGILE, ''));
  if (text.length >= LONG_TEXT) return longTexts(text, strip);
  return BEYOND_PLAIN.test(text) ? strip() : text.replace(/\s+/g, '');
}

/** The form in which a text is compared with a transcript. Agents turn tabs into spaces, and trim the ends. */
export function withoutInvisibles(text: string): string {
  return text.normalize('NFC').replace(INVISIBLE, '');
}

/** In any case, which SQLite knows only of ASCII. An answer from the screen breaks its lines where the pane did. */
export function holds(text: string, phrase: string): boolean {
  const spaced = (): RegExp =>
    new RegExp(escapeRegExp(phrase.toLowerCase()).replace(/\s+/g, (_, at) => (at ? '\\s+' : '\\s')));
  return phrases(phrase, spaced).test(text.toLowerCase());
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

export function haveSameText(a: { text: string }, b: { text: string }): boolean {
  return withoutWhitespace(a.text) === withoutWhitespace(b.text);
}

/** An agent ends a row with one where it has cut a text short. */
export function withoutEllipsis(row: string): string {
  return row.replace(/(…|\.\.\.)$/, '');
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 27);
}

/** As in "1 alarm" and "2 alarms". */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Natural order: `w-2` before `w-10`, whatever the case. `Intl.Collator` would cost every command its start-up. */
export function compareNames(a: string, b: string): number {
  return a === b ? 0 : compare(sortKey(a), sortKey(b)) || compare(a, b);
}

function sortKey(name: string): string {
  return name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(NUMBER_DIGITS, '0'));
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Text that no terminal will act on. Tabs and newlines stay. */
export function stripControls(text: string): string {
  return text.replace(ESCAPES, '').replace(CONTROLS, '');
}

/** Safe to print in one cell of a table. */
export function oneLine(text: string): string {
  return stripControls(text)
    .replace(/[\u202a-\u202e\u2066-\u2069]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/**
 * One word for sh, bash, zsh or fish. Backslashes go outside the quotes, since fish reads them inside. zsh would
 * expand `=ls`, and fish `%self`.
 */
export function shellQuote(word: string): string {
  const isPlain = /^[\w%+,./:@-][\w%+,./:=@-]*$/.test(word) && !word.startsWith('%self');
  return isPlain ? word : `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}

export function randomWord(length: number): string {
  return Array.from({ length }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
}

/** A screen draws Markdown's signs in its own way, and opencode drops vowel signs. */
export function lettersOf(text: string): string {
  return text.normalize('NFC').replace(/[^\p{L}\p{N}]+/gu, '');
}
