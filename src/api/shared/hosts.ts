import { ownName } from '../../delivery/address.ts';
import type { Agent } from '../../fleet/agent.ts';
import type { Feature } from '../../machines/features.ts';
import type { Config } from '../../system/config/schema.ts';
import { Refusal } from '../../system/errors.ts';
import { localAgents } from './agents.ts';
import type { Context } from './context.ts';

export function loadHosts(): Promise<typeof import('../../machines/index.ts')> {
  return import('../../machines/index.ts');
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
