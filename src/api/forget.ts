import type { Agent } from '../fleet/agent.ts';
import type { Context } from './shared/context.ts';
import { withoutGroupOfOne } from './shared/groups.ts';
import { hostOfTarget, loadHosts } from './shared/hosts.ts';

/** Drops an exited agent from the list. */
export async function forget(
  context: Context,
  given: string,
): Promise<Pick<Agent, 'name' | 'pane' | 'kind'>> {
  const target = await withoutGroupOfOne(context, given);
  const host = await hostOfTarget(context, target);
  return host
    ? (await loadHosts()).forgetOn(context.config, host, target)
    : context.server.fleet.forget(target);
}
