import { hostOf } from '../delivery/address.ts';
import { paneOf } from '../fleet/agent-process.ts';
import { attachTo, isInside, switchTo } from '../system/tmux/client.ts';
import type { Context } from './shared/context.ts';
import { loadHosts } from './shared/hosts.ts';

/** Where going to a pane has left the operator. A popup stays on top of the pane until the deck ends. */
type Visit = { at: 'deck' | 'popup' } | { at: 'pane'; wayBack: string };

/** Shows the operator an agent's pane. Where that needs this terminal, it runs inside `withTerminal`. */
export async function visit(
  { config, server: { tmux } }: Context,
  key: string,
  withTerminal: (work: () => Promise<void>) => Promise<void>,
): Promise<Visit> {
  if (hostOf(key)) {
    await (await loadHosts()).visitOn(config, key, withTerminal);
    return { at: 'deck' };
  }
  const pane = paneOf(key);
  if (isInside(tmux)) {
    const wayBack = await switchTo(tmux, pane);
    return wayBack ? { at: 'pane', wayBack } : { at: 'popup' };
  }
  await withTerminal(() => attachTo(tmux, pane));
  return { at: 'deck' };
}
