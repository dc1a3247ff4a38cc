import { withApi } from '../../api/api.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';

export async function deckCommand(options: GlobalOptions): Promise<void> {
  const { runDeck } = await import('../../../components/run.tsx');
  await withApi(apiOptions(options), runDeck);
}
