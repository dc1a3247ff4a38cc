import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, realpath, writeFile } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { execa } from 'execa';
import { withApi } from '../api/api.ts';
import { inside, type Size } from '../deck/geometry.ts';
import { arrange, type Wants } from '../deck/layout.ts';
import { operatorName } from '../fleet/caller.ts';
import { Failure, isSystemError, messageOf, Refusal } from '../system/errors.ts';
import { ENDING_SIGNALS } from '../system/processes/processes.ts';
import { Tmux } from '../system/tmux/tmux.ts';
import { DEMO_AGENTS, DEMO_PLAN, type DemoAgent } from './agents.ts';
import { type Cleanup, startCleanup } from './cleanup.ts';
import { DRAWN_FILE, linkStandIns, prepareStandIn } from './stand-in/setup.ts';

const START_TIMEOUT_MS = 20_000;
const NESTED_PREFIX = 'C-]';
const SMALLEST_PANE: Size = { width: 37, height: 16 };
/** What the deck's panels ask for as it opens on the demo's agents. */
const OPENING_WANTS: Wants = {
  focus: 'agents',
  agentCount: DEMO_AGENTS.length,
  agentsWidth: 70,
  agentRows: DEMO_AGENTS.length,
  pinnedRows: 0,
  receiptRows: 0,
  currentReceiptRows: 0,
  dialogRows: 0,
  composerRows: 1,
  confirmRows: 0,
  noticeRows: 0,
  alarmRows: 0,
};

interface Demo {
  folder: string;
  tmux: Tmux;
  cleanup: Cleanup;
  /** The bundle that is running. The stand-in's lies beside it. */
  entry: string;
  ended: AbortSignal;
}

/** Opens the deck on a private fleet of stand-ins, and resolves to the exit code once all of it is gone. */
export async function runDemo(): Promise<number> {
  await new Tmux().run(['-V']);
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new Refusal(
      'no-terminal',
      'The demo needs a terminal. Run `readback demo` with no pipe or redirect.',
    );
  }
  const ending = new AbortController();
  for (const signal of ENDING_SIGNALS) process.on(signal, () => ending.abort(signal));

  const entry = await realpath(process.argv[1] ?? '');
  const folder = await makeFolder();
  const tmux = new Tmux({ socketPath: join(folder, 'tmux') });
  const demo = { folder, tmux, entry, cleanup: startCleanup(folder), ended: ending.signal };
  try {
    await keepToItself(folder);
    await startFleet(demo);
    await beginNight(demo);
    return await runDeck(demo);
  } catch (error) {
    if (!ending.signal.aborted) throw error;
    return exitCodeOf(ending.signal.reason);
  } finally {
    await demo.cleanup.run();
  }
}

async function makeFolder(): Promise<string> {
  try {
    return await mkdtemp(join(tmpdir(), 'readback-demo-'));
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw new Failure('demo-failed', `The demo needs a temporary folder: ${messageOf(error)}. Check TMPDIR.`);
  }
}

/** For this process and the deck. The demo's failed turn must not reach the user's desktop or their `on_alarm`. */
async function keepToItself(folder: string): Promise<void> {
  const config = join(folder, 'config.toml');
  await writeFile(config, 'notify = []\nkeep_awake = false\ntrust_agents = true\n');
  Object.assign(process.env, {
    READBACK_HOME: join(folder, 'state'),
    READBACK_CONFIG: config,
    READBACK_COURIER: 'off',
  });
}

async function startFleet(demo: Demo): Promise<void> {
  const { folder, tmux, cleanup, entry } = demo;
  const startServer = ['-f', '/dev/null', 'start-server', ';', 'set-option', '-g', 'exit-empty', 'off'];
  cleanup.addProcess(Number(await tmux.run([...startServer, ';', 'display-message', '-p', '#{pid}'])));
  // A tmux around the demo would take the usual prefix for itself.
  if (process.env.TMUX) await tmux.run(['set-option', '-g', 'prefix', NESTED_PREFIX]);
  linkStandIns(folder, join(dirname(entry), 'stand-in.cjs'));
  const drawn: string[] = [];
  for (const agent of DEMO_AGENTS) drawn.push(await startStandIn(demo, agent));

  // The deck must not open on blank panes.
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!drawn.every((file) => existsSync(file))) {
    if (Date.now() > deadline) {
      throw new Failure(
        'demo-failed',
        'The stand-in agents did not start. Try again when the machine is less busy.',
      );
    }
    await pause(20, undefined, { signal: demo.ended });
  }
}

/** Resolves to the path of the file that it makes once it has drawn. */
async function startStandIn({ folder: root, tmux }: Demo, agent: DemoAgent): Promise<string> {
  const { name, kind, options } = agent;
  const { folder, argv } = prepareStandIn(root, { id: name, kind, options });
  const checkout = await makeCheckout(folder, agent);
  const { width, height } = paneSize();
  const size = ['-x', `${width}`, '-y', `${height}`];
  // tmux 3.2 ignores the size of a detached session, so it is set again.
  const resize = ['resize-window', '-t', `=${name}:`, ...size];
  await tmux.run(['new-session', '-d', '-s', name, ...size, '-c', checkout, ...argv, ';', ...resize]);
  return join(folder, DRAWN_FILE);
}

/** As much of a git checkout as readback reads. Each agent has its own, for its own branch. */
async function makeCheckout(folder: string, { repository, branch }: DemoAgent): Promise<string> {
  const checkout = join(folder, repository);
  await mkdir(join(checkout, '.git'), { recursive: true });
  await writeFile(join(checkout, '.git', 'HEAD'), `ref: refs/heads/${branch}\n`);
  return checkout;
}

/** As wide as the deck's view of a pane, so that nothing of a stand-in is cropped. */
function paneSize(): Size {
  const { columns: width, rows: height } = process.stdout;
  const view = inside(arrange({ width, height }, OPENING_WANTS)?.screen ?? { width, height });
  return {
    width: Math.max(view.width, SMALLEST_PANE.width),
    height: Math.max(view.height, SMALLEST_PANE.height),
  };
}

/** A real plan and a real send, so that the deck has a night and a failed turn to show. The deck is their courier. */
async function beginNight({ folder, tmux }: Demo): Promise<void> {
  const file = join(folder, 'night.toml');
  await writeFile(file, DEMO_PLAN);
  await withApi({ socketPath: tmux.socket, withoutCourier: true }, async (api) => {
    await api.runPlan(file);
    await api.send('review', 'Review the refund flow', { from: operatorName() });
  });
}

async function runDeck({ tmux, cleanup, entry, ended }: Demo): Promise<number> {
  ended.throwIfAborted();
  const deck = execa(process.execPath, [entry, '-S', tmux.socket], {
    // A tmux around the demo is another server, whose pane ids mean nothing on this one.
    env: { TMUX: undefined, TMUX_PANE: undefined },
    stdio: 'inherit',
    cancelSignal: ended,
    reject: false,
  });
  if (deck.pid) cleanup.addProcess(deck.pid);
  const { exitCode, signal } = await deck;
  ended.throwIfAborted();
  return signal ? exitCodeOf(signal) : (exitCode ?? 1);
}

function exitCodeOf(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}
