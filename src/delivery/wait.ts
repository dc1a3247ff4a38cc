import { setTimeout as sleep } from 'node:timers/promises';
import type { State } from '../agents/reading.ts';
import type { Agent } from '../fleet/agent.ts';
import { agentsOrRefuse } from '../fleet/fleet.ts';
import { resolveTargets } from '../fleet/targets.ts';
import { mayNameHost } from '../hosts/address.ts';
import { TurnWatch } from './answer/turn.ts';
import { callerAmong } from './caller.ts';
import type { Core } from './core.ts';
import { awaitsCourier, recipientOf } from './courier/duties.ts';
import { settleOrphans } from './send/deliver.ts';
import { survey } from './survey.ts';

const LOOK_MS = 150;

export interface WaitOptions {
  /** Any one of these will do. The default is `idle`. */
  states?: State[] | undefined;
  timeoutMs?: number | undefined;
  /** Ends the wait as a timeout would. */
  signal?: AbortSignal | undefined;
}

export interface Waited {
  reached: boolean;
  /** Those that the target named, as they were last seen. */
  agents: Agent[];
}

/**
 * Waits until all the agents of a target are in one of the states at once, or one of them exits. `idle` counts
 * only once the agent is done with all that was sent to it.
 */
export async function waitFor(core: Core, target: string, options: WaitOptions = {}): Promise<Waited> {
  if (!mayNameHost(core.config, target)) return waitHere(core, target, options);
  const { waitAcross } = await import('../hosts/agents.ts');
  return waitAcross(core, target, options, (...rest) => waitHere(core, ...rest));
}

async function waitHere(
  core: Core,
  target: string,
  { states = ['idle'], timeoutMs = Infinity, signal }: WaitOptions,
): Promise<Waited> {
  const deadline = Date.now() + timeoutMs;
  let seen = await survey(core);
  const known = agentsOrRefuse(seen);
  const awaited = resolveTargets(target, known, callerAmong(known)?.key).map((agent) => ({
    first: agent,
    turn: new TurnWatch(core.ledger.messages),
  }));
  for (;;) {
    const isLastLook = Date.now() >= deadline || signal?.aborted === true;
    const looks = awaited.map(({ first, turn }) => {
      const agent = seen.agents.find(({ key }) => key === first.key) ?? exited(first);
      const sighting = seen.sightings.get(agent.key);
      const isDone =
        sighting !== undefined &&
        turn.isOver(agent, sighting, { isMailDue: isMailDue(core, agent), isLastLook });
      return { agent, isThere: states.includes(agent.state) && (agent.state !== 'idle' || isDone) };
    });
    const reached = looks.every(({ isThere }) => isThere);
    const isHopeless = looks.some(({ agent, isThere }) => agent.state === 'exited' && !isThere);
    if (reached || isHopeless || isLastLook) return { reached, agents: looks.map(({ agent }) => agent) };
    await sleep(Math.min(LOOK_MS, deadline - Date.now()));
    await settleOrphans(core);
    seen = await survey(core);
  }
}

/** Whether or not a courier runs yet: the one that a send has just started takes a moment to show. */
function isMailDue(core: Core, agent: Agent): boolean {
  return core
    .openMail()
    .some((message) => awaitsCourier(message, Date.now()) && recipientOf(message, [agent]));
}

/** An agent whose name or pane another has taken is no longer listed at all. */
function exited(agent: Agent): Agent {
  const emptyBox = { draft: null, draftId: null, draftSince: null, stuck: false };
  return { ...agent, ...emptyBox, state: 'exited', since: Date.now(), queued: false, question: null };
}
