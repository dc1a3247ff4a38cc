const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 10_000;

/** The pause after this many tries that brought nothing. */
export function backOff(tries: number, longestMs: number = LONGEST_PAUSE_MS): number {
  return Math.min(FIRST_PAUSE_MS * 1.5 ** tries, longestMs);
}
