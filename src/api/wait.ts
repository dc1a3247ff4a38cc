import { setTimeout as sleep } from 'node:timers/promises';
import type { State } from '../agents/reading.ts';
import { survey } from '../courier/survey.ts';
import { hostFor, hostOf, ownName } from '../delivery/address.ts';
import { settleOrphans } from '../delivery/orphans.ts';
import { TurnEnd } from '../delivery/turn-end.ts';
import { mailFor } from '../delivery/waiting.ts';
import { type Agent, NO_SCREEN } from '../fleet/agent.ts';
import { agentsOrRefuse, resolveTargets } from '../fleet/targets.ts';
import { systemClock } from '../system/clock.ts';
import { groupBy } from '../system/collections.ts';
import { callerAmong } from './shared/caller.ts';
import type { Context } from './shared/context.ts';
import { withoutGroups } from './shared/groups.ts';
import { loadHosts, mayNameHost } from './shared/hosts.ts';
import { resolve } from './shared/targets.ts';

const LOOK_MS = 150;

interface WaitOptions {
  /** Any one of these will do. */
  states: State[];
  timeoutMs: number;
  /** One agent is enough. The result then has only those that got there, and only the exit of all ends it early. */
  any?: boolean | undefined;
  /** Ends the wait as a timeout would. */
  signal: AbortSignal;
}

interface Waited {
  reached: boolean;
  /** Those that the target named, as they were last seen. */
  agents: Agent[];
}

/**
 * Waits until all the agents of a target are in one of the states at once, or one of them exits. `idle` counts
 * only once the agent is done with all that was sent to it.
 */
export async function wait(context: Context, given: string, options: WaitOptions): Promise<Waited> {
  const target = await withoutGroups(context, given);
  const agents = mayNameHost(context.config, target) ? (await resolve(context, target)).agents : [];
  return agents.some(({ host }) => host)
    ? waitAcross(context, agents, options)
    : waitHere(context, target, options);
}

async function waitHere(
  context: Context,
  target: string,
  { states, timeoutMs, any, signal }: WaitOptions,
): Promise<Waited> {
  const { messages } = context.ledger;
  const { socket, fleet, sender } = context.server;
  const deadline = systemClock.tick() + timeoutMs;
  let seen = await survey(fleet, sender);
  const known = agentsOrRefuse(seen);
  const caller = await callerAmong(context, known);
  const awaited = resolveTargets(target, known, caller?.agent?.key).map((first) => ({
    first,
    turn: new TurnEnd(messages),
  }));
  for (;;) {
    const isLastLook = systemClock.tick() >= deadline || signal.aborted;
    const looks = awaited.map(({ first, turn }) => {
      const agent = seen.agents.find(({ key }) => key === first.key) ?? exited(first);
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
    await sleep(Math.min(LOOK_MS, deadline - systemClock.tick()));
    await settleOrphans(sender);
    seen = await survey(fleet, sender);
  }
}

/** Each machine waits for its own agents. The first to fail, or with `any` to succeed, ends them all. */
async function waitAcross(context: Context, agents: Agent[], options: WaitOptions): Promise<Waited> {
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, options.signal]);
  let first: Waited | undefined;
  const waits = [...groupBy(agents, ({ key }) => hostOf(key))].map(async ([host, awaited]) => {
    const names = awaited.map(({ name }) => (host ? ownName(name) : name)).join(',');
    const waited = await (host
      ? waitThere(context, host, names, { ...options, signal })
      : waitHere(context, names, { ...options, signal })
    ).catch((error) => {
      if (!signal.aborted) throw error;
      return { reached: false, agents: awaited };
    });
    if (options.any && waited.reached) first ??= waited;
    const hasFailed =
      !options.any && !waited.reached && waited.agents.some(({ state }) => state === 'exited');
    if (first || hasFailed) over.abort();
    return waited;
  });
  try {
    const all = await Promise.all(waits);
    if (first) return first;
    return { reached: all.every(({ reached }) => reached), agents: all.flatMap((each) => each.agents) };
  } finally {
    over.abort();
    await Promise.allSettled(waits);
  }
}

async function waitThere(
  { config, ledger }: Context,
  host: string,
  target: string,
  options: WaitOptions,
): Promise<Waited> {
  const { syncHost, waitOn } = await loadHosts();
  // An agent is not done with mail that has yet to reach its host.
  const unsent = ledger.messages
    .openRemote()
    .filter((each) => hostFor(each) === host && !each.progress.remote?.seen);
  await syncHost(config, ledger, host, unsent);
  return waitOn(config, host, target, options);
}

/** An agent whose name or pane another has taken is no longer listed at all. */
function exited(agent: Agent): Agent {
  return { ...agent, ...NO_SCREEN, draftId: null, state: 'exited', since: Date.now() };
}
