/** Skin tones are here because some tmux versions drop them from the screen. */
const INVISIBLE = /[\s\p{Cf}\p{Variation_Selector}\p{Emoji_Modifier}]+/gu;
const RECENT_TEXTS = 64;

const squashed = new Map<string, string>();

/** What is left of a text after any wrapping, indenting or padding: the form in which screens are compared. */
export function squash(text: string): string {
  if (text.length < 2000) return text.normalize('NFC').replace(INVISIBLE, '');
  // A long brief is compared at every look.
  const result = squashed.get(text) ?? text.normalize('NFC').replace(INVISIBLE, '');
  if (squashed.size >= RECENT_TEXTS) squashed.clear();
  squashed.set(text, result);
  return result;
}
