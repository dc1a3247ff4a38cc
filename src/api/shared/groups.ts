import { expandGroups } from '../../fleet/groups.ts';
import { isNameAmong } from '../../fleet/targets.ts';
import { Refusal } from '../../system/errors.ts';
import { localAgents } from './agents.ts';
import type { Context } from './context.ts';

/** The target with its groups written out. A group of one is still a list, and so leaves out the sender. */
export async function withoutGroups(context: Context, target: string): Promise<string> {
  const parts = await partsOf(context, target);
  if (parts.length > 1) return parts.join(',');
  return parts[0] === target ? target : `${parts[0]},`;
}

/** The same, for an operation on one agent. */
export async function withoutGroupOfOne(context: Context, target: string): Promise<string> {
  const [first = target, ...others] = await partsOf(context, target);
  if (others.length === 0) return first;
  throw new Refusal(
    'ambiguous-target',
    `This takes one agent. Name one of: ${[first, ...others].join(', ')}.`,
  );
}

async function partsOf({ config, server }: Context, target: string): Promise<string[]> {
  if (!/(^|,)\s*@/.test(target)) return [target];
  const local = await localAgents(server.fleet);
  return expandGroups(target, config.groups, (part) => isNameAmong(part, local));
}
