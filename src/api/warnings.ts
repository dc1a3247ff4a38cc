import type { Warning } from '../ledger/warnings.ts';
import type { Context } from './shared/context.ts';
import { profileWarnings } from './shared/profile-warnings.ts';

/** The warnings that stand, oldest first. */
export function warnings(context: Context): Warning[] {
  return [...context.ledger.warnings.all(), ...profileWarnings(context)];
}
