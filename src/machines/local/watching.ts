import type { State } from '../../agents/reading.ts';
import { survey } from '../../courier/survey.ts';
import { settleOrphans } from '../../delivery/deliver.ts';
import { TurnEnd } from '../../delivery/turn-end.ts';
import { mailFor } from '../../delivery/waiting.ts';
import { type Agent, NO_SCREEN } from '../../fleet/agent.ts';
import type { Frame } from '../../system/ansi/frame.ts';
import { pause, systemClock } from '../../system/time.ts';
import type { Context } from '../context.ts';
import type { CallOptions } from '../protocol.ts';
import { NO_MAIL, type Overview, sweep, Watcher } from '../watcher.ts';
import { agentsWithKeys } from './agents.ts';
import { heldByCaller } from './managers.ts';

// The operations that last. On a host, each ends when its link does.

const LOOK_MS = 150;
/** A watch says something at least this often, so that silence means trouble. */
export const HEARTBEAT_MS = 5000;
const NO_CHANGES: Changes = { frames: [] };

export interface WaitRequest {
  keys: string[];
  /** Any one of these will do. */
  states: State[];
  /** By default there is no limit. */
  timeoutMs?: number | undefined;
  /** One agent is enough. The result then has only those that got there, and only the exit of all ends it early. */
  any?: boolean | undefined;
}

export interface Waited {
  reached: boolean;
  /** As they were last seen. */
  agents: Agent[];
}

/** What has changed since a watch last spoke: the whole list of agents if any did, and the frames by key. */
export interface Changes {
  agents?: Agent[] | undefined;
  frames: [string, Frame][];
}

/**
 * Waits until all the agents are in one of the states at once, or one of them exits. `idle` counts only once the
 * agent is done with all that was sent to it.
 */
export async function wait(
  context: Context,
  { keys, states, timeoutMs, any }: WaitRequest,
  { signal }: CallOptions<Waited>,
): Promise<Waited> {
  const { messages } = context.ledger;
  const { socket, fleet, sender } = context.server;
  const deadline = systemClock.tick() + (timeoutMs ?? Infinity);
  let seen = await survey(fleet, sender);
  const ownHolds = await heldByCaller(context, seen.agents);
  const awaited = keys
    .flatMap((key) => agentsWithKeys(seen.agents, [key]))
    .map((first) => ({ first, turn: new TurnEnd(sender, ownHolds) }));
  for (;;) {
    const isLastLook = systemClock.tick() >= deadline || Boolean(signal?.aborted);
    const looks = awaited.map(({ first, turn }) => {
      // A started agent gets its key only with its process.
      const isSame = ({ key, name, startedAt }: Agent): boolean =>
        key === first.key || (startedAt !== undefined && name === first.name);
      const agent = seen.agents.find(isSame) ?? exited(first);
      const observation = seen.observations.get(agent.key);
      // Whether or not a courier runs yet: the one that a send has just started takes a moment to show.
      const isMailDue = mailFor(messages.openOn(socket), agent, Date.now()).length > 0;
      const isDone = observation !== undefined && turn.isOver(agent, observation, { isMailDue, isLastLook });
      return { agent, isThere: states.includes(agent.state) && (agent.state !== 'idle' || isDone) };
    });
    const there = looks.filter(({ isThere }) => isThere).map(({ agent }) => agent);
    if (there.length >= (any ? 1 : looks.length)) return { reached: true, agents: there };
    const gone = looks.filter(({ agent, isThere }) => agent.state === 'exited' && !isThere);
    const hasExited = gone.length >= (any ? looks.length : 1);
    if (hasExited || isLastLook) return { reached: false, agents: looks.map(({ agent }) => agent) };
    await sender.panes.turns.resting((woken) =>
      pause(Math.min(LOOK_MS, deadline - systemClock.tick()), woken),
    );
    await settleOrphans(sender);
    seen = await survey(fleet, sender);
  }
}

/** Gives an update after each change, until the signal. */
export async function watch(
  context: Context,
  { withFrames }: { withFrames: boolean },
  { signal, onUpdate }: CallOptions<Changes>,
): Promise<Changes> {
  // Fails at once where tmux is missing or hung.
  await context.server.fleet.listAgents();
  context.ledger.followPath();
  let sent: Overview | undefined;
  const watcher = new Watcher({ survey: () => sweep(context), mail: () => NO_MAIL }, async (latest) => {
    const agents = latest.agents === sent?.agents ? undefined : latest.agents;
    const frames = withFrames
      ? [...latest.frames].filter(([key, frame]) => sent?.frames.get(key) !== frame)
      : [];
    sent = latest;
    if (agents || frames.length > 0) await onUpdate?.({ agents, frames });
  });
  while (await pause(HEARTBEAT_MS, signal)) await onUpdate?.(NO_CHANGES);
  await watcher.stop();
  return NO_CHANGES;
}

/** An agent whose name or pane another has taken is no longer listed at all. */
function exited(agent: Agent): Agent {
  return { ...agent, ...NO_SCREEN, draftId: null, state: 'exited', since: Date.now() };
}
