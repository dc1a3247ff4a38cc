import type { Session } from './open-session.ts';
import { until } from './wait.ts';

/** After this, a new launch is the cheaper way. */
const LIMIT_MS = 20_000;

let turns = 0;

/** Does what a person would to get back to an idle agent with an empty box, at the end of its conversation. */
export async function restore({ agent, pane, model, reading, eraseLine, prompt, refuse }: Session) {
  const waitFor = (what: string, look: () => Promise<boolean>) =>
    until(async () => `${what}. It shows:\n${await pane.screen()}`, look, LIMIT_MS);

  /** Presses only once: a second key would reach the box, where it opens a menu or quits. */
  async function close(sign: RegExp | null | undefined, press: () => Promise<unknown>) {
    const isGone = async () => !sign?.test(await pane.screen());
    if (await isGone()) return false;
    await press();
    return waitFor(`${sign} to go`, isGone);
  }

  await pane.restoreSize();
  model.release();
  await close(agent.signs.dialog, refuse);
  const wasSearching = await close(agent.search?.sign, () => pane.press('Escape'));
  if (wasSearching && agent.search.backKey) await pane.press(agent.search.backKey);
  await waitFor('an empty box', async () => {
    const { state, draft } = await reading();
    if (draft) await eraseLine();
    else if (state === 'scrolled') await pane.press('PageDown');
    return state === 'idle';
  });

  // A refused tool call reaches the model with the next prompt, which must not be a test's.
  const text = `CASEPLAIN, to carry on after test ${++turns}.`;
  await prompt(text, LIMIT_MS);
  await waitFor('the end of the conversation', async () => {
    const [, after] = (await pane.screen()).split(text);
    // Qwen Code can be scrolled with no sign of it.
    if (after === undefined) await pane.press('PageDown');
    return after?.includes('Understood.') && (await reading()).state === 'idle';
  });
}
