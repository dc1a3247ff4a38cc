/**
 * One word for sh, bash, zsh or fish. Backslashes go outside the quotes, since fish reads them inside. zsh would
 * expand `=ls`, and fish `%self`.
 */
export function shellQuote(word: string): string {
  const isPlain = /^[\w%+,./:@-][\w%+,./:=@-]*$/.test(word) && !word.startsWith('%self');
  return isPlain ? word : `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}
