import { withApi } from '../../api/api.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';
import { openDeck } from '../open-deck.ts';

export async function deckCommand(options: GlobalOptions): Promise<void> {
  await withApi(apiOptions(options), openDeck);
}
