import { userInfo } from 'node:os';
import { daemonOf, isReadback } from '../agents/identify.ts';
import { isFailure, isSystemError, orElse } from '../system/errors.ts';
import { ancestors, recentProcessTable } from '../system/processes/processes.ts';
import type { ProcessInfo, ProcessTable } from '../system/processes/table.ts';
import { isProcessOf } from './agent-process.ts';
import { type Ancestor, type Origin, originOf } from './ancestry.ts';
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
