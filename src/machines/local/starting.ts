import { ensureCourier } from '../../courier/detach.ts';
import type { MailSite } from '../../courier/revive.ts';
import { survey } from '../../courier/survey.ts';
import type { Agent } from '../../fleet/agent.ts';
import type { Site } from '../../fleet/started/launch.ts';
import * as lifecycle from '../../fleet/started/lifecycle.ts';
import { Refusal } from '../../system/errors.ts';
import { shellQuote } from '../../system/text.ts';
import { isUnderWay } from '../../turns/turn.ts';
import { refuseAgents } from '../caller.ts';
import type { Context, Server } from '../context.ts';

// Starting and stopping the agents of this machine. `start`, `restart` and `stop` are rows of `OPERATIONS`.

interface StartOrder extends Omit<lifecycle.StartRequest, 'name'> {
  /** The name. */
  target: string;
}

export function start(context: Context, { target, ...rest }: StartOrder): Promise<lifecycle.Launched> {
  return launching(context, (site) => lifecycle.startAgent(site, { ...rest, name: target }));
}

export function restart(context: Context, { target }: { target: string }): Promise<lifecycle.Launched> {
  return launching(context, (site) => lifecycle.restartAgent(site, target));
}

export async function stop(
  context: Context,
  { target, force }: { target: string; force: boolean },
): Promise<Agent> {
  const { ledger, server } = context;
  await refuseUntrusted(context);
  // Its last turn may have ended while nobody was looking.
  await survey(server.fleet, server.sender);
  return lifecycle.stopAgent(siteOf(context), target, ({ key, name, state, lastTurn }) => {
    const isAtWork =
      state === 'busy' || isUnderWay(lastTurn ?? null) || ledger.messages.underWay(key).length > 0;
    if (isAtWork && !force)
      throw new Refusal(
        'busy',
        `${name} is at work. Wait for it, or run: readback stop ${shellQuote(name)} --force`,
      );
  });
}

/** A started command runs outside the caller's sandbox. */
export async function refuseUntrusted(context: Context): Promise<void> {
  if (context.config.trust_agents) return;
  await refuseAgents(
    context,
    'An agent may not start or stop agents, unless the config says trust_agents = true.',
  );
}

export function siteOf({ server, ledger, profiles }: Context, { tmux, fleet }: Server = server): MailSite {
  return { tmux, fleet, ledger, profiles };
}

/** The courier types the mail that has waited, and keeps the agent's session current. */
async function launching<Result>(context: Context, work: (site: Site) => Promise<Result>): Promise<Result> {
  await refuseUntrusted(context);
  return work(siteOf(context)).finally(() => ensureCourier(context, context.server.socket));
}
