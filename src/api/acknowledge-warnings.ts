import type { Warning } from '../ledger/warnings.ts';
import type { Context } from './shared/context.ts';

/** Acknowledges the warning of one kind, or with none all of them. Returns them. */
export function acknowledgeWarnings(
  { ledger, watches, profileWarnings }: Context,
  kind?: Warning['kind'],
): Warning[] {
  const acknowledged = ledger.warnings.clear(kind);
  for (const each of profileWarnings.values()) if (each.warning.kind === kind) each.isAcknowledged = true;
  for (const watch of watches) watch.refresh();
  return acknowledged;
}
