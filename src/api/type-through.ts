import { passKeys, type Typing } from '../delivery/actions/type-through.ts';
import { hostOf } from '../delivery/address.ts';
import type { Context } from './shared/context.ts';
import { loadHosts } from './shared/hosts.ts';

let hosts: ReturnType<typeof loadHosts> | undefined;

/** Passes the operator's own keys, as raw bytes, or paste to an agent, in the order of the calls. */
export async function typeThrough({ config, server }: Context, key: string, typing: Typing): Promise<void> {
  if (!hostOf(key)) return passKeys(server.sender, key, typing);
  // One promise for all calls, since separate imports need not resolve in order.
  hosts ??= loadHosts();
  await (await hosts).typeOn(config, key, typing);
}
