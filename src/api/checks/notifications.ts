import { formatAge } from '../../system/time.ts';
import type { Context } from '../shared/context.ts';
import { type Check, warning } from './check.ts';

/** One check for each channel whose last notification failed. */
export function checkNotifications({ ledger }: Context): Check[] {
  return ledger.warnings
    .all()
    .filter(({ kind }) => kind !== 'ledger-replaced')
    .map(({ detail, at }) => ({
      check: 'notification',
      ...warning(`${detail} That was ${formatAge(Date.now() - at)} ago; \`readback ack\` clears this.`),
    }));
}
