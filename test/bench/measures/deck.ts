import { setTimeout as pause } from 'node:timers/promises';
import { openDeck } from '../deck-driver.ts';
import { paintedFleet, stream } from '../painted.ts';
import type { Row } from '../row.ts';
import { p95Row } from '../timing.ts';
import { loadOf, loadRow, megabytesOf, serverOf } from '../usage.ts';
import { WARM_UP_MS } from '../watching.ts';

export const PANES = 200;
export const STREAMING = 40;
export const MOST_MEGABYTES = 200;
const KEYS = 100;

/** Every key selects another streaming agent, so that both the list and the screen beside it are redrawn. */
async function keyTimes({ move }: Awaited<ReturnType<typeof openDeck>>) {
  const times: number[] = [];
  while (times.length < KEYS) {
    times.push((await move(STREAMING)).ms);
    await pause(Math.random() * 100);
  }
  return times;
}

export async function* deck(): AsyncGenerator<Row> {
  const { fleet, panes, assertReads } = await paintedFleet(PANES);
  const usual = await openDeck(fleet);
  yield { what: `deck, ${PANES} panes: start`, figure: usual.start.ms, unit: ' ms' };
  await pause(WARM_UP_MS);
  yield loadRow(`deck, ${PANES} panes at rest: CPU`, await loadOf(fleet, usual.pid, 8000));

  stream(panes.slice(0, STREAMING));
  const what = `deck, ${STREAMING} streaming`;
  yield p95Row(`${what}: key to paint`, await keyTimes(usual));
  yield loadRow(`${what}: CPU`, await loadOf(fleet, usual.pid, 8000));
  yield { what: `${what}: memory`, figure: megabytesOf(usual.pid), atMost: MOST_MEGABYTES, unit: ' MB' };
  await usual.close();
  const { own } = await loadOf(fleet, await serverOf(fleet), 2000);
  yield { what: `no deck, ${STREAMING} streaming: CPU of tmux`, figure: own, unit: '%' };
  await assertReads('busy', STREAMING);

  const large = await openDeck(fleet, { width: 250, height: 70 });
  yield p95Row(`${what}, 250×70: key to paint`, await keyTimes(large));
}
