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

const targetOf = ({ atMost, unit }: Row) => (atMost === undefined ? '' : `≤ ${atMost}${unit}`);

/** One run's figure, as it comes. */
export function format(row: Row) {
  const { what, figure, unit, from = '' } = row;
  const verdict = targetOf(row) && (isMet(row) ? 'met' : 'MISSED');
  const cells = [what.padEnd(52), (rounded(figure) + unit).padStart(9), targetOf(row).padEnd(9)];
  return [...cells, verdict.padEnd(6), from].join('  ').trimEnd();
}

/** The table of docs/contributing/performance.md: each figure's range over its runs. Every run must meet the target. */
export function tableOf(figures: Row[][]) {
  const lines = figures.map((runs) => {
    const values = runs.map(({ figure }) => figure);
    const range = [...new Set([Math.min(...values), Math.max(...values)].map(rounded))].join('–');
    const [first] = runs;
    return `| ${first.what} | ${targetOf(first)} | ${range}${first.unit}${runs.every(isMet) ? '' : ', missed'} |`;
  });
  return ['| figure | target | measured |', '|---|---|---|', ...lines].join('\n');
}

/** A row for two times, the second being the baseline. */
export function ratio(what: string, [cost, baseline]: Pick<Cost, 'ms'>[], atMost?: number): Row {
  const from = `${rounded(cost.ms)} ms against ${rounded(baseline.ms)} ms`;
  return { what, figure: cost.ms / baseline.ms, atMost, unit: '×', from };
}
