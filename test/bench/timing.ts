import { type Cost, type Row, rounded } from './row.ts';
import { cpuOf } from './usage.ts';

/** Resolves with the cost of its own work, leaving out what it did to prepare and to check. */
export type Trial = () => Promise<Cost>;

function percentile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export const median = (values: number[]) => percentile(values, 0.5);

export function p95Row(what: string, times: number[], atMost?: number): Row {
  const from = `${times.length} samples, median ${rounded(median(times))} ms`;
  return { what: `${what}, p95`, figure: percentile(times, 0.95), atMost, unit: ' ms', from };
}

export async function timed(work: () => Promise<unknown>): Promise<Cost> {
  const [cpuBefore, start] = [cpuOf(process.pid).reaped, performance.now()];
  await work();
  return { ms: performance.now() - start, cpuMs: cpuOf(process.pid).reaped - cpuBefore };
}

/**
 * Each trial's median time and, since that is counted in steps of 10 ms, its mean CPU. They take turns, so that the
 * machine's mood falls on all alike, after one warm-up.
 */
export async function interleaved(rounds: number, ...trials: Trial[]): Promise<Cost[]> {
  const costs = trials.map((): Cost[] => []);
  for (const trial of trials) await trial();
  for (let round = 0; round < rounds; round++) {
    for (const [index, trial] of trials.entries()) costs[index].push(await trial());
  }
  return costs.map((each) => ({
    ms: median(each.map(({ ms }) => ms)),
    cpuMs: each.reduce((sum, { cpuMs }) => sum + cpuMs, 0) / rounds,
  }));
}
