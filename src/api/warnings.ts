import type { Warning } from '../message/warning.ts';
import type { Context } from './shared/context.ts';
import { profileWarnings } from './shared/profile-warnings.ts';

/** The warnings that stand, oldest first. */
export function warnings({ ledger }: Context): Warning[] {
  return [...ledger.warnings.all(), ...profileWarnings()];
}
