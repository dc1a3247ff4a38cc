import type { RowPattern, Rule } from './profile.ts';
import type { State } from './reading.ts';
import type { Regions } from './regions.ts';

/** A reason to give a state, with the rows that it rests on. */
export interface Verdict {
  state: State;
  rule: string;
  signs: string[];
  question?: string;
  queued?: boolean;
}

// A dialog or a scrolled view outranks a running turn, since keys would not reach the box.
const PRECEDENCE: State[] = ['exited', 'scrolled', 'blocked', 'starting', 'unknown', 'busy', 'draft', 'idle'];

export function strongest(verdicts: Verdict[]): Verdict | undefined {
  return verdicts.toSorted((a, b) => PRECEDENCE.indexOf(a.state) - PRECEDENCE.indexOf(b.state))[0];
}

export function matchRules(rules: Rule[], regions: Regions): Verdict[] {
  return rules.flatMap(({ state, rule, question, queued, unless, ...pattern }) => {
    const rows = findPattern(pattern, regions);
    return rows && !(unless && findPattern(unless, regions))
      ? [{ state, rule, question, queued, signs: rows }]
      : [];
  });
}

/** The rows that match a pattern, or null. */
export function findPattern(
  { in: places, match, skip, keepsIndent }: RowPattern,
  regions: Regions,
): string[] | null {
  for (const place of places) {
    const rows = (regions[place] ?? [])
      .map((row) => (keepsIndent ? row : row.trim()))
      .filter((row) => row !== '' && !skip?.test(row));
    const row = rows.find((text) => match.test(text));
    if (row !== undefined) return [row];
    if (rows.length > 1 && match.test(rows.join(' '))) return rows;
  }
  return null;
}
