import type { Api } from '../api/api.ts';

/** This is bundled apart from the CLI, since code that runs from saved bytecode cannot import an ES module. */
export async function openDeck(api: Api): Promise<void> {
  const { runDeck } = await import('../../components/run.tsx');
  await runDeck(api);
}
