import { eastAsianWidth } from 'get-east-asian-width';

// Not string-width: loading it and compiling its emoji pattern would add about 50 ms of CPU to every send.

/** Latin text, box drawing and our own marks, where each character fills one cell. */
const ONE_CELL_EACH = /^[ -~\u00a0-\u02ff\u2026\u2192\u2500-\u25fc\u2713]*$/;
/** A flag, or a character with what attaches to it: marks, Hangul vowels, skin tones, the rest of a joined emoji. */
const CLUSTER =
  /[\u{1f1e6}-\u{1f1ff}]{2}|.(?:[\p{Mn}\p{Me}\u1160-\u11ff]|[\u{1f3fb}-\u{1f3ff}]|\u200d[\u2194-\u2bff\u{1f000}-\u{1faff}]?)*/gsu;
const ZERO_WIDTH = /^[\p{Cc}\p{Cf}\p{Mn}\p{Me}]/u;
/** A flag, or a symbol that is drawn as an emoji because of what follows it, such as ❤️ or ☝🏽. */
const EMOJI_SEQUENCE = /^[\u{1f1e6}-\u{1f1ff}]{2}|^[#*\d\P{ASCII}](?:\ufe0f|\u20e3|[\u{1f3fb}-\u{1f3ff}])/u;

/**
 * How many terminal cells one line of plain text fills, trailing spaces included. A tab or other control fills
 * none. A soft hyphen (U+00AD) fills one, as in tmux, though Ink counts none.
 */
export function widthOf(text: string): number {
  if (ONE_CELL_EACH.test(text)) return text.length;
  return (text.match(CLUSTER) ?? []).reduce((width, cluster) => width + cellsOf(cluster), 0);
}

/** The longest start of `text` that fits in `width` cells. It never splits an emoji, or a letter from its accent. */
export function takeCells(text: string, width: number): string {
  if (width <= 0) return '';
  // One character past the cut shows whether an accent attaches to the last cell.
  if (ONE_CELL_EACH.test(text.slice(0, width + 1))) return text.slice(0, width);
  let used = 0;
  for (const { 0: cluster, index } of text.matchAll(CLUSTER)) {
    used += cellsOf(cluster);
    if (used > width) return text.slice(0, index);
  }
  return text;
}

function cellsOf(cluster: string): number {
  if (ONE_CELL_EACH.test(cluster)) return 1;
  if (ZERO_WIDTH.test(cluster)) return 0;
  return EMOJI_SEQUENCE.test(cluster) ? 2 : eastAsianWidth(cluster.codePointAt(0) ?? 0);
}
