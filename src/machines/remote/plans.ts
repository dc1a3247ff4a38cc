import { socketOf } from '../../delivery/address.ts';
import { previewOfText } from '../../delivery/record.ts';
import type { PlanRun } from '../../ledger/plans.ts';
import type { Context } from '../context.ts';
import { operationsOn } from './call.ts';
import { insertCopy, mirror } from './forward.ts';

/** Copies a host's run of a plan into this ledger, where its steps are then remote mail like any other. */
export async function mirrorPlan(
  { config, ledger }: Context,
  host: string,
  { id, path, name }: Pick<PlanRun, 'id' | 'path' | 'name'>,
  senderKey: string | null,
): Promise<void> {
  const { db, messages, plans } = ledger;
  const steps = await operationsOn(config, host).planMail({ id });
  const [socket, at] = [socketOf(host), Date.now()];
  db.transaction(() => {
    const replaced = plans.latest().find((run) => run.path === path && run.id !== id);
    if (replaced && !plans.isFinished(replaced))
      for (const mark of ['cancelledAt', 'endedAt'] as const) plans.mark(replaced, mark);
    plans.add({ id, socket, path, name, startedAt: at, cancelledAt: null, endedAt: null });
    for (const { report, recipient, batch, from, text, options } of steps) {
      const request = { ...options, text, from, senderKey, idempotencyKey: report.idempotencyKey ?? '' };
      const [known] = messages.withKey(request.idempotencyKey);
      const copy = known ?? insertCopy(ledger, { agent: recipient, socket, id: report.id }, request, batch);
      const body = messages.storeText(text);
      const changes = { body, typedText: body, preview: previewOfText(text) };
      const { followUps, onPath } = copy.options;
      messages.apply(copy.id, {
        type: 'amended',
        at,
        changes: { ...changes, options: { ...options, followUps, onPath } },
      });
      if (options.check !== copy.options.check) messages.apply(copy.id, { type: 'work-reopened', at });
      mirror(ledger, copy.id, report);
    }
  });
}
