import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { type Agent, NO_SCREEN } from '../fleet/agent.ts';
import type { Config } from '../system/config/schema.ts';
import { Failure, isBadJson, isSystemError, orElse } from '../system/errors.ts';
import { writeAtomically } from '../system/files/write.ts';
import { compareNames } from '../system/text.ts';
import { AGENT, agentOn, ask, type HostAgent } from './protocol.ts';
import { causeOf, hostNames } from './ssh.ts';

const SAVED_LIST = z.object({ seenAt: z.number(), agents: z.array(AGENT) });
const UNSEEN = { ...NO_SCREEN, state: 'unknown', task: null, answerPreview: null } as const;

/** The agents of a host: as they are or, with `unreachable`, as it last listed them. */
export interface Listing {
  host: string;
  agents: Agent[];
  /** When it last answered; if it never has, when it was first asked. */
  seenAt: number;
  unreachable?: string;
}

export async function listHost(config: Config, home: string, host: string): Promise<Listing> {
  try {
    return saveListing(home, host, await ask(config, host, ['ls'], AGENT));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return savedListing(home, host, causeOf(error));
  }
}

/** The rows of every host. All are asked at once, so the slowest one's timeout bounds the wait. */
export async function listHosts(config: Config, home: string): Promise<Agent[]> {
  return (await Promise.all(hostNames(config).map((host) => listHost(config, home, host)))).flatMap(rowsOf);
}

/** A host that is down and has no known agents still gets a row. */
export function rowsOf(listing: Listing): Agent[] {
  const { agents, unreachable } = listing;
  return unreachable && agents.length === 0 ? [{ ...unseenAgent(listing, ''), kind: 'host' }] : agents;
}

/** An agent that is known by nothing but the name that someone gave for it. */
export function unseenAgent({ host, seenAt, unreachable }: Listing, name: string): Agent {
  const nowhere = { key: name, name, pane: '', kind: '', session: '', window: '', cwd: '', pid: 0 };
  return { ...agentOn(host, { ...nowhere, ...UNSEEN, since: seenAt }), unreachable };
}

export function saveListing(home: string, host: string, listed: HostAgent[], seenAt = Date.now()): Listing {
  const path = savedListOf(home, host);
  // A released host lists in tmux's order.
  const agents = listed.toSorted(
    (a, b) => Number(a.state === 'exited') - Number(b.state === 'exited') || compareNames(a.name, b.name),
  );
  // The state folder may be read-only, and the listing is good without it.
  orElse(undefined, isSystemError, () => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const names = agents.map((agent) => ({ ...agent, ...UNSEEN }));
    writeAtomically(path, JSON.stringify({ seenAt, agents: names }));
  });
  return { host, seenAt, agents: agents.map((agent) => agentOn(host, agent)) };
}

export function savedListing(home: string, host: string, unreachable: string): Listing {
  const saved = readSaved(home, host);
  if (!saved) return { ...saveListing(home, host, []), unreachable };
  const { seenAt } = saved;
  const agents = saved.agents.map((agent) => ({ ...agentOn(host, agent), since: seenAt, unreachable }));
  return { host, seenAt, agents, unreachable };
}

/** What every host last listed, without asking any. */
export function savedAgents(config: Config, home: string): Agent[] {
  return hostNames(config).flatMap(
    (host) => readSaved(home, host)?.agents.map((agent) => agentOn(host, agent)) ?? [],
  );
}

function readSaved(home: string, host: string): z.infer<typeof SAVED_LIST> | null {
  return orElse(
    null,
    [isSystemError, isBadJson],
    () => SAVED_LIST.safeParse(JSON.parse(readFileSync(savedListOf(home, host), 'utf8'))).data ?? null,
  );
}

function savedListOf(home: string, host: string): string {
  return join(home, 'hosts', `${host}.json`);
}
