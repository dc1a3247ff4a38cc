import type { Alarm } from '../ledger/alarms.ts';
import type { Context } from './shared/context.ts';

/** Acknowledges the alarms of one message, or with no id all of them. Returns them. */
export function acknowledge({ ledger, watches }: Context, id?: string): Alarm[] {
  const acknowledged = ledger.alarms.acknowledge(id === undefined ? id : ledger.messages.get(id).id);
  for (const watch of watches) watch.refresh();
  return acknowledged;
}
