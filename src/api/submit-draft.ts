import { ensureCourier } from '../courier/detach.ts';
import { checkDraft, lookAtBox } from '../delivery/actions/at-pane.ts';
import { submitFound } from '../delivery/actions/submit-draft.ts';
import { hostOf } from '../delivery/address.ts';
import { leftoverIn } from '../delivery/leftover.ts';
import type { Receipt } from '../delivery/receipt.ts';
import { recordFound } from '../delivery/record.ts';
import { operatorName } from '../fleet/caller.ts';
import { ifBusyFor } from '../system/config/settings.ts';
import { retry } from './retry.ts';
import type { Context } from './shared/context.ts';
import { loadHosts } from './shared/hosts.ts';
import { receiptFor } from './shared/receipts.ts';
import { agentsByKey } from './shared/targets.ts';

/** Submits the text in an agent's box, if that is still `draft`, and watches it arrive like any send. */
export async function submitDraft(
  context: Context,
  key: string,
  draft: string,
): Promise<Pick<Receipt, 'status' | 'detail'>> {
  const { config, ledger, server } = context;
  if (hostOf(key)) return (await loadHosts()).submitOn(config, key, draft);
  const [agent] = await agentsByKey(context, [key]);
  const observation = await lookAtBox(server.sender, key);
  checkDraft(observation, draft);
  const leftover = leftoverIn(ledger.messages, observation);
  if (leftover?.progress.copy?.tracking && leftover.progress.status !== 'delivered')
    return retry(context, leftover.id);
  const request = {
    text: draft,
    from: operatorName(),
    senderKey: null,
    ifBusy: ifBusyFor(config, agent.kind),
  };
  const message = await submitFound(server.sender, observation, () =>
    recordFound(ledger, server.sender, agent, request),
  );
  ensureCourier(ledger, server.socket);
  return receiptFor(context, message);
}
