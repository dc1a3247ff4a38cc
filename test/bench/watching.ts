import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import type { Fleet } from '../rig/fleet.ts';
import { until } from '../rig/until.ts';
import type { PaintedPane, State } from './painted.ts';

/** Long enough for the first sweeps, which read every pane, to be over. */
export const WARM_UP_MS = 3000;
const CHANGES_A_SECOND = 5;

/** `ls --watch` on painted panes, once it has reported them all. */
export async function startWatching(fleet: Fleet, panes: PaintedPane[]) {
  const watcher = fleet.spawn(['ls', '--watch', '--json']);
  const reports = new Map<string, { state: State; at: number }>();
  createInterface(watcher.stdout).on('line', (line) => {
    const { pane, state } = JSON.parse(line);
    reports.set(pane, { state, at: performance.now() });
  });
  await until('every pane to be reported', () => reports.size === panes.length);
  await pause(WARM_UP_MS);
  let changes = 0;

  async function delayOfChange(pane: PaintedPane) {
    const state = reports.get(pane.id).state === 'idle' ? (changes % 2 ? 'busy' : 'blocked') : 'idle';
    const paintedAt = performance.now();
    pane.show(state);
    await until(`${pane.id} to be reported ${state}`, () => reports.get(pane.id).state === state);
    return reports.get(pane.id).at - paintedAt;
  }

  return {
    pid: watcher.pid,

    /** Changes one pane after another for `ms`, and resolves with the time that each took to be reported. */
    async changeFor(ms: number) {
      const delays: Promise<number>[] = [];
      for (const end = performance.now() + ms; performance.now() < end; ) {
        delays.push(delayOfChange(panes[changes++ % panes.length]));
        // At random, so as not to fall into step with the sweeps.
        await pause((Math.random() * 2000) / CHANGES_A_SECOND);
      }
      return Promise.all(delays);
    },
  };
}
