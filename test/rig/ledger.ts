import { onTestFinished } from 'vitest';
import { Ledger } from '../../src/ledger/ledger.ts';
import { evidenceOf } from '../../src/message/progress.ts';
import type { Fleet } from './fleet.ts';

/** Messages as they are recorded. `readback receipt` looks at the panes, and so could settle one itself. */
export function recordsOf(fleet: Fleet) {
  const ledger = new Ledger(fleet.env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());
  return (id: string) => {
    const { progress, ...message } = ledger.messages.get(id);
    return {
      ...message,
      ...progress,
      evidence: evidenceOf(progress),
      typedAt: progress.copy?.typedAt ?? null,
    };
  };
}
