import { once } from 'node:events';
import { openSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Fleet } from '../rig/fleet.ts';
import { benchFleet, onCleanUp } from './fleets.ts';
import { timed } from './timing.ts';

const TIMEOUT_MS = 30_000;
const [UP, DOWN] = ['\x1b[A', '\x1b[B'];

async function openFifo(path: string, use: 'readable' | 'writable') {
  await execa('mkfifo', [path]);
  const fifo = new Socket({ fd: openSync(path, 'r+'), readable: false, writable: false, [use]: true });
  onCleanUp(() => fifo.destroy());
  return fifo;
}

/**
 * The built deck, in a pane of a second tmux server so that the terminal's CPU is not counted. The pane's
 * input and output are piped here, so that timing a key starts no process.
 */
export async function openDeck(fleet: Fleet, size = { width: 160, height: 44 }) {
  const terminal = await benchFleet();
  const asUsual = ['env', '-u', 'TMUX', '-u', 'TMUX_PANE', '-u', 'READBACK_COURIER'];
  const onEnter = ['sh', '-c', 'read _; exec "$@"', 'sh'];
  const readback = [process.execPath, join(fleet.dist, 'readback.js')];
  const pane = await terminal.open('deck', [...asUsual, ...onEnter, ...readback], {
    ...size,
    env: fleet.env,
  });
  const pid = Number(await pane.fact('pane_pid'));

  const [keys, paint] = [join(terminal.dir, 'keys'), join(terminal.dir, 'paint')];
  const keyboard = await openFifo(keys, 'writable');
  const screen = (await openFifo(paint, 'readable')).setEncoding('utf8');
  await terminal.tmux('pipe-pane', '-IO', '-t', pane.pane, `cat '${keys}' & exec cat > '${paint}'`);
  let painted = '';
  screen.on('data', (chunk) => {
    painted += chunk;
  });

  /** The time from a key to the end of the update that shows `sign`. */
  function press(key: string, sign: string) {
    const update = new RegExp(`${sign}.*\\x1b\\[\\?2026l`, 's');
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    painted = '';
    return timed(async () => {
      keyboard.write(key);
      while (!update.test(painted)) await once(screen, 'data', { signal });
    }).catch(async () => {
      throw new Error(`The deck never showed ${sign}. It shows:\n${await pane.screen()}`);
    });
  }

  const start = await press('\n', '▸');
  let [position, step] = [1, 1];
  return {
    pid,
    /** From the start of its process to a list with an agent selected. */
    start,
    close: terminal.stop,
    press,

    /** Moves the selection one row, to and fro among the first `rows`, and times it. */
    move(rows: number) {
      if (position + step < 1 || position + step > rows) step = -step;
      position += step;
      return press(step > 0 ? DOWN : UP, `(?<!\\d)${position} of \\d`);
    },
  };
}
