import { withCrashGuard } from '../../courier/detach.ts';
import { clearCutPrompt, interruptTurn } from '../../delivery/actions/interrupt.ts';
import { recipientOf } from '../../delivery/address.ts';
import { deliver } from '../../delivery/deliver.ts';
import { applyEdit, type Edit, editable } from '../../delivery/edit.ts';
import type { Message } from '../../delivery/message.ts';
import { isOpen, outcomeOf } from '../../delivery/progress.ts';
import { describeOutcome } from '../../delivery/wording.ts';
import { notDelivered, recordFollowUp, type Wish } from '../../plans/follow-up.ts';
import type { History } from '../../plans/recovery.ts';
import { advanceWork, historyOf } from '../../plans/work.ts';
import { ignoreFailure, Refusal } from '../../system/errors.ts';
import { isUnderWay } from '../../turns/turn.ts';
import type { Context } from '../context.ts';

// What a person does about the work of a message to an agent on this machine.

/** Follows a message up now, and returns the follow-up. */
export async function resume(context: Context, { id, socket }: Message, wish: Wish): Promise<Message> {
  const { db, messages } = context.ledger;
  const { fleet, sender } = context.serverAt(socket);
  const { agents } = await fleet.listAgents();
  return withCrashGuard(context, socket, () => {
    const followUp = db.transaction(() => {
      const asked = resumable(id, historyOf(messages, id));
      // Where the turn on a report-back went wrong, it is that report which the agent must get again.
      const wrong = asked.reportBacks.find(
        ({ progress }) =>
          progress.status === 'delivered' &&
          progress.outcomeAt === asked.turn.outcomeAt &&
          progress.outcome !== 'answered',
      );
      const history = wrong ? resumable(wrong.id, historyOf(messages, wrong.id)) : asked;
      const agent = recipientOf(history.latest, agents);
      if (!agent) throw hasExited(context, history.message);
      const recorded = recordFollowUp(sender, history, agent, 'resume', wish);
      advanceWork(sender, history.message.id);
      return recorded;
    });
    return deliver(sender, followUp);
  });
}

export function edit({ ledger, profiles }: Context, id: string, changes: Edit): Message {
  return ledger.db.transaction(() =>
    applyEdit(ledger, profiles, editable(ledger.messages.get(id), changes).id, changes),
  );
}

/** Withdraws a message. Once it is delivered, or if it is a follow-up, that ends the recovery of its work. */
export function cancel({ ledger: { db, messages }, serverAt }: Context, asked: Message): Message {
  const { id, socket, options, progress } = asked;
  const first = options.continues ?? (progress.status === 'delivered' ? id : undefined);
  const at = Date.now();
  return db.transaction(() => {
    const followUps = first ? (messages.get(first).options.followUps ?? []) : [];
    for (const each of [id, ...followUps]) messages.apply(each, { type: 'cancelled', at });
    if (first && isUnderWay(outcomeOf(messages.get(first).progress))) {
      messages.apply(first, { type: 'recovery-called-off', at, by: 'cancel' });
      advanceWork(serverAt(socket).sender, first);
    }
    return messages.get(id);
  });
}

/** A row of `OPERATIONS`. */
export async function interrupt(
  { ledger: { messages }, server }: Context,
  { key }: { key: string },
): Promise<void> {
  const prompts = messages.underWay(key).map(({ typedText }) => messages.text(typedText));
  await interruptTurn(server.sender, key);
  for (const prompt of prompts) await clearCutPrompt(server.sender, key, prompt).catch(ignoreFailure);
}

function hasExited({ ledger }: Context, { socket, recipient }: Message): Refusal {
  const how = ledger.started.find(socket, recipient) ? 'with `readback restart`' : 'in its pane';
  return new Refusal('exited', `${recipient} has exited. Start it again ${how}, and then resume.`);
}

function resumable(id: string, history: History | undefined): History {
  const refusal = (why: string): Refusal => new Refusal('cannot-resume', `${id} ${why}`);
  if (!history) throw notDelivered(id);
  const { message, followUps, ending } = history;
  if (ending.outcome === 'answered') throw refusal('is answered. Send a new message for more.');
  const open = followUps.find(({ progress }) => isOpen(progress.status));
  if (open) throw refusal(`has a follow-up that is yet to arrive. \`readback receipt ${open.id}\` says why.`);
  if (isUnderWay(ending.outcome)) throw refusal(`is still under way: ${describeOutcome(message)}.`);
  return history;
}
