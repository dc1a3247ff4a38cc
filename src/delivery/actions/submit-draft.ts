import { Failure } from '../../errors.ts';
import type { Agent } from '../../fleet/agent.ts';
import { operatorName } from '../caller.ts';
import type { Core } from '../core.ts';
import { isVeiled } from '../evidence/veiled.ts';
import { leftoverIn } from '../leftover.ts';
import { retry } from '../mail.ts';
import { type Receipt, receiptOf } from '../receipt.ts';
import { deliver } from '../send/deliver.ts';
import { recordFound } from '../send/record.ts';
import { moveTo } from '../transitions.ts';
import { describe } from '../wording.ts';
import { checkDraft, lookAt } from './at-pane.ts';

/** Submits what an agent's box holds. It joins a send at the press, and so has the same guards and evidence. */
export async function submitDraft(core: Core, agent: Agent, draft: string): Promise<Receipt> {
  const { ledger, witness } = core;
  const sighting = await lookAt(core, agent.key);
  checkDraft(sighting, draft);
  const leftover = leftoverIn(ledger.messages, sighting);
  if (leftover?.watch && leftover.status !== 'delivered') return retry(core, leftover.id);

  const found = ledger.db.transaction(() => {
    const message = recordFound(core, agent, draft, operatorName());
    const watch = { ...witness.begin(message.id, sighting), veiled: isVeiled(sighting.reading) };
    const typed = { typedAt: Date.now(), watch, shown: draft };
    ledger.messages.update(message.id, typed);
    return { ...message, ...typed };
  });
  const sent = await deliver(core, found);
  if (sent.status !== 'inbox') return receiptOf(core, sent);
  // It is still a person's draft, and no mail.
  moveTo(ledger, sent, { status: 'cancelled', reason: 'cancelled', cause: describe(sent), watch: null });
  throw new Failure('not-submitted', `Not submitted: ${describe(sent)}.`);
}
