import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Size } from '../../src/deck/geometry.ts';
import { startCleanup } from '../../src/demo/cleanup.ts';
import { Tmux } from '../../src/system/tmux/tmux.ts';
import { ROOT } from '../esbuild.ts';
import type { Capture } from './svg.ts';

/** The demo's folder shows in the picture, and a TMPDIR may name its user. */
const TEMPORARY = '/tmp';
const TIMEOUT_MS = 30_000;
const POLL_MS = 50;

export interface DemoSession {
  /** Resolves to the screen, once it shows this. */
  shows(sign: RegExp): Promise<string>;
  capture(): Promise<Capture>;
  press(key: string): Promise<unknown>;
  setHeight(rows: number): Promise<unknown>;
}

function sessionOn(tmux: Tmux): DemoSession {
  return {
    press: (key) => tmux.run(['send-keys', key]),
    setHeight: (rows) => tmux.run(['resize-window', '-y', `${rows}`]),

    async shows(sign) {
      const deadline = Date.now() + TIMEOUT_MS;
      for (;;) {
        const screen = await tmux.run(['capture-pane', '-p']);
        if (sign.test(screen)) return screen;
        if (Date.now() > deadline) throw new Error(`The demo never showed ${sign}:\n${screen}`);
        await pause(POLL_MS);
      }
    },

    async capture() {
      const cursor = [
        'display-message',
        '-p',
        '#{cursor_flag} #{cursor_x} #{cursor_y} #{pane_width} #{pane_height}',
      ];
      const [facts = '', ...rows] = (await tmux.run([...cursor, ';', 'capture-pane', '-peN'])).split('\n');
      const [visible, x = 0, y = 0, width = 0, height = 0] = facts.split(' ').map(Number);
      return { width, height, ansi: rows.join('\n'), cursor: visible ? { x, y } : null };
    },
  };
}

/** Runs the built demo in a tmux of its own for as long as `work` takes. The demo ends with that tmux. */
export async function withDemoSession<Result>(
  size: Size,
  work: (demo: DemoSession) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(TEMPORARY, 'readback-picture-'));
  const cleanup = startCleanup(folder);
  const tmux = new Tmux({ socketPath: join(folder, 'tmux') });
  const env = [`PATH=${process.env.PATH}`, `HOME=${folder}`, `TMPDIR=${TEMPORARY}`, 'LANG=C.UTF-8'];
  const demo = [
    'env',
    '-i',
    ...env,
    'TERM=xterm-256color',
    process.execPath,
    join(ROOT, 'dist/readback.js'),
    'demo',
  ];
  try {
    const session = ['new-session', '-dPF', '#{pid}', '-x', `${size.width}`, '-y', `${size.height}`];
    const noStatus = ['-f', '/dev/null', 'start-server', ';', 'set-option', '-g', 'status', 'off'];
    cleanup.addProcess(Number(await tmux.run([...noStatus, ';', ...session, '-c', folder, ...demo])));
    return await work(sessionOn(tmux));
  } finally {
    await cleanup.run();
  }
}
