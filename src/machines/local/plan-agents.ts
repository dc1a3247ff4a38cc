import { realpathSync } from 'node:fs';
import type { State } from '../../agents/reading.ts';
import { describePause } from '../../delivery/wording.ts';
import type { Agent } from '../../fleet/agent.ts';
import { folderFor, refuseIfSessionHas, type StartRequest } from '../../fleet/started/lifecycle.ts';
import { atPlace, describePlace, type Plan } from '../../plans/files/plan.ts';
import { Failure, isFailure, isSystemError, orElse, Refusal } from '../../system/errors.ts';
import { oneLine, shellQuote } from '../../system/text.ts';
import type { Context } from '../context.ts';
import { restart, start } from './starting.ts';

// The agents of a plan: starting those that it declares, and warning of what would stop their night.

export interface PlannedAgent {
  name: string;
  /** `keep`: it is running. `restart`: it went while the plan was unfinished, and keeps its conversation. */
  action: 'start' | 'restart' | 'keep';
  /** The lines that start it. */
  commands: string[];
}

const OBSTACLES: Partial<Record<State, string>> = {
  draft: 'has text in its box',
  scrolled: 'is scrolled up',
  blocked: 'is blocked',
  unknown: 'shows a screen that readback does not recognise',
  exited: 'has exited',
};

/** Refuses an agent that cannot be started as the plan says. It changes nothing. */
export async function agentsToStart(
  context: Context,
  { path, agents }: Plan,
  isRerun: boolean,
): Promise<PlannedAgent[]> {
  const planned: PlannedAgent[] = [];
  for (const agent of agents)
    planned.push(await atPlace(path, ['agents', agent.name], () => actionFor(context, agent, isRerun)));
  return planned;
}

export async function startPlanned(
  context: Context,
  plan: Plan,
  { name, action }: PlannedAgent,
): Promise<void> {
  const agent = plan.agents.find((each) => each.name === name) as StartRequest;
  try {
    await (action === 'start'
      ? start(context, { ...agent, target: name })
      : restart(context, { target: name }));
  } catch (error) {
    if (!isFailure(error)) throw error;
    // Another plan, or the courier, may have been first.
    if (error.code === 'name-taken' && (await actionFor(context, agent, false)).action === 'keep') return;
    const where = `${plan.path}: ${describePlace(['agents', name])}`;
    throw new Failure(error.code, `${where} did not start, so no step was recorded. ${error.message}`);
  }
}

export async function warningsFor(
  { config, ledger, server }: Context,
  recipients: Agent[],
): Promise<string[]> {
  const { isServiceInstalled } = await import('../../courier/service.ts');
  const paused = ledger.pause.current();
  const ofAgents = recipients.map(({ name, state, question }) => {
    const why = `${OBSTACLES[state]}${state === 'blocked' && question ? ` (${oneLine(question)})` : ''}`;
    return (
      OBSTACLES[state] && `${name} ${why}, so its steps wait. To look: readback peek ${shellQuote(name)}`
    );
  });
  return [
    ...ofAgents,
    paused && describePause(paused),
    !config.webhook &&
      !config.on_alarm &&
      'No alarm can reach you away from this machine. Set [webhook] or on_alarm in the config.',
    !isServiceInstalled({ home: ledger.home, socket: server.socket }) &&
      'The plan would not go on by itself after a reboot. For that: readback service install',
  ].filter((warning) => typeof warning === 'string');
}

async function actionFor(context: Context, agent: StartRequest, isRerun: boolean): Promise<PlannedAgent> {
  const { name, command } = agent;
  const { folder, gitArgs } = await folderFor(agent);
  const { agents, panes } = await context.server.fleet.listAgents();
  const holder = agents.find((each) => each.name === name);
  const started = context.ledger.started.find(context.server.socket, name);
  if (holder && holder.state !== 'exited') {
    // A started agent may have moved into a worktree of its own.
    const cwd = holder.startedAt && started ? started.cwd : holder.cwd;
    if (orElse(cwd, isSystemError, () => realpathSync(cwd)) === folder)
      return { name, action: 'keep', commands: [] };
    throw new Refusal(
      'name-taken',
      `${name} already runs in ${oneLine(cwd)}, and not in ${oneLine(folder)}. End it, or choose another name.`,
    );
  }
  if (isRerun && started?.cwd === folder && started.command === command && started.ended !== 'failed')
    return { name, action: 'restart', commands: [`readback restart ${shellQuote(name)}`] };
  refuseIfSessionHas(name, panes);
  const git = gitArgs ? [['git', ...gitArgs].map(shellQuote).join(' ')] : [];
  return { name, action: 'start', commands: [...git, `cd ${shellQuote(folder)} && ${command}`] };
}
