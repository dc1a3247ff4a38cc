import type { Agent } from '../fleet/agent.ts';
import { callerAmong } from './shared/caller.ts';
import type { Context } from './shared/context.ts';

/** The name of the listed agent that is asking. Null for anyone else, and for one that cannot be told apart. */
export async function callerName(context: Context, agents: Agent[]): Promise<string | null> {
  const local = agents.filter(({ host }) => !host);
  return (await callerAmong(context, local))?.agent?.name ?? null;
}
