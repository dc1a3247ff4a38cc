import type { Cue, Sign } from './profile.ts';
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

// Whatever takes keys away from the box outranks a running turn.
const PRECEDENCE: State[] = ['exited', 'scrolled', 'blocked', 'starting', 'unknown', 'busy', 'draft', 'idle'];

export function strongest(verdicts: Verdict[]): Verdict | undefined {
  return verdicts.toSorted((a, b) => PRECEDENCE.indexOf(a.state) - PRECEDENCE.indexOf(b.state))[0];
}

export function readSigns(signs: Sign[], regions: Regions): Verdict[] {
  return signs.flatMap(({ state, rule, question, queued, unless, ...cue }) => {
    const rows = findCue(cue, regions);
    return rows && !(unless && findCue(unless, regions))
      ? [{ state, rule, question, queued, signs: rows }]
      : [];
  });
}

/** The rows that show a cue, or null. */
export function findCue({ in: places, match, skip }: Cue, regions: Regions): string[] | null {
  for (const place of places) {
    const rows = (regions[place] ?? [])
      .map((row) => row.trim())
      .filter((row) => row !== '' && !skip?.test(row));
    const row = rows.find((text) => match.test(text));
    if (row !== undefined) return [row];
    if (rows.length > 1 && match.test(rows.join(' '))) return rows;
  }
  return null;
}
