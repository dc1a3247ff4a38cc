import { hostOf } from '../delivery/address.ts';
import type { Config } from '../system/config/schema.ts';
import { keysThatDetach } from '../system/tmux/client.ts';
import { actArguments, actOn } from './actions.ts';
import { runOnTerminal } from './terminal.ts';

/** Attaches this terminal to a pane on a host, and resolves when the operator detaches. */
export async function visitOn(
  config: Config,
  key: string,
  withTerminal: (work: () => Promise<void>) => Promise<void>,
): Promise<void> {
  // Asked first, so that the deck can say why a host refuses, and keeps its screen meanwhile.
  const { prefix = 'C-b' } = await actOn(config, key, { do: 'visit' });
  const args = [...actArguments(key), `--attach=${await keysThatDetach(prefix)}`];
  await withTerminal(() => runOnTerminal(config, hostOf(key) ?? '', args));
}
