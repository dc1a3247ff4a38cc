/** One figure, beside the most that it may be. */
export interface Row {
  what: string;
  figure: number;
  atMost?: number;
  unit: '×' | '%' | ' ms' | ' MB';
  /** What the figure was worked out from. */
  from?: string;
}

export interface Cost {
  ms: number;
  /** Of the processes that ran and ended, with their children. */
  cpuMs: number;
}

export interface Settings {
  minutes: number;
}

export type Measure = (settings: Settings) => AsyncGenerator<Row>;

export const rounded = (value: number) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

export function isMet({ figure, atMost = Infinity }: Row) {
  return figure <= atMost;
}

/** One figure of a measure, or its range over several runs. The target is met only if every run met it. */
export function format(...runs: Row[]) {
  const [{ what, atMost, unit }] = runs;
  const figures = runs.map(({ figure }) => figure);
  const range = [...new Set([Math.min(...figures), Math.max(...figures)].map(rounded))].join('–') + unit;
  const target = atMost === undefined ? '' : `≤ ${atMost}${unit}`;
  const verdict = target && (runs.every(isMet) ? 'met' : 'MISSED');
  const from = runs.length > 1 ? `${runs.length} runs` : (runs[0].from ?? '');
  return [what.padEnd(58), range.padStart(13), target.padEnd(9), verdict.padEnd(6), from]
    .join('  ')
    .trimEnd();
}

/** A row for two times, the second being the baseline. */
export function ratio(what: string, [cost, baseline]: Cost[], atMost?: number, part: keyof Cost = 'ms'): Row {
  const from = `${rounded(cost[part])} ms against ${rounded(baseline[part])} ms`;
  return { what, figure: cost[part] / baseline[part], atMost, unit: '×', from };
}
