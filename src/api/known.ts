import { isOpen } from '../delivery/progress.ts';
import { localAgents } from './shared/agents.ts';
import type { Context } from './shared/context.ts';
import { loadHosts } from './shared/hosts.ts';
import { receiptFor } from './shared/receipts.ts';

const RECENT_SENDS = 20;

interface Known {
  value: string;
  about: string;
}

/** Agents and groups, for completion. It reads no screen and asks no host: their agents are as last listed. */
export async function knownTargets({ config, ledger, server }: Context): Promise<Known[]> {
  const here = await localAgents(server.fleet);
  const there = config.hosts ? (await loadHosts()).savedAgents(config, ledger.home) : [];
  return [
    ...[...here, ...there].map(({ name, kind }) => ({ value: name, about: kind })),
    ...Object.entries(config.groups ?? {}).map(([name, members]) => ({
      value: `@${name}`,
      about: members.join(', '),
    })),
  ];
}

/** The ids of the open messages and, unless `onlyOpen`, of the latest others. */
export function knownIds(context: Context, onlyOpen: boolean): Known[] {
  return context.ledger.messages
    .openAndRecent(RECENT_SENDS)
    .filter(({ progress }) => !onlyOpen || isOpen(progress.status))
    .map((message) => receiptFor(context, message))
    .map(({ id, to, status, preview }) => ({ value: id, about: `${to}, ${status}: ${preview}` }));
}
