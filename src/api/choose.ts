import { answerDialog } from '../delivery/actions/choose.ts';
import { hostOf } from '../delivery/address.ts';
import { operatorName } from '../fleet/caller.ts';
import type { Choice } from '../ledger/choices.ts';
import { Refusal } from '../system/errors.ts';
import { localAgents } from './shared/agents.ts';
import { callerAmong } from './shared/caller.ts';
import type { Context } from './shared/context.ts';
import { loadHosts } from './shared/hosts.ts';
import { resolve } from './shared/targets.ts';

/**
 * Answers an agent's dialog, if that is still the one with `dialogId`. It resolves only once the dialog was seen to
 * close, and throws `Unconfirmed` if the key was pressed and it was not.
 */
export async function choose(
  context: Context,
  key: string,
  number: number,
  dialogId?: string,
): Promise<Choice> {
  const { config, ledger, server } = context;
  const agents = await localAgents(server.fleet);
  if (await callerAmong(context, agents))
    throw new Refusal(
      'caller-is-agent',
      'Only a person may answer a dialog. Tell the operator that it waits.',
    );
  if (hostOf(key))
    return (await loadHosts()).chooseOn(config, ledger, { key, by: operatorName(), number, dialogId });
  const agent = agents.find((each) => each.key === key);
  if (!agent) throw new Refusal('exited', 'That agent has exited.');
  return answerDialog(server.sender, ledger, {
    key,
    agent: agent.name,
    by: operatorName(),
    number,
    dialogId,
  });
}

/** The same, for a target that names one agent. */
export async function chooseFor(
  context: Context,
  target: string,
  number: number,
  dialogId?: string,
): Promise<Choice> {
  const [agent, ...others] = (await resolve(context, target)).agents;
  if (!agent || others.length > 0)
    throw new Refusal('ambiguous-target', `${target} names several agents. Answer one dialog at a time.`);
  // A link can be slow, and a dialog that opens meanwhile is not the one that was meant.
  return choose(context, agent.key, number, dialogId ?? agent.dialog?.id);
}
