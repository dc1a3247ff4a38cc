const segmenter = new Intl.Segmenter();
// Segmenting costs time in proportion to the whole string, so it is given only this much around a point.
const LONGEST_GRAPHEME = 64;

export function graphemeAfter(text: string, offset: number): string {
  return segmenter.segment(text.slice(offset, offset + LONGEST_GRAPHEME)).containing(0)?.segment ?? '';
}

export function graphemeBefore(text: string, offset: number): string {
  const tail = text.slice(Math.max(offset - LONGEST_GRAPHEME, 0), offset);
  return segmenter.segment(tail).containing(tail.length - 1)?.segment ?? '';
}

export function graphemesOf(text: string): string[] {
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}
