import { hostOf } from '../delivery/address.ts';
import type { Context } from './shared/context.ts';

/** The operator has looked at this agent, so it is no longer `unread`. A host keeps its own marks. */
export function markRead({ server }: Context, key: string): void {
  if (!hostOf(key)) server.fleet.markRead(key, Date.now());
}
