import { emptyBox } from '../send/actions/clear-draft.ts';
import type { Context } from './shared/context.ts';
import { refuseRemote } from './shared/hosts.ts';

/** Empties an agent's box, if it still holds `draft`. Resolves once it is seen empty. */
export async function clearDraft({ server }: Context, key: string, draft: string): Promise<void> {
  refuseRemote(key);
  await emptyBox(server.sender, key, draft);
}
