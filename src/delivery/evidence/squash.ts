const INVISIBLE = /[\s\p{Cf}\p{Variation_Selector}]+/gu;
/** tmux and the agents disagree on the width of an emoji sequence, so only its first picture is sure to show. */
const FRAGILE = /\u200d\p{Extended_Pictographic}|[\p{Emoji_Modifier}\p{Regional_Indicator}]|\u20e3/gu;
const LONG_TEXT = 2000;
const RECENT_TEXTS = 64;

const squashed = new Map<string, string>();

/** What is left of a text after any wrapping, indenting or padding: the form in which screens are compared. */
export function squash(text: string): string {
  const result = squashed.get(text) ?? withoutSpace(text.replace(FRAGILE, ''));
  // A long brief is compared at every look.
  if (text.length >= LONG_TEXT) {
    if (squashed.size >= RECENT_TEXTS) squashed.clear();
    squashed.set(text, result);
  }
  return result;
}

export function withoutSpace(text: string): string {
  return text.normalize('NFC').replace(INVISIBLE, '');
}
