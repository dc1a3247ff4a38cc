import { readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { Fleet } from '../rig/fleet.ts';
import { descendantsOf } from '../rig/processes.ts';
import { type Row, rounded } from './row.ts';

/** Linux counts CPU time in hundredths of a second on every architecture. */
const TICK_MS = 10;

/** Percentages of one core. */
export interface Load {
  own: number;
  children: number;
  server: number;
  total: number;
}

/** The CPU milliseconds that a process has used, and that the children it has waited for did. */
export function cpuOf(pid: number) {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [user, system, childUser, childSystem] = fields.slice(11, 15).map((ticks) => Number(ticks) * TICK_MS);
  return { own: user + system, reaped: childUser + childSystem };
}

export function megabytesOf(pid: number) {
  const [, kibibytes] = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'));
  return (Number(kibibytes) * 1024) / 1e6;
}

export const serverOf = async (fleet: Fleet) => Number(await fleet.tmux('display-message', '-p', '#{pid}'));

function familyCpuOf(pid: number) {
  let living = 0;
  for (const child of descendantsOf(pid)) {
    try {
      const { own, reaped } = cpuOf(child);
      living += own + reaped;
    } catch {
      // It has just ended, and so counts among the reaped.
    }
  }
  const { own, reaped } = cpuOf(pid);
  return { own, children: reaped + living };
}

/** What a process, its children and the fleet's tmux server use over the next `ms`. */
export async function loadOf(fleet: Fleet, pid: number, ms: number): Promise<Load> {
  const tmux = await serverOf(fleet);
  const sample = () => ({
    ...familyCpuOf(pid),
    server: cpuOf(tmux).own,
    at: performance.now(),
  });
  const before = sample();
  await pause(ms);
  const after = sample();
  const share = (part: string) => (100 * (after[part] - before[part])) / (after.at - before.at);
  const [own, children, server] = ['own', 'children', 'server'].map(share);
  return { own, children, server, total: own + children + server };
}

export function loadRow(what: string, { own, children, server, total }: Load, atMost?: number): Row {
  const from = `itself ${rounded(own)}, its children ${rounded(children)}, tmux ${rounded(server)}`;
  return { what, figure: total, atMost, unit: '%', from };
}

/** Long enough for the first sweeps, which read every pane, to be over. */
export const WARM_UP_MS = 3000;
