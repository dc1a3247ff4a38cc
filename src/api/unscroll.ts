import { scrollToBottom } from '../delivery/actions/unscroll.ts';
import { hostOf } from '../delivery/address.ts';
import type { Context } from './shared/context.ts';
import { loadHosts } from './shared/hosts.ts';

/** Returns a scrolled pane to the bottom. Resolves once it is seen there. */
export async function unscroll({ config, server }: Context, key: string): Promise<void> {
  if (hostOf(key)) await (await loadHosts()).actOn(config, key, { do: 'unscroll' });
  else await scrollToBottom(server.tmux, server.sender, key);
}
