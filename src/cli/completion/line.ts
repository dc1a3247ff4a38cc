export interface Line {
  /** Without their quotes. The last is the one at the cursor, and may be empty. */
  words: string[];
  /** The quote that is still open at the cursor. */
  quote: "'" | '"' | undefined;
}

/** Splits a command line up to the cursor as a shell would, and expands nothing. */
export function splitLine(text: string): Line {
  const words: string[] = [];
  let word: string | undefined;
  let quote: Line['quote'];
  for (let at = 0; at < text.length; at++) {
    const [char = '', next = ''] = [text[at], text[at + 1]];
    if (!quote && /[ \t\n]/.test(char)) {
      if (word !== undefined) words.push(word);
      word = undefined;
      continue;
    }
    word ??= '';
    if (char === quote) quote = undefined;
    else if (!quote && (char === "'" || char === '"')) quote = char;
    else if (char === '\\' && (!quote || (quote === '"' && /["$\\`]/.test(next)))) word += text[++at] ?? '';
    else word += char;
  }
  return { words: [...words, word ?? ''], quote };
}
