import type { Line, Tone } from '../text/line.ts';
import type { Section } from './sections.ts';

export interface Match {
  block: number;
  offset: number;
}

const MOST_COUNTED = 999;

/** Plain text, in any case. */
function patternOf(query: string): RegExp {
  return new RegExp(query.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'giu');
}

export function holdsMatch(text: string, query: string): boolean {
  return query !== '' && patternOf(query).test(text);
}

function compare(one: Match, other: Match): number {
  return one.block - other.block || one.offset - other.offset;
}

/** The matches in block `from` and beyond it, nearest first. Only as much is searched as is consumed. */
function* matchesFrom(sections: Section[], query: string, from: number, by: 1 | -1): Generator<Match> {
  if (!query) return;
  const pattern = patternOf(query);
  for (const { blocks, start } of by > 0 ? sections : sections.toReversed()) {
    const first = by > 0 ? Math.max(from - start, 0) : Math.min(from - start, blocks.length - 1);
    for (let index = first; index >= 0 && index < blocks.length; index += by) {
      const text = blocks[index] ?? '';
      if (text.search(pattern) < 0) continue;
      const found = [...text.matchAll(pattern)].map((each) => ({ block: start + index, offset: each.index }));
      yield* by > 0 ? found : found.reverse();
    }
  }
}

/** The nearest match after (1) or before (-1) a place. */
export function nextMatch(sections: Section[], query: string, from: Match, by: 1 | -1): Match | undefined {
  for (const match of matchesFrom(sections, query, from.block, by))
    if (compare(match, from) * by > 0) return match;
}

/** As in "3 of 12". */
export function countMatches(sections: Section[], query: string, current: Match | null): string {
  let [count, place] = [0, 0];
  for (const match of matchesFrom(sections, query, 0, 1)) {
    if (++count > MOST_COUNTED) return `over ${MOST_COUNTED} matches`;
    if (current && compare(match, current) === 0) place = count;
  }
  if (count === 0) return 'no match';
  return place > 0 ? `${place} of ${count}` : `${count} found`;
}

/** A match may run on into the next row. It is inverted or underlined, so that it shows under NO_COLOR too. */
export function highlight(
  rows: string[],
  tone: Tone,
  query: string,
  currentOffset: number | undefined,
): Line[] {
  const starts = query ? [...rows.join('').matchAll(patternOf(query))] : [];
  let rowStart = 0;
  return rows.map((row) => {
    const line: Line = [];
    let done = 0;
    for (const { index, 0: found } of starts) {
      const [from, to] = [Math.max(index - rowStart, 0), index + found.length - rowStart];
      if (to <= 0 || from >= row.length) continue;
      const isCurrent = index === currentOffset;
      line.push({ text: row.slice(done, from), tone });
      line.push({
        text: row.slice(from, to),
        tone: 'yellow',
        bold: true,
        inverse: isCurrent,
        underline: !isCurrent,
      });
      done = to;
    }
    rowStart += row.length;
    return [...line, { text: row.slice(done), tone }];
  });
}
