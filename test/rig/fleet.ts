import { mkdir, mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../scripts/esbuild.ts';
import { startCleanup } from '../../src/demo/cleanup.ts';
import type { Kind } from '../../src/demo/stand-in/behaviours.ts';
import { linkStandIns } from '../../src/demo/stand-in/setup.ts';
import { bundleTestStandIn } from './build.ts';
import { couriersOf, stopCouriers } from './couriers.ts';
import { paneHandle } from './pane.ts';
import { descendantsOf, killIfAlive, killWithHome } from './processes.ts';
import { type StandInOptions, standInCommand, startStandIn } from './stand-in.ts';

export type Fleet = Awaited<ReturnType<typeof openFleet>>;

interface RunOptions {
  input?: string | Uint8Array;
  env?: Record<string, string | undefined>;
  cwd?: string;
  /** The build to run, in place of the one under test. */
  dist?: string;
}

interface PaneOptions {
  width?: number;
  height?: number;
  cwd?: string;
  env?: Record<string, string>;
}

/** A fleet that ends with the running test. Outside a test, it is the caller's to `stop()`. */
export async function startFleet() {
  const onTestFinished = process.env.VITEST ? (await import('vitest')).onTestFinished : null;
  const fleet = await openFleet();
  onTestFinished?.(fleet.stop);
  return fleet;
}

/** The same panes, state folder and home, under another build of readback. */
export function withBuild(fleet: Fleet, dist: string): Fleet {
  return {
    ...fleet,
    dist,
    spawn: (args, options) => fleet.spawn(args, { dist, ...options }),
    readback: (args, options) => fleet.readback(args, { dist, ...options }),
  };
}

/** A private tmux server, state folder and home, which last until `stop()` or the death of this process. */
export async function openFleet() {
  const dist = process.env.READBACK_TEST_DIST ?? join(ROOT, 'dist');
  const dir = await realpath(await mkdtemp(join(tmpdir(), 'rb-')));
  const cleanup = startCleanup(dir);
  const socket = join(dir, `tmux-${process.getuid()}`, 'default');
  const env = {
    PATH: `${process.env.PATH}:${dirname(process.execPath)}`,
    HOME: join(dir, 'home'),
    SHELL: '/bin/sh',
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    TMPDIR: join(dir, 'tmp'),
    TMUX_TMPDIR: dir,
    // So that no test reaches the machine's own service manager.
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${join(dir, 'no-bus')}`,
    READBACK_HOME: join(dir, 'state'),
    READBACK_COURIER: 'off',
    READBACK_PROCESSES: process.env.READBACK_PROCESSES,
  };
  const children = new Set<ReturnType<typeof spawn>>();
  const homes = new Set<string>();
  let standIns = 0;

  async function tmux(...args: string[]) {
    const line = ['-u', '-f', '/dev/null', '-S', socket, ...args];
    return (await execa('tmux', line, { env, extendEnv: false, stdin: 'ignore' })).stdout;
  }

  /** Starts readback and returns the process, for a test that kills it or reads it as it runs. */
  function spawn(args: string[], options: RunOptions = {}) {
    const child = execa(process.execPath, [join(options.dist ?? dist, 'readback.js'), ...args], {
      cwd: options.cwd ?? dir,
      env: { ...env, ...options.env },
      extendEnv: false,
      input: options.input ?? '',
      reject: false,
      stripFinalNewline: false,
    });
    children.add(child);
    child.once('exit', () => children.delete(child));
    return child;
  }

  /** Runs readback to its end. With `--json`, `json` holds each line of its output, parsed. */
  async function readback(args: string[], options?: RunOptions) {
    const { exitCode, stdout, stderr } = await spawn(args, options);
    const lines = args.includes('--json') ? stdout.split('\n').filter(Boolean) : [];
    return { exitCode, stdout, stderr, json: lines.map((line) => JSON.parse(line)) };
  }

  /** Runs any program in a session of its own. */
  async function open(name: string, argv: string[], options: PaneOptions = {}) {
    const { width = 100, height = 30, cwd = dir } = options;
    const variables = Object.entries(options.env ?? {}).map(([key, value]) => `${key}=${value}`);
    const session = ['-s', name, '-x', String(width), '-y', String(height), '-c', cwd];
    const command = ['env', ...variables, ...argv];
    const opened = await tmux(
      'new-session',
      '-dPF',
      '#{pane_id} #{pane_width}x#{pane_height}',
      ...session,
      ...command,
    );
    const [id, size] = opened.split(' ');
    const pane = paneHandle(tmux, name, id);
    // tmux 3.2 ignores -x and -y.
    if (size !== `${width}x${height}`) await pane.resize(width, height);
    return pane;
  }

  function standIn(name: string, kind: Kind, options: StandInOptions = {}) {
    const id = `agent-${++standIns}`;
    return startStandIn({ root: dir, id, open: (argv, pane) => open(name, argv, pane) }, kind, options);
  }

  /** A stand-in for readback to start: run its `argv`. */
  function unstartedStandIn(kind: Kind, options: StandInOptions = {}) {
    return standInCommand({ root: dir, id: `agent-${++standIns}` }, kind, options);
  }

  /** Counts pastes and key presses into any pane from now on, as the server itself sees them. */
  async function countWrites() {
    for (const hook of ['after-paste-buffer', 'after-send-keys']) {
      await tmux('set-hook', '-g', hook, 'set-option -ga @writes x');
    }
    await tmux('set-option', '-g', '@writes', '');
    return async () => (await tmux('show-options', '-gv', '@writes')).length;
  }

  const couriers = () => couriersOf(env.READBACK_HOME);

  /** Has `stop()` end whatever runs with this private home: Codex's daemon and updater outlive their pane. */
  function adoptProcessesOf(home: string) {
    if (!home.startsWith(`${dir}/`)) throw new Error(`${home} is not a home inside this fleet's folder`);
    homes.add(home);
  }

  // Programs are killed first: one that is merely hung up on may write to its home after that is removed.
  async function stop() {
    for (const child of children) child.kill('SIGKILL');
    await Promise.all(children);
    const server = await tmux('display-message', '-p', '#{pid}').catch(() => null);
    if (server) {
      for (const pid of descendantsOf(Number(server))) killIfAlive(pid);
      await tmux('kill-server').catch(() => null);
    }
    for (const home of homes) await killWithHome(home);
    await stopCouriers(couriers);
    await cleanup.run();
  }

  try {
    await Promise.all([dirname(socket), env.HOME, env.TMPDIR].map((path) => mkdir(path, { mode: 0o700 })));
    linkStandIns(dir, process.env.READBACK_TEST_STAND_IN ?? (await bundleTestStandIn(dir)));
    const keepServer = ['set-option', '-g', 'exit-empty', 'off', ';', 'set-option', '-g', 'status', 'off'];
    cleanup.addProcess(
      Number(await tmux('start-server', ';', ...keepServer, ';', 'display', '-p', '#{pid}')),
    );
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    dir,
    dist,
    socket,
    env,
    tmux,
    spawn,
    readback,
    open,
    standIn,
    unstartedStandIn,
    countWrites,
    couriers,
    adoptProcessesOf,
    stop,
  };
}
