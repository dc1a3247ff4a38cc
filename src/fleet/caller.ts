import { userInfo } from 'node:os';
import { daemonOf, isReadback } from '../agents/identify.ts';
import { isFailure, isSystemError, orElse } from '../system/errors.ts';
import { ancestors, recentProcessTable } from '../system/processes/processes.ts';
import type { ProcessInfo, ProcessTable } from '../system/processes/table.ts';
import { isProcessOf } from './agent-process.ts';
import type { Profiles } from './profiles.ts';

/** Tells the commands that a courier runs which of their ancestors it is: any program that uses the library may be one. */
export const COURIER_VARIABLE = 'READBACK_COURIER_PID';

/** Who runs this process, by its ancestors. An environment variable would be easy to inherit. */
export function originAmong<A extends { key: string }>(agents: A[], profiles: Profiles): Origin<A> {
  // macOS's sandbox refuses to run `ps`.
  const table = orElse(undefined, isFailure, recentProcessTable);
  return originOf(table ? ancestors(table).map((each) => describe(each, table, agents, profiles)) : []);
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

function describe<A extends { key: string }>(
  info: ProcessInfo,
  table: ProcessTable,
  agents: A[],
  profiles: Profiles,
): Ancestor<A> {
  const id = `${info.pid}.${info.started}`;
  // First, since an agent that loads the library is its own courier.
  if (String(info.pid) === process.env[COURIER_VARIABLE]) return { id, is: 'courier' };
  const agent = agents.find(({ key }) => isProcessOf(key, info));
  if (agent) return { id, is: 'agent', agent };
  const commandLine = table.commandLine(info.pid);
  // `on_alarm` may have cleared its environment.
  if (isReadback(commandLine)) return { id, is: 'courier' };
  // A daemon has no terminal, unlike an agent with the same words in its first prompt.
  const kind = info.foregroundGroup > 0 ? undefined : daemonOf(commandLine, profiles.all)?.kind;
  return kind ? { id, is: 'daemon', kind } : { id, is: 'other' };
}

/** A process above this one. `id` is never given to another process. */
export type Ancestor<A> = { id: string } & (
  | { is: 'agent'; agent: A }
  | { is: 'daemon'; kind: string }
  | { is: 'courier' }
  | { is: 'other' }
);

/** Who runs this process. */
export type Origin<A> =
  | { is: 'agent'; agent: A }
  /** One of the agents that share a daemon. `branch` is the daemon's child on the way here, unless that is this process. */
  | { is: 'unnamed'; kind: string; branch: string | undefined }
  | { is: 'courier' }
  | { is: 'operator' }
  /** A sandbox hides the processes, so it may be anyone. */
  | { is: 'hidden' };

/**
 * Evidence rule 7, for ancestors that start with the parent. A daemon is a child of whichever agent came first, and
 * a courier of whichever sent a message, so what lies above either says nothing of who is asking.
 */
export function originOf<A>(ancestors: Ancestor<A>[]): Origin<A> {
  for (const [index, ancestor] of ancestors.entries()) {
    if (ancestor.is === 'agent') return { is: 'agent', agent: ancestor.agent };
    if (ancestor.is === 'courier') return { is: 'courier' };
    if (ancestor.is === 'daemon')
      return { is: 'unnamed', kind: ancestor.kind, branch: ancestors[index - 1]?.id };
  }
  return { is: ancestors.length > 0 ? 'operator' : 'hidden' };
}
