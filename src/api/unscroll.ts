import { scrollToBottom } from '../send/actions/unscroll.ts';
import type { Context } from './shared/context.ts';
import { refuseRemote } from './shared/hosts.ts';

/** Returns a scrolled pane to the bottom. Resolves once it is seen there. */
export async function unscroll({ server }: Context, key: string): Promise<void> {
  refuseRemote(key);
  await scrollToBottom(server.tmux, server.sender, key);
}
