import type { Warning } from '../message/warning.ts';
import type { Context } from './shared/context.ts';
import { acknowledgeProfileWarning } from './shared/profile-warnings.ts';

/** Acknowledges the warning of one kind, or with none all of them. Returns them. */
export function acknowledgeWarnings({ ledger, watches }: Context, kind?: Warning['kind']): Warning[] {
  const acknowledged = ledger.warnings.clear(kind);
  if (kind) acknowledgeProfileWarning(kind);
  for (const watch of watches) watch.refresh();
  return acknowledged;
}
