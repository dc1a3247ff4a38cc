import { benchFleet } from '../fleets.ts';
import { paintedFleet } from '../painted.ts';
import { type Row, ratio, rounded } from '../row.ts';
import { cursors, longSend, succeed } from '../sending.ts';
import { interleaved, timed } from '../timing.ts';
import { loadOf } from '../usage.ts';
import { startWatching } from '../watching.ts';

const [LONGEST_BRIEF, LONG_BRIEF] = [2 ** 20, 100_000];
const WATCH_MS = 6000;

async function site(count: number) {
  const { fleet, panes } = await paintedFleet(count);
  return {
    list: () => timed(() => succeed(fleet, ['ls'])),
    async watch() {
      const { pid, changeFor } = await startWatching(fleet, panes);
      const [{ total }] = await Promise.all([loadOf(fleet, pid, WATCH_MS), changeFor(WATCH_MS)]);
      return total;
    },
  };
}

export async function* scale(): AsyncGenerator<Row> {
  const fleet = await benchFleet();
  const agent = await cursors(fleet, ['mgr']);
  const sends = [LONGEST_BRIEF, LONG_BRIEF].map((bytes) => longSend(fleet, 'mgr', agent, bytes));
  yield ratio('a 1 MiB brief, against 100 KB', await interleaved(3, ...sends), 10);

  const [large, small] = [await site(1000), await site(100)];
  yield ratio('1,000 panes, against 100: ls', await interleaved(3, large.list, small.list), 10);
  const [load, baseline] = await Promise.all([large.watch(), small.watch()]);
  yield {
    what: '1,000 panes, against 100: CPU of ls --watch',
    figure: load / baseline,
    atMost: 10,
    unit: '×',
    from: `${rounded(load)}% against ${rounded(baseline)}%`,
  };
}
