import { lookAt } from '../delivery/actions/at-pane.ts';
import { paneOf } from '../fleet/agent-process.ts';
import type { Action } from '../machines/index.ts';
import { Failure, keepFailure, Refusal, Unconfirmed } from '../system/errors.ts';
import { attachTo, prefixAt } from '../system/tmux/client.ts';
import { choose } from './choose.ts';
import { clearDraft } from './clear-draft.ts';
import { localAgents } from './shared/agents.ts';
import { callerAmong } from './shared/caller.ts';
import type { Context } from './shared/context.ts';
import { loadHosts } from './shared/hosts.ts';
import { submitDraft } from './submit-draft.ts';
import { typeThrough } from './type-through.ts';
import { unscroll } from './unscroll.ts';

/** A host's side of what an operator does to a pane from another machine. Returns the answer to send back. */
export async function act(context: Context, key: string, request: string): Promise<object> {
  const startedAt = Date.now();
  const result = await carryOut(context, key, request).catch(keepFailure);
  if (!(result instanceof Failure)) return { done: true, ...result };
  const { code, message: detail, exitCode } = result;
  const choices = result instanceof Unconfirmed ? context.ledger.choices.since(startedAt) : [];
  return {
    done: false,
    failure: { code, detail, exitCode },
    choice: choices.findLast((each) => each.key === key),
  };
}

/** A host's side of a visit. `wayBack` is what the operator must press, at their end, to detach. */
export async function attach(
  { server: { sender, tmux } }: Context,
  key: string,
  wayBack: string,
): Promise<void> {
  await lookAt(sender, key);
  await attachTo(tmux, paneOf(key), wayBack);
}

async function carryOut(context: Context, key: string, request: string): Promise<object> {
  const { fleet, sender, tmux } = context.server;
  const action: Action = (await loadHosts()).parseAction(request);
  if (await callerAmong(context, await localAgents(fleet)))
    throw new Refusal('caller-is-agent', "Only a person may act on an agent's pane.");
  await lookAt(sender, key);
  switch (action.do) {
    case 'choose':
      return { choice: await choose(context, key, action.number, action.dialogId) };
    case 'submit':
      return { receipt: await submitDraft(context, key, action.draft) };
    case 'visit':
      return { prefix: await prefixAt(tmux, paneOf(key)) };
    case 'clear':
      await clearDraft(context, key, action.draft);
      return {};
    case 'unscroll':
      await unscroll(context, key);
      return {};
    case 'type':
      for (const typing of action.typed) await typeThrough(context, key, typing);
      return {};
  }
}
