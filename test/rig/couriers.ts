import { execa } from 'execa';
import { killIfAlive, liveProcesses } from './processes.ts';
import { until } from './until.ts';

/** The couriers of one state folder, elected or standing by. They are detached, so no family tree has them. */
export async function couriersOf(dist: string, home: string) {
  const pids = (await liveProcesses())
    .filter(({ args }) => args.includes(`${dist}/readback.js courier`))
    .map(({ pid }) => pid);
  if (pids.length === 0) return [];
  // Tests share one bundle, so only the environment says whose courier it is.
  const { stdout } = await execa('ps', ['eww', '-o', 'pid=,args=', '-p', pids.join(',')], {
    lines: true,
    reject: false,
  });
  return stdout
    .filter((line) => line.includes(`READBACK_HOME=${home}`))
    .map((line) => Number.parseInt(line, 10));
}

/** Looks again after each round, since a courier that takes over starts a standby of its own. */
export function stopCouriers(couriers: () => Promise<number[]>) {
  return until('the couriers to end', async () => {
    const pids = await couriers();
    for (const pid of pids) killIfAlive(pid);
    return pids.length === 0;
  });
}
