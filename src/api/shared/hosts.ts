import type { Config } from '../../config/schema.ts';
import { Refusal } from '../../errors.ts';
import type { Agent } from '../../fleet/agent.ts';
import { ownName } from '../../message/address.ts';
import type { Feature } from '../../message/host-features.ts';
import { localAgents } from './agents.ts';
import type { Context } from './context.ts';

export function loadHosts(): Promise<typeof import('../../hosts/index.ts')> {
  return import('../../hosts/index.ts');
}

export function mayNameHost({ hosts }: Config, target: string): boolean {
  return hosts !== undefined && target.includes(':');
}

/** The one host that a target names. Undefined for a local target. */
export async function hostOfTarget({ config, server }: Context, target: string): Promise<string | undefined> {
  if (!mayNameHost(config, target)) return undefined;
  const [host, ...others] = (await loadHosts()).hostsNamed(config, target, await localAgents(server.fleet));
  if (others.length === 0) return host;
  throw new Refusal(
    'ambiguous-target',
    `This takes one agent. Name its host, as in ${host}:${ownName(target)}.`,
  );
}

/** Refuses a send that needs more than the readback on a recipient's host can do. */
export async function checkHosts({ config }: Context, recipients: Agent[], needed: Feature[]): Promise<void> {
  const hosts = new Set(recipients.flatMap(({ host, unreachable }) => (host && !unreachable ? host : [])));
  if (hosts.size === 0 || needed.length === 0) return;
  const { checkFeatures } = await loadHosts();
  await Promise.all([...hosts].map((host) => checkFeatures(config, host, needed)));
}
