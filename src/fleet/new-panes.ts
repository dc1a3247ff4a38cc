import { processTable, startTime } from '../system/processes/processes.ts';
import { systemClock } from '../system/time.ts';
import type { Pane } from '../system/tmux/panes.ts';
import type { Agent } from './agent.ts';
import type { Fleet } from './fleet.ts';
import { panesNamed } from './targets.ts';

/** How long after its pane opened an agent may take to appear. */
const APPEAR_MS = 6000;
const LOOK_MS = 150;

type Listed = Awaited<ReturnType<Fleet['listAgents']>>;

/** Lists the agents. After `tmux new -d -s api claude`, a send to `api` must wait for the shell to run Claude. */
export async function listWithNewcomers(fleet: Fleet, target: string): Promise<Listed> {
  let listed = await fleet.listAgents();
  const agentIn = ({ id }: Pane): Agent | undefined =>
    listed.agents.find(({ pane, state }) => pane === id && state !== 'exited');
  const named = target.split(',').map((part) => panesNamed(part.trim(), listed.panes));
  // Mail to a started agent waits by itself.
  const empty = named.flatMap((panes) =>
    panes.some((pane) => pane.startedAt || agentIn(pane)) ? [] : panes,
  );
  for (const pane of empty) {
    const info = processTable().info(pane.pid);
    const deadline =
      systemClock.tick() + Math.min(APPEAR_MS, info ? startTime(info) + APPEAR_MS - Date.now() : 0);
    while (systemClock.tick() < deadline && !(await hasDrawn(fleet, agentIn(pane)))) {
      await systemClock.sleep(LOOK_MS);
      listed = await fleet.listAgents();
    }
  }
  return listed;
}

async function hasDrawn(fleet: Fleet, agent: Agent | undefined): Promise<boolean> {
  const state = agent && (await fleet.look(agent))?.reading.state;
  return state !== undefined && state !== 'starting' && state !== 'unknown';
}
