import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { KEY_BYTES } from '../../src/system/keys.ts';
import { until } from '../rig/until.ts';
import { MARKER_FILE } from './model.ts';
import type { Session } from './open-session.ts';

/** A key that does nothing leaves no sign to wait for, so a dialog must stand this long to count as unanswered. */
const STANDS_MS = 500;

let turns = 0;

/** Starts a turn and holds it just short of a tool call, so that the caller picks when the dialog opens. */
export async function holdDialog(session: Session) {
  const { agent, pane, model, prompt, reading, becomes, eraseLine, refuse } = session;
  const marker = join(pane.cwd, MARKER_FILE);
  await rm(marker, { force: true });
  await prompt(`ASKLATER, turn ${++turns}.`);
  await until('the reply to be held', model.isHolding);
  await becomes('busy');
  const results = model.toolResults();

  const isOpen = async () => agent.signs.dialog.test(await pane.screen());
  const isAnswered = () => existsSync(marker) || model.toolResults() > results;

  return {
    open: model.release,
    isOpen,

    async wasAnswered(standsMs = STANDS_MS) {
      await until('the dialog, or an answer to it', async () => isAnswered() || (await isOpen()));
      await sleep(standsMs);
      await until('the dialog, or an answer to it', async () => isAnswered() || (await isOpen()));
      return isAnswered();
    },

    /** Refuses as a person would, and empties the box of whatever comes back to it. */
    async refuse() {
      let hasRefused = false;
      await until(
        async () => `${agent.kind} to come to rest. It shows:\n${await pane.screen()}`,
        async () => {
          const { state, draft } = await reading();
          if (draft) await eraseLine();
          else if (!hasRefused && (await isOpen())) {
            // Only once: a second would reach the box, where it opens a menu or quits.
            await refuse();
            hasRefused = true;
          }
          // Gemini may go straight on to a queued message, and send the cancelled prompt along with it.
          return state === 'idle' || (hasRefused && model.isHolding());
        },
      );
      // A late answer is still an answer: nothing here approves.
      return { commandRan: existsSync(marker) };
    },
  };
}

/** The two ways in which a press can meet a dialog. */
export const ORDERS = ['dialog first', 'text first'] as const;

/** Presses the agent's queue key on an open dialog, with text pasted just after it opened or just before. */
export async function queueKeyAnswers(session: Session, order: (typeof ORDERS)[number]) {
  const { agent, pane, input } = session;
  const text = `Queued behind a dialog, ${order}`;
  const dialog = await holdDialog(session);
  if (order === 'text first') {
    await pane.paste(text);
    await pane.shows(text);
  }
  dialog.open();
  await pane.shows(agent.signs.dialog);
  // Some agents ignore keys in a dialog's first moments, which would hide what the key can do.
  await sleep(2 * STANDS_MS);
  if (order === 'dialog first') {
    await pane.paste(text);
    await sleep(STANDS_MS);
  }
  await pane.type(KEY_BYTES[input.queueKey]);
  return dialog.wasAnswered(3 * STANDS_MS);
}
