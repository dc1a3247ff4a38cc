import { passKeys, type Typing } from '../send/actions/type-through.ts';
import type { Context } from './shared/context.ts';
import { refuseRemote } from './shared/hosts.ts';

/** Passes the operator's own keys, as raw bytes, or paste to an agent, in the order of the calls. */
export async function typeThrough({ server }: Context, key: string, typing: Typing): Promise<void> {
  refuseRemote(key);
  await passKeys(server.sender, key, typing);
}
