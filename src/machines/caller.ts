import type { Agent } from '../fleet/agent.ts';
import { type Origin, operatorName, originAmong } from '../fleet/caller.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { agentOfThread } from '../fleet/transcripts/own.ts';
import { ignoreFailure, Refusal } from '../system/errors.ts';
import { type Context, localAgents } from './context.ts';

type Listed = Pick<Agent, 'key' | 'name' | 'kind' | 'pane' | 'state'>;

/** An agent that runs this process. */
export interface Caller {
  /** The same from one call to the next. Under a daemon it names the thread, whether or not that can be told apart yet. */
  key: string;
  kind: string;
  /** Undefined for one that cannot be told from the others on its daemon. */
  agent: Listed | undefined;
}

/** Undefined for a person, a script or a courier. */
export async function callerAmong(
  context: Context,
  agents: Listed[],
  origin: Origin<Listed> = originAmong(agents, context.profiles),
): Promise<Caller | undefined> {
  const key = callerKey(context, origin);
  if (key && origin.is === 'agent') return { key, kind: origin.agent.kind, agent: origin.agent };
  if (!key || origin.is !== 'unnamed') return undefined;
  const { kind } = origin;
  const thread = threadOf(context, kind);
  const candidates = agents.filter((agent) => agent.kind === kind && agent.state !== 'exited');
  const agent = thread
    ? await ownerOf(thread, candidates, context.server.fleet).catch(ignoreFailure)
    : undefined;
  return { key, kind, agent };
}

export async function callerOf(context: Context): Promise<Caller | undefined> {
  return callerAmong(context, await localAgents(context.server.fleet));
}

/** `refusal` is what an agent is told. */
export async function refuseAgents(context: Context, refusal: string): Promise<void> {
  if (await callerOf(context)) throw new Refusal('caller-is-agent', refusal);
}

/** A check runs in its recipient's folder, and outside its sender's sandbox. */
export async function refuseUnsafeCheck(
  context: Context,
  recipients: Pick<Agent, 'name' | 'tracked'>[] = [],
): Promise<void> {
  refuseTrackedCheck(recipients);
  if (context.config.trust_agents) return;
  await refuseAgents(
    context,
    "A check runs outside an agent's sandbox, so an agent may give one only if the config says `trust_agents = true`.",
  );
}

export function refuseTrackedCheck(recipients: Pick<Agent, 'name' | 'tracked'>[]): void {
  const tracked = recipients.find((agent) => agent.tracked);
  if (tracked)
    throw new Refusal(
      'cannot-check',
      `${tracked.name} is a tracked pane, so it has no folder here to run a check in. Send it without --check.`,
    );
}

/** The caller's `key` alone, which takes no look at any pane. */
export function callerKey(context: Context, origin: Origin<{ key: string }>): string | undefined {
  if (origin.is !== 'unnamed') return origin.is === 'agent' ? origin.agent.key : undefined;
  // A daemon starts an MCP server for each thread, so with no thread named that process will do.
  const branch = origin.branch ?? `${process.pid}.${performance.timeOrigin}`;
  return `${origin.kind}:${threadOf(context, origin.kind) || branch}`;
}

/** What a receipt calls its sender. */
export function senderName(caller: Caller | undefined): string {
  return caller ? (caller.agent?.name ?? `unnamed ${caller.kind}`) : operatorName();
}

function threadOf({ thread, profiles }: Context, kind: string): string | undefined {
  const variable = profiles.of(kind)?.process.daemon?.sessionVariable;
  return thread || (variable && process.env[variable]);
}

async function ownerOf(thread: string, candidates: Listed[], fleet: Fleet): Promise<Listed | undefined> {
  const looks = await Promise.all(candidates.map((agent) => fleet.look(agent)));
  const owner = agentOfThread(
    thread,
    looks.filter((look) => look !== undefined),
  );
  return candidates.find(({ key }) => key === owner?.key);
}
