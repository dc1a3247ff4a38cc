import type { DialogAnswer, WholeDialog } from '../../agents/reading.ts';
import { ensureCourier } from '../../courier/detach.ts';
import {
  checkDraft,
  lookAt,
  lookAtBox,
  passKeys,
  scrollToBottom,
  type Typing,
} from '../../delivery/actions/at-pane.ts';
import { answerDialog, atDialog } from '../../delivery/actions/choose.ts';
import { emptyBox, submitFound } from '../../delivery/actions/draft.ts';
import { leftoverIn } from '../../delivery/evidence/location.ts';
import type { Receipt } from '../../delivery/receipt.ts';
import { recordFound } from '../../delivery/record.ts';
import { paneOf } from '../../fleet/agent-process.ts';
import { operatorName } from '../../fleet/caller.ts';
import { offeredPlan } from '../../fleet/offered-plan.ts';
import type { Choice } from '../../ledger/dialogs.ts';
import { ifBusyFor } from '../../system/config/load.ts';
import { Refusal, Unconfirmed } from '../../system/errors.ts';
import { attachTo, prefixAt } from '../../system/tmux/client.ts';
import { type Context, localAgents } from '../context.ts';
import type { CallOptions } from '../protocol.ts';
import { receiptFor, receiptForCaller } from '../receipts.ts';
import { agentsWithKeys } from './agents.ts';
import { localMailer } from './mail.ts';

// What a person does to an agent's pane on this machine. Each is a row of `OPERATIONS`.

interface AtPane {
  key: string;
}

interface AtDraft extends AtPane {
  /** Nothing is done unless the box still holds this. */
  draft: string;
}

interface AtDialog extends AtPane {
  /** Nothing is done unless it is still this dialog. */
  dialogId: string | undefined;
}

async function nameOf({ fleet }: Context['server'], key: string): Promise<string> {
  const agent = (await localAgents(fleet)).find((each) => each.key === key);
  if (!agent) throw new Refusal('exited', 'That agent has exited.');
  return agent.name;
}

export async function readDialog({ server }: Context, { key, dialogId }: AtDialog): Promise<WholeDialog> {
  const name = await nameOf(server, key);
  const seen = atDialog(await lookAtBox(server.sender, key), name, dialogId);
  return { ...seen.dialog, plan: await offeredPlan(seen) };
}

/** A choice that was pressed, and not seen to close, comes as an update before the `Unconfirmed`. */
export async function choose(
  { ledger, server }: Context,
  { key, numbers, text, dialogId }: AtDialog & DialogAnswer,
  { onUpdate }: CallOptions<Choice>,
): Promise<Choice> {
  const startedAt = Date.now();
  const request = { key, agent: await nameOf(server, key), by: operatorName(), numbers, text, dialogId };
  return answerDialog(server.sender, ledger, request).catch(async (error) => {
    const choices = error instanceof Unconfirmed ? ledger.choices.since(startedAt) : [];
    const pressed = choices.findLast((choice) => choice.key === key);
    if (pressed) await onUpdate?.(pressed);
    throw error;
  });
}

export async function submitDraft(
  context: Context,
  { key, draft }: AtDraft,
): Promise<Pick<Receipt, 'status' | 'detail'>> {
  const { config, ledger, server } = context;
  const [agent] = agentsWithKeys(await localAgents(server.fleet), [key]);
  const observation = await lookAtBox(server.sender, key);
  checkDraft(observation, draft);
  const leftover = leftoverIn(ledger.messages, observation);
  if (leftover?.progress.paste?.awaited && leftover.progress.status !== 'delivered')
    return receiptForCaller(context, await localMailer(context).retry(leftover));
  const request = {
    text: draft,
    from: operatorName(),
    senderKey: null,
    ifBusy: ifBusyFor(config, agent.kind),
  };
  const message = await submitFound(server.sender, observation, () =>
    recordFound(ledger, server.sender, agent, request),
  );
  ensureCourier(context, server.socket);
  return receiptFor(context, message);
}

export function clearDraft({ server }: Context, { key, draft }: AtDraft): Promise<void> {
  return emptyBox(server.sender, key, draft);
}

export function unscroll({ server }: Context, { key }: AtPane): Promise<void> {
  return scrollToBottom(server.tmux, server.sender, key);
}

export async function type({ server }: Context, { key, typed }: AtPane & { typed: Typing[] }): Promise<void> {
  for (const typing of typed) await passKeys(server.sender, key, typing);
}

/** tmux's prefix key at an agent's pane, such as `C-b`. */
export async function prefixKey({ server }: Context, { key }: AtPane): Promise<string> {
  const { pane } = await lookAt(server.sender, key);
  return prefixAt(server.tmux, pane.id);
}

/** Resolves when the operator detaches. `wayBack` is what they must press for that, at their end. */
export function attach(
  { server }: Context,
  { key, wayBack }: AtPane & { wayBack: string | undefined },
): Promise<void> {
  return attachTo(server.tmux, paneOf(key), wayBack);
}
