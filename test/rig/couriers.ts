import { execa } from 'execa';
import { killIfAlive, liveProcesses } from './processes.ts';
import { until } from './until.ts';

/** The couriers of one state folder, and the shells that stand ready to start one. They are detached, so no family tree has them. */
export async function couriersOf(home: string) {
  const pids = (await liveProcesses())
    .filter(({ args }) => /(readback\.js|"\$CLI") courier/.test(args))
    .map(({ pid }) => pid);
  if (pids.length === 0) return [];
  // Only the environment says whose courier it is.
  const { stdout } = await execa('ps', ['eww', '-o', 'pid=,args=', '-p', pids.join(',')], {
    lines: true,
    reject: false,
  });
  return stdout
    .filter((line) => line.includes(`READBACK_HOME=${home}`))
    .map((line) => Number.parseInt(line, 10));
}

/** Looks again after each round, since a shell may have started a courier just before it was killed. */
export function stopCouriers(couriers: () => Promise<number[]>) {
  return until('the couriers to end', async () => {
    const pids = await couriers();
    for (const pid of pids) killIfAlive(pid);
    return pids.length === 0;
  });
}
