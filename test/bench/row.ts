/** One figure, beside the most that it may be. */
export interface Row {
  what: string;
  figure: number;
  atMost?: number;
  atLeast?: number;
  unit: '×' | '%' | ' ms' | ' MB';
  /** What the figure was worked out from. */
  from?: string;
}

export interface Settings {
  minutes: number;
}

export type Measure = (settings: Settings) => AsyncGenerator<Row>;

export const rounded = (value: number) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

export function isMet({ figure, atMost = Infinity, atLeast = -Infinity }: Row) {
  return figure <= atMost && figure >= atLeast;
}

export function format(row: Row) {
  const { what, figure, atMost, atLeast, unit, from = '' } = row;
  const limit = atMost ?? atLeast;
  const target = limit === undefined ? '' : `${atMost === undefined ? '≥' : '≤'} ${limit}${unit}`;
  const verdict = target && (isMet(row) ? 'met' : 'MISSED');
  const cells = [what.padEnd(48), (rounded(figure) + unit).padStart(9), target.padEnd(9), verdict.padEnd(6)];
  return [...cells, from].join('  ').trimEnd();
}

/** A row for two times in milliseconds, the second being the baseline. */
export function ratio(what: string, [time, baseline]: number[], atMost: number): Row {
  const from = `${rounded(time)} ms against ${rounded(baseline)} ms`;
  return { what, figure: time / baseline, atMost, unit: '×', from };
}
