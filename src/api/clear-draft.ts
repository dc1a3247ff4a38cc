import { emptyBox } from '../delivery/actions/clear-draft.ts';
import { hostOf } from '../delivery/address.ts';
import type { Context } from './shared/context.ts';
import { loadHosts } from './shared/hosts.ts';

/** Empties an agent's box, if it still holds `draft`. Resolves once it is seen empty. */
export async function clearDraft({ config, server }: Context, key: string, draft: string): Promise<void> {
  if (hostOf(key)) await (await loadHosts()).actOn(config, key, { do: 'clear', draft });
  else await emptyBox(server.sender, key, draft);
}
