import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { keyOn, ownKey, ownName } from '../../delivery/address.ts';
import { type Agent, NO_SCREEN } from '../../fleet/agent.ts';
import { resolveTargets } from '../../fleet/targets.ts';
import {
  type Failure,
  isBadJson,
  isFailure,
  isSystemError,
  keepFailure,
  orElse,
} from '../../system/errors.ts';
import { writeAtomically } from '../../system/files/text-file.ts';
import type { Context } from '../context.ts';
import type { Listing } from '../local/agents.ts';
import { troubleOf } from '../protocol.ts';
import { hostNames, operationsOn } from './call.ts';

const UNSEEN = { ...NO_SCREEN, state: 'unknown', task: null, answerPreview: null } as const;

/** What a host lists or, with a `failure`, the agents that it last listed. */
export interface HostListing extends Pick<Listing, 'agents' | 'otherPanes'> {
  host: string;
  /** When it last answered; if it never has, when it was first asked. */
  seenAt: number;
  failure?: Failure;
}

export async function listHost({ config, ledger }: Context, host: string): Promise<HostListing> {
  const listed = await operationsOn(config, host).list({ withTasks: true }).catch(keepFailure);
  if (isFailure(listed)) return savedListing(ledger.home, host, listed);
  saveAgents(ledger.home, host, listed.agents);
  return { ...listed, host, seenAt: Date.now() };
}

/** The rows of every host. All are asked at once, so the slowest one's timeout bounds the wait. */
export async function listHosts(context: Context): Promise<Pick<Listing, 'agents' | 'otherPanes'>> {
  const listings = await Promise.all(hostNames(context.config).map((host) => listHost(context, host)));
  return { agents: listings.flatMap(rowsOf), otherPanes: listings.flatMap(({ otherPanes }) => otherPanes) };
}

/** A host that is down and has no known agents still gets a row. */
export function rowsOf(listing: HostListing): Agent[] {
  const { agents, failure } = listing;
  return failure && agents.length === 0 ? [{ ...unseenAgent(listing, ''), kind: 'host' }] : agents;
}

/** An agent that is known by nothing but the name that someone gave for it. */
export function unseenAgent({ host, seenAt, failure }: HostListing, name: string): Agent {
  const identity = { key: keyOn(host, name), name: `${host}:${name}`, host };
  const nowhere = { pane: '', kind: '', session: '', window: '', cwd: '', pid: 0, draftId: null };
  return { ...identity, ...nowhere, ...UNSEEN, since: seenAt, unreachable: troubleOf(failure) };
}

/** The agents of a host that a target, as it would be written there, names. */
export function matchOn({ agents }: HostListing, target: string): Agent[] {
  const asThere = agents.map((agent) => ({ ...agent, name: ownName(agent.name), agent }));
  const isNoMatch = (error: unknown): boolean => isFailure(error) && error.code === 'no-such-target';
  return orElse([], isNoMatch, () => resolveTargets(target, asThere)).map(({ agent }) => agent);
}

/** Keeps who is on a host, under the host's own names, and nothing of their screens. */
export function saveAgents(home: string, host: string, listed: Agent[], seenAt = Date.now()): void {
  const path = savedListOf(home, host);
  const agents = listed.map((agent) => ({
    ...agent,
    ...UNSEEN,
    key: ownKey(agent.key),
    name: ownName(agent.name),
  }));
  // The state folder may be read-only, and the listing is good without it.
  orElse(undefined, isSystemError, () => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeAtomically(path, JSON.stringify({ seenAt, agents }));
  });
}

export async function savedListing(home: string, host: string, failure: Failure): Promise<HostListing> {
  const saved = await readSaved(home, host);
  if (!saved) saveAgents(home, host, []);
  const { seenAt = Date.now(), agents = [] } = saved ?? {};
  const unseen = agents.map((agent) => ({ ...agent, since: seenAt, unreachable: troubleOf(failure) }));
  return { host, seenAt, agents: unseen, otherPanes: [], failure };
}

/** What every host last listed, without asking any. */
export async function savedAgents({ config, ledger }: Context): Promise<Agent[]> {
  const lists = await Promise.all(hostNames(config).map((host) => readSaved(ledger.home, host)));
  return lists.flatMap((saved) => saved?.agents ?? []);
}

async function readSaved(
  home: string,
  host: string,
): Promise<{ seenAt: number; agents: Agent[] } | undefined> {
  const { shapesFor } = await import('./shapes.ts');
  const read = (): unknown => JSON.parse(readFileSync(savedListOf(home, host), 'utf8'));
  return shapesFor(host).saved.safeParse(orElse(undefined, [isSystemError, isBadJson], read)).data;
}

function savedListOf(home: string, host: string): string {
  return join(home, 'hosts', `${host}.json`);
}
