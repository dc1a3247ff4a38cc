/** Cuts every match of a profile's `trim`, such as each `↵` in a queued message. */
export function withoutMatches(text: string, trim: RegExp | undefined): string {
  return trim ? text.replace(new RegExp(trim, `${trim.flags}g`), '') : text;
}
