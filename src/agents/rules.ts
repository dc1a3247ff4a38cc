import type { Rule } from './profile.ts';
import type { State } from './reading.ts';
import type { Regions } from './regions.ts';

/** A reason to give a state, with the rows that it rests on. */
export interface Verdict {
  state: State;
  rule: string;
  signs: string[];
  question?: string;
}

type RowPattern = Pick<Rule, 'in' | 'match'>;

// A dialog or a scrolled view outranks a running turn, since keys would not reach the box.
const PRECEDENCE: State[] = ['exited', 'scrolled', 'blocked', 'starting', 'unknown', 'busy', 'draft', 'idle'];

export function strongest(verdicts: Verdict[]): Verdict | undefined {
  return verdicts.toSorted((a, b) => PRECEDENCE.indexOf(a.state) - PRECEDENCE.indexOf(b.state))[0];
}

export function matchRules(rules: Rule[], regions: Regions): Verdict[] {
  return rules.flatMap(({ state, name, question, unless, ...pattern }) => {
    const rows = findPattern(pattern, regions);
    return rows && !unless?.some((other) => findPattern(other, regions))
      ? [{ state, rule: name, question, signs: rows }]
      : [];
  });
}

/** A rule named `queue` shows that a message is waiting, though its text may be out of view. */
export function saysQueued(verdicts: Verdict[]): boolean {
  return verdicts.some(({ rule }) => rule === 'queue');
}

/** The rows that match a pattern, or null. */
export function findPattern({ in: places, match }: RowPattern, regions: Regions): string[] | null {
  const asksForIndent = match.source.startsWith('^ ');
  for (const place of places) {
    // On the whole screen, only the indent tells the agent's own row from a reply that quotes it.
    const keepsIndent = asksForIndent || place === 'screen';
    const rows = (regions[place] ?? []).map((row) => (keepsIndent ? row : row.trim())).filter(Boolean);
    const row = rows.find((text) => match.test(text));
    if (row !== undefined) return [row];
    if (rows.length > 1 && match.test(rows.join(' '))) return rows;
  }
  return null;
}
