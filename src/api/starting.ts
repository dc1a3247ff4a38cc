import type { Agent } from '../fleet/agent.ts';
import type { Launched } from '../fleet/started/lifecycle.ts';
import type { Context } from '../machines/context.ts';
import { refuseUntrusted, type StartOrder, type StartPreview } from '../machines/local/starting.ts';
import type { Machine } from '../machines/machine.ts';
import { machineNamed } from '../machines/targets.ts';
import { type Failure, keepFailure, Refusal } from '../system/errors.ts';
import { absolutePath } from '../system/files/folders.ts';
import { oneLine, shellQuote } from '../system/text.ts';
import { list } from './agents.ts';

export interface StartOptions {
  /** By default the working folder here, and the home folder on a host. */
  cwd?: string | undefined;
  /** A branch. The agent runs in its git worktree, which is made if there is none. */
  worktree?: string | undefined;
}

/** A program with its arguments, or a line for the login shell. */
type StartCommand = string | string[];

/** Starts an agent in a tmux session of its own, and watches until it is ready or waits at a dialog. */
export async function start(
  context: Context,
  name: string,
  command: StartCommand,
  options: StartOptions = {},
): Promise<Launched> {
  const machine = await trustedMachine(context, name);
  return machine.start(orderFor(context, machine, name, command, options));
}

/** What `start` would run and where, and who has the name now. It changes nothing. */
export async function previewStart(
  context: Context,
  name: string,
  command: StartCommand,
  options: StartOptions = {},
): Promise<StartPreview> {
  const machine = await machineNamed(context, name);
  return machine.previewStart(orderFor(context, machine, name, command, options));
}

/** Brings back a started agent that is gone, in its own session. */
export async function restart(context: Context, target: string): Promise<Launched> {
  return (await trustedMachine(context, target)).restart({ target });
}

/** The same for each that no person quit, one at a time. One that fails does not stop the rest. */
export async function restartAll(
  context: Context,
  onEach?: (result: Launched | Failure) => void,
): Promise<(Launched | Failure)[]> {
  await refuseUntrusted(context);
  const { agents } = await list(context, undefined, { withTasks: false });
  const results: (Launched | Failure)[] = [];
  for (const { name } of agents.filter(({ ended }) => ended && ended !== 'quit')) {
    const result = await restart(context, name).catch(keepFailure);
    onEach?.(result);
    results.push(result);
  }
  return results;
}

/** Ends a started agent. Unless forced, it refuses one that is at work. */
export async function stop(context: Context, target: string, { force = false } = {}): Promise<Agent> {
  return (await trustedMachine(context, target)).stop({ target, force });
}

/** Each machine checks its own caller, but a host cannot see who asks from here. */
async function trustedMachine(context: Context, target: string): Promise<Machine> {
  const machine = await machineNamed(context, target);
  if (machine.host) await refuseUntrusted(context);
  return machine;
}

function orderFor(
  { config }: Context,
  { host }: Machine,
  target: string,
  command: StartCommand,
  { cwd = '.', worktree }: StartOptions,
): StartOrder {
  // `biuld1:api` must not start here.
  if (config.hosts && !host && target.includes(':'))
    throw new Refusal(
      'no-such-host',
      `"${oneLine(target)}" names no host. The hosts are: ${Object.keys(config.hosts).join(', ')}.`,
    );
  const line = typeof command === 'string' ? command : command.map(shellQuote).join(' ');
  return {
    target,
    command: line,
    cwd: host || /^~(\/|$)/.test(cwd) ? cwd : absolutePath(cwd, 'The folder'),
    worktree,
  };
}
