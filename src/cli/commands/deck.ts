import { withApi } from '../../api/api.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';
import { openDeck } from '../open-deck.ts';
import { prepareForDeck } from '../v8-flags.ts';

export async function deckCommand(options: GlobalOptions): Promise<void> {
  prepareForDeck();
  await withApi(apiOptions(options), openDeck);
}
