import type { DialogAnswer, WholeDialog } from '../agents/reading.ts';
import type { Typing } from '../delivery/actions/at-pane.ts';
import type { Receipt } from '../delivery/receipt.ts';
import type { MailLedger } from '../delivery/store.ts';
import type { Agent } from '../fleet/agent.ts';
import { paneOf } from '../fleet/agent-process.ts';
import { operatorName } from '../fleet/caller.ts';
import type { Trackable } from '../fleet/tracking.ts';
import type { Choice } from '../ledger/dialogs.ts';
import { refuseAgents } from '../machines/caller.ts';
import type { Context } from '../machines/context.ts';
import type { NamedAgent } from '../machines/local/agents.ts';
import type { Explained } from '../machines/local/explain.ts';
import type { TrackedAgent } from '../machines/local/tracking.ts';
import { machineAt, machineOf } from '../machines/machine.ts';
import { hostNames } from '../machines/remote/call.ts';
import { locate, machineNamed, resolveAgents } from '../machines/targets.ts';
import { ignoreFailure, isFailure, orElse, Refusal, Unconfirmed } from '../system/errors.ts';
import { copyToTmux, isInside, keysThatDetach, switchTo } from '../system/tmux/client.ts';
import type { ApiContext } from './context.ts';

/** Where going to a pane has left the operator. A popup stays on top of the pane until the deck ends. */
type Visit = { at: 'deck' | 'popup' } | { at: 'pane'; wayBack: string };

/**
 * Answers an agent's dialog, if that is still the one with `dialogId`. It resolves only once the dialog was seen to
 * close, and throws `Unconfirmed` if the key was pressed and it was not.
 */
export async function choose(
  context: Context,
  key: string,
  answer: DialogAnswer,
  dialogId?: string,
): Promise<Choice> {
  await refuseAgents(context, 'Only a person may answer a dialog. Tell the operator that it waits.');
  const machine = machineOf(context, key);
  const keep = (made: Choice): Choice => (machine.host ? keepChoice(context.ledger, { ...made, key }) : made);
  const onUpdate = (pressed: Choice): void => void keep(pressed);
  const choice = keep(await machine.choose({ key, ...answer, dialogId }, { onUpdate }));
  if (choice.closed) return choice;
  throw new Unconfirmed('not-closed', 'The dialog was not seen to close. Look before you choose again.');
}

/** The same, for a target that names one agent. */
export async function chooseFor(
  context: Context,
  target: string,
  answer: DialogAnswer,
  dialogId?: string,
): Promise<Choice> {
  const agent = await agentAtDialog(context, target);
  // A link can be slow, and a dialog that opens meanwhile is not the one that was meant.
  return choose(context, agent.key, answer, dialogId ?? agent.dialog?.id);
}

/** An agent's dialog, if that is still the one with `dialogId`, and the whole of the plan that it offers. */
export function readDialog(context: Context, key: string, dialogId?: string): Promise<WholeDialog> {
  return machineOf(context, key).readDialog({ key, dialogId });
}

export async function readDialogOf(
  context: Context,
  target: string,
  dialogId?: string,
): Promise<WholeDialog> {
  return readDialog(context, (await agentAtDialog(context, target)).key, dialogId);
}

async function agentAtDialog(context: Context, target: string): Promise<Agent> {
  const [agent, ...others] = (await resolveAgents(context, target)).agents;
  if (agent && others.length === 0) return agent;
  throw new Refusal('ambiguous-target', `${target} names several agents. Answer one dialog at a time.`);
}

/** Submits the text in an agent's box, if that is still `draft`, and watches it arrive like any send. */
export function submitDraft(
  context: Context,
  key: string,
  draft: string,
): Promise<Pick<Receipt, 'status' | 'detail'>> {
  return machineOf(context, key).submitDraft({ key, draft });
}

/** Empties an agent's box, if it still holds `draft`. Resolves once it is seen empty. */
export function clearDraft(context: Context, key: string, draft: string): Promise<void> {
  return machineOf(context, key).clearDraft({ key, draft });
}

/** Returns a scrolled pane to the bottom. Resolves once it is seen there. */
export function unscroll(context: Context, key: string): Promise<void> {
  return machineOf(context, key).unscroll({ key });
}

/** Passes the operator's own keys, as raw bytes, or paste to an agent, in the order of the calls. */
export function typeThrough(context: ApiContext, key: string, typing: Typing): Promise<void> {
  return context.keyQueue.add(key, typing, (typed) => machineOf(context, key).type({ key, typed }));
}

/** Shows the operator an agent's pane. Where that needs this terminal, it runs inside `withTerminal`. */
export async function visit(
  context: Context,
  key: string,
  withTerminal: (work: () => Promise<void>) => Promise<void>,
): Promise<Visit> {
  const { tmux } = context.server;
  const machine = machineOf(context, key);
  if (!machine.host && isInside(tmux)) {
    const wayBack = await switchTo(tmux, paneOf(key));
    return wayBack ? { at: 'pane', wayBack } : { at: 'popup' };
  }
  // A host is asked first, so that the deck can say why it refuses, and keeps its screen meanwhile.
  const wayBack = machine.host ? await keysThatDetach(await machine.prefixKey({ key })) : undefined;
  await withTerminal(() => machine.attach({ key, wayBack }));
  return { at: 'deck' };
}

/** Copies text through the tmux that this process runs in, if any, since by default that ignores OSC 52 from a pane. */
export function copy(_context: Context, text: string): Promise<void> {
  return copyToTmux(text);
}

/** Which rule gave an agent its state. The target may also name a pane with no agent. `as` reads it as that kind. */
export async function explain(context: Context, given: string, as?: string): Promise<Explained> {
  const { machine, target } = await locate(context, given);
  const { agent, explanation, frame } = await machine.explain({ target, as });
  return { explanation: { ...agent, ...explanation }, frame };
}

/** Says that an agent runs behind the program in a pane's foreground. `kind` is one that the pane's machine knows. */
export async function track(context: Context, target: string, kind: string): Promise<TrackedAgent> {
  return (await machineNamed(context, target)).track({ target, as: kind });
}

/** Ends a tracking, and drops its agent from the list. */
export async function untrack(context: Context, target: string): Promise<NamedAgent> {
  return (await machineNamed(context, target)).untrack({ target });
}

/** The panes here that `track` would take, and those that it has taken. */
export function trackable(context: Context): Promise<Trackable[]> {
  return machineAt(context, null).trackable({});
}

/** The same on the hosts. One that is down has none. */
export async function trackableOnHosts(context: Context): Promise<Trackable[]> {
  const lists = hostNames(context.config).map((host) =>
    machineAt(context, host).trackable({}).catch(ignoreFailure),
  );
  return (await Promise.all(lists)).flatMap((panes) => panes ?? []);
}

/** A choice on a host is kept here too, so that this machine's report has it. */
function keepChoice({ db, choices }: MailLedger, made: Choice): Choice {
  const choice = { ...made, at: Date.now(), by: operatorName() };
  // The key has been pressed, and a full disk here must not hide that.
  orElse(undefined, isFailure, () =>
    db.transaction(() => {
      const seq = choices.add(choice);
      if (choice.closed) choices.markClosed(seq);
    }),
  );
  return choice;
}
