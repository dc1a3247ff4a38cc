import type { Api } from '../api/api.ts';
import { usableFolder } from '../system/files/working-folder.ts';

export async function openDeck(api: Api): Promise<void> {
  // Ink asks for the working folder as it loads, which throws if that was deleted.
  process.chdir(usableFolder());
  const { runDeck } = await import('../../components/run.tsx');
  await runDeck(api);
}
