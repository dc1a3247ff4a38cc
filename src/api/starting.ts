import type { Agent } from '../fleet/agent.ts';
import type { Launched } from '../fleet/started/lifecycle.ts';
import type { Context } from '../machines/context.ts';
import { refuseUntrusted } from '../machines/local/starting.ts';
import type { Machine } from '../machines/machine.ts';
import { machineNamed } from '../machines/targets.ts';
import { type Failure, keepFailure, Refusal } from '../system/errors.ts';
import { absolutePath } from '../system/files/folders.ts';
import { oneLine, shellQuote } from '../system/text.ts';
import { list } from './agents.ts';

export interface FolderOptions {
  /** By default the working folder here, and the home folder on a host. */
  cwd?: string | undefined;
  /** A branch. The agent runs in its git worktree, which is made if there is none. */
  worktree?: string | undefined;
}

/**
 * Starts an agent in a tmux session of its own, and watches until it is ready or waits for a person. `command` is a
 * program with its arguments, or a line for the login shell.
 */
export async function start(
  context: Context,
  name: string,
  command: string | string[],
  { cwd = '.', worktree }: FolderOptions = {},
): Promise<Launched> {
  const machine = await trustedMachine(context, name);
  const { config } = context;
  // `biuld1:api` must not start here.
  if (config.hosts && !machine.host && name.includes(':'))
    throw new Refusal(
      'no-such-host',
      `"${oneLine(name)}" names no host. The hosts are: ${Object.keys(config.hosts).join(', ')}.`,
    );
  return machine.start({
    target: name,
    command: typeof command === 'string' ? command : command.map(shellQuote).join(' '),
    cwd: machine.host || /^~(\/|$)/.test(cwd) ? cwd : absolutePath(cwd, 'The folder'),
    worktree,
  });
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
