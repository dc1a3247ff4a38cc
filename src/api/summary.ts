import { type Summary, summarise } from '../fleet/summary.ts';
import { list } from './list.ts';
import type { Context } from './shared/context.ts';

/** The counts for a status bar. `unreachable` counts hosts, and is there only if the config has any. */
export async function summary(context: Context): Promise<Summary & { unreachable?: number }> {
  const { config, ledger, server } = context;
  const { agents } = await list(context, undefined, { withTasks: false });
  // A status bar asks all night, so an alarm is raised even where no courier runs.
  await server.alarms.raiseDue();
  const counts = summarise(
    agents.filter(({ kind }) => kind !== 'host'),
    ledger.messages.open().filter(({ progress }) => progress.status !== 'sending').length,
    ledger.alarms.unacknowledged().length,
  );
  const down = new Set(agents.flatMap(({ host, unreachable }) => (unreachable ? host : [])));
  return config.hosts ? { ...counts, unreachable: down.size } : counts;
}
