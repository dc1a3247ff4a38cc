import { setTimeout as pause } from 'node:timers/promises';
import { openDeck } from '../deck-driver.ts';
import { paintedFleet, stream } from '../painted.ts';
import type { Row } from '../row.ts';
import { succeed } from '../sending.ts';
import { p95Row } from '../timing.ts';
import { loadOf, loadRow, megabytesOf, WARM_UP_MS } from '../usage.ts';

const [FEW, MANY, STREAMING] = [25, 200, 40];
const KEYS = 100;
const OPENINGS = 5;
/** The deck lists every pane in full once in this time. */
const REST_MS = 8000;

const PART = `## Orders

\`/orders\` now takes a **cursor**, and *no longer* an offset.

- one index covers both columns
- old clients get a warning

| path | before | after |
|---|--:|--:|
| /orders | 840 ms | 12 ms |

\`\`\`ts
const page = await listOrders({ after, limit: 20 });
\`\`\`

`;
const ANSWER = `# Findings\n\n${PART.repeat(2 ** 20 / PART.length - 1)}`;

async function atRest(): Promise<Row> {
  const { fleet } = await paintedFleet(FEW);
  const { pid, close } = await openDeck(fleet);
  await pause(WARM_UP_MS);
  const load = await loadOf(fleet, pid, REST_MS);
  await close();
  return loadRow(`deck, ${FEW} agents at rest: CPU`, load, 4);
}

export async function* deck(): AsyncGenerator<Row> {
  yield await atRest();

  const { fleet, panes, assertReads } = await paintedFleet(MANY - 1);
  const author = await fleet.standIn('a-author', 'claude', { turns: [], faults: { holdTurns: true } });
  const { pid, move, press } = await openDeck(fleet);
  await succeed(fleet, ['send', 'a-author', 'Report']);
  await author.answer(ANSWER);
  await succeed(fleet, ['wait', 'a-author']);
  stream(panes.slice(0, STREAMING));
  const what = `deck, ${STREAMING} of ${MANY} streaming`;

  const openings: number[] = [];
  let peak = 0;
  while (openings.length < OPENINGS) {
    openings.push((await press('v', 'Conversation with.*Findings.*offset')).ms);
    await pause(300);
    await press('q', 'Agents');
    peak = Math.max(peak, megabytesOf(pid));
  }

  // Every key selects another streaming agent, so that both the list and the screen beside it are redrawn.
  const keys: number[] = [];
  while (keys.length < KEYS) {
    keys.push((await move(STREAMING)).ms);
    await pause(Math.random() * 100);
    peak = Math.max(peak, megabytesOf(pid));
  }
  await assertReads('busy', STREAMING);
  yield p95Row(`${what}: key to paint`, keys, 100);
  yield { what: `${what}: memory, at its peak`, figure: peak, atMost: 200, unit: ' MB' };
  yield p95Row(`${what}: a 1 MiB answer opens`, openings, 300);
}
