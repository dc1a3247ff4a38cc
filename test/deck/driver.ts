import { join } from 'node:path';
import type { Fleet } from '../rig/fleet.ts';
import { descendantsOf } from '../rig/processes.ts';
import { greenText } from './colours.ts';

interface DeckOptions {
  width?: number;
  height?: number;
  env?: Record<string, string>;
}

/** The built deck, started from a shell in a pane of the fleet's own tmux, as an operator would. */
export async function openDeck(fleet: Fleet, { width = 120, height = 36, env }: DeckOptions = {}) {
  const pane = await fleet.open('deck', ['env', 'PS1=$ ', 'sh', '-i'], { width, height, env });
  await pane.shows(/^\$\s*$/m);
  await pane.type(`'${process.execPath}' '${join(fleet.dist, 'readback.js')}'\r`);
  await pane.shows(/(courier o|╭ Agents).*\? help/s);

  const ansi = () => fleet.tmux('capture-pane', '-p', '-e', '-t', pane.pane);

  return {
    ...pane,
    ansi,

    async pid() {
      return descendantsOf(Number(await pane.fact('pane_pid')))[0];
    },

    /** What is green from the receipts down. Above them, a pane's screen has colours of its own. */
    async green() {
      const rows = (await ansi()).split('\n');
      return greenText(rows.slice(rows.findIndex((row) => row.includes('Receipts'))).join('\n'));
    },

    /** Writes to the marked or selected agents, and goes back to the list. */
    async send(text: string) {
      await pane.press('Enter');
      await pane.shows('enter send');
      await pane.paste(text);
      await pane.press('Enter');
      await pane.shows('enter compose');
    },

    /** Whether the terminal is as a shell expects it. */
    async restored() {
      return (
        (await pane.fact('alternate_on}#{cursor_flag}#{wrap_flag}#{mouse_any_flag}#{mouse_sgr_flag')) ===
        '01100'
      );
    },
  };
}
