import { userInfo } from 'node:os';
import { ancestors } from '../processes/processes.ts';
import { isProcessOf } from './agent-process.ts';

/** The agent that is running this process, as one of its tools. An environment variable would be easy to inherit. */
export function callerAmong<A extends { key: string }>(agents: A[]): A | undefined {
  for (const ancestor of ancestors()) {
    const agent = agents.find(({ key }) => isProcessOf(key, ancestor));
    if (agent) return agent;
  }
  return undefined;
}

export function operatorName(): string {
  try {
    return userInfo().username;
  } catch {
    return 'operator';
  }
}
