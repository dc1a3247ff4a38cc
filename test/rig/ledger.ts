import { onTestFinished } from 'vitest';
import { evidenceOf } from '../../src/delivery/progress.ts';
import { MailLedger } from '../../src/delivery/store.ts';
import type { Fleet } from './fleet.ts';

/** Messages as they are recorded. `readback receipt` looks at the panes, and so could settle one itself. */
export function recordsOf(fleet: Fleet) {
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());
  return (id: string) => {
    const { progress, ...message } = ledger.messages.get(id);
    return {
      ...message,
      ...progress,
      evidence: evidenceOf(progress),
      typedAt: progress.paste?.typedAt ?? null,
    };
  };
}
