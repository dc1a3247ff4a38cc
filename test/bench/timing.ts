import { type Row, rounded } from './row.ts';

/** Resolves with the milliseconds that its own work took, leaving out what it did to prepare and to check. */
export type Trial = () => Promise<number>;

function percentile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export const median = (values: number[]) => percentile(values, 0.5);

export function p95Row(what: string, times: number[], atMost?: number): Row {
  const from = `${times.length} samples, median ${rounded(median(times))} ms`;
  return { what: `${what}, p95`, figure: percentile(times, 0.95), atMost, unit: ' ms', from };
}

export async function timed<Result>(work: () => Promise<Result>) {
  const start = performance.now();
  const result = await work();
  return { result, ms: performance.now() - start };
}

/** Each trial's median. They take turns, so that the machine's mood falls on all alike, after one warm-up. */
export async function interleaved(rounds: number, ...trials: Trial[]) {
  const times = trials.map((): number[] => []);
  for (const trial of trials) await trial();
  for (let round = 0; round < rounds; round++) {
    for (const [index, trial] of trials.entries()) times[index].push(await trial());
  }
  return times.map(median);
}
