import { openDesk } from '../../delivery/open-desk.ts';
import { type GlobalOptions, withCore } from '../context.ts';

export async function deckCommand(options: GlobalOptions): Promise<void> {
  const { runDeck } = await import('../../../components/run.tsx');
  await withCore(options, async (core) => {
    const desk = openDesk(core);
    try {
      await runDeck(desk);
    } finally {
      await desk.close();
    }
  });
}
