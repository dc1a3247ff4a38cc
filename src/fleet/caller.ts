import { userInfo } from 'node:os';
import { daemonOf, isReadback } from '../agents/identify.ts';
import { isFailure, isSystemError, orElse } from '../system/errors.ts';
import { ancestors, recentTableWith } from '../system/processes/processes.ts';
import type { ProcessTable } from '../system/processes/table.ts';
import { isProcessOf } from './agent-process.ts';
import type { Profiles } from './profiles.ts';

/** Tells the commands that a courier runs which of their ancestors it is: any program that uses the library may be one. */
export const COURIER_VARIABLE = 'READBACK_COURIER_PID';

/** Who runs this process. */
export type Origin<A> =
  | { is: 'agent'; agent: A }
  /** One of the agents that share a daemon. `branch` is the daemon's child on the way here, unless that is this process. */
  | { is: 'unnamed'; kind: string; branch: string | undefined }
  | { is: 'courier' }
  | { is: 'operator' }
  /** A sandbox hides the processes, so it may be anyone. */
  | { is: 'hidden' };

/** Who runs this process, by its ancestors. An environment variable would be easy to inherit. */
export function originAmong<A extends { key: string }>(agents: A[], profiles: Profiles): Origin<A> {
  // macOS's sandbox refuses to run `ps`.
  const table = orElse(undefined, isFailure, () => recentTableWith(process.pid));
  return table ? originIn(table, agents, profiles) : { is: 'hidden' };
}

/**
 * A daemon is a child of whichever agent came first, and a courier of whichever sent a message, so what lies above
 * either says nothing of who is asking.
 */
export function originIn<A extends { key: string }>(
  table: ProcessTable,
  agents: A[],
  profiles: Profiles,
): Origin<A> {
  let branch: string | undefined;
  for (const info of ancestors(table)) {
    // First, since an agent that loads the library is its own courier.
    if (String(info.pid) === process.env[COURIER_VARIABLE]) return { is: 'courier' };
    const agent = agents.find(({ key }) => isProcessOf(key, info));
    if (agent) return { is: 'agent', agent };
    const commandLine = table.commandLine(info.pid);
    // `on_alarm` may have cleared its environment.
    if (isReadback(commandLine)) return { is: 'courier' };
    // A daemon has no terminal, unlike an agent with the same words in its first prompt.
    const kind = info.foregroundGroup > 0 ? undefined : daemonOf(commandLine, profiles.all)?.kind;
    if (kind) return { is: 'unnamed', kind, branch };
    branch = `${info.pid}.${info.started}`;
  }
  return { is: branch ? 'operator' : 'hidden' };
}

/** The kind of agent whose daemon left its mark in this environment, for where a sandbox hides the daemon itself. */
export function daemonInEnvironment(profiles: Profiles): string | undefined {
  const entries = Object.entries(process.env).map(([name, value]) => `${name}=${value}`);
  return profiles.all.find(({ process: { daemon } }) =>
    entries.some((entry) => daemon?.environment.test(entry)),
  )?.kind;
}

export function operatorName(): string {
  // A container may run under a user id that has no name.
  return orElse('operator', isSystemError, () => userInfo().username);
}
