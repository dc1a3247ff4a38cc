import { setFlagsFromString } from 'node:v8';
import type { Api } from '../api/api.ts';
import { usableFolder } from '../system/files/folders.ts';

export async function openDeck(api: Api): Promise<void> {
  // Each of Ink's frames leaves garbage. Left alone, V8 lets a deck of 200 agents grow to 226 MB, and with this to 145.
  setFlagsFromString('--heap-growing-percent=30');
  // Ink asks for the working folder as it loads, which throws if that was deleted.
  process.chdir(usableFolder());
  const { runDeck } = await import('../../components/run.tsx');
  await runDeck(api);
}
