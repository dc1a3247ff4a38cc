import { execa } from 'execa';
import type { Fleet } from '../../rig/fleet.ts';
import { type PaintedPane, paintedFleet } from '../painted.ts';
import { type Row, rounded } from '../row.ts';
import { median, p95Row } from '../timing.ts';
import { cpuOf, type Load, loadOf, loadRow, serverOf } from '../usage.ts';
import { startWatching } from '../watching.ts';

const PANES = 200;
const ROUNDS = 3;
const ROUND_MS = 5000;
const POLLS_A_SECOND = 2;

/** The baseline's load, worked out from one sweep, since a small machine cannot make two a second. */
async function pollingLoad(fleet: Fleet, panes: PaintedPane[]) {
  const server = await serverOf(fleet);
  const used = () => cpuOf(process.pid).reaped + cpuOf(server).own;
  const before = used();
  const sweep = ['-ec', 'for pane; do tmux capture-pane -p -t "$pane"; done', 'sh'];
  await execa('sh', [...sweep, ...panes.map(({ id }) => id)], { env: fleet.env, extendEnv: false });
  return (100 * (used() - before) * POLLS_A_SECOND) / 1000;
}

export async function* watch(): AsyncGenerator<Row> {
  const { fleet, panes } = await paintedFleet(PANES);
  const { pid, changeFor } = await startWatching(fleet, panes);
  yield loadRow(`ls --watch, ${PANES} panes at rest: CPU`, await loadOf(fleet, pid, 8000));

  const [loads, baselines, delays]: [Load[], number[], number[]] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    const [load, reported] = await Promise.all([loadOf(fleet, pid, ROUND_MS), changeFor(ROUND_MS)]);
    loads.push(load);
    delays.push(...reported);
    // Paused, so that what it asks of the server is not charged to the baseline.
    process.kill(pid, 'SIGSTOP');
    baselines.push(await pollingLoad(fleet, panes));
    process.kill(pid, 'SIGCONT');
  }
  const [load, baseline] = [median(loads.map(({ total }) => total)), median(baselines)];
  yield {
    what: 'ls --watch, cheaper than a process a pane',
    figure: baseline / load,
    unit: '×',
    from: `${rounded(load)}% against ${rounded(baseline)}%`,
  };
  yield p95Row('ls --watch, from a change to its report', delays, 500);
}
