import * as z from 'zod';
import type { State } from '../agents/reading.ts';
import { hostOf, ownKey, ownName } from '../delivery/address.ts';
import type { Agent } from '../fleet/agent.ts';
import { paneOf } from '../fleet/agent-process.ts';
import type { Config } from '../system/config/schema.ts';
import { Failure } from '../system/errors.ts';
import type { Answer } from '../turns/turn.ts';
import { listHost } from './listing.ts';
import { AGENT, agentOn, ask, askOne, NAMED, type Named, namedOn, text } from './protocol.ts';

// Commands about agents, run on their host.

const SCREEN = AGENT.extend({ screen: text });
const REPLY = AGENT.extend({ reply: text, source: z.enum(['transcript', 'screen']) });
const WAITED = AGENT.extend({ reached: z.boolean() });

export async function peekOn(
  config: Config,
  host: string,
  target: string,
): Promise<{ agent: Agent; screen: string }> {
  const { screen, ...agent } = await askOne(config, host, ['peek', '--', ownName(target)], SCREEN);
  return { agent: agentOn(host, agent), screen };
}

export async function replyOn(config: Config, host: string, key: string): Promise<Answer | null> {
  try {
    const answer = await askOne(config, host, ['peek', '--reply', '--', paneOf(ownKey(key))], REPLY);
    return answer.key === ownKey(key) ? { text: answer.reply, source: answer.source } : null;
  } catch (error) {
    if (error instanceof Failure && ['no-reply', 'exited'].includes(error.code)) return null;
    throw error;
  }
}

export async function renameOn(config: Config, host: string, target: string, name: string): Promise<Named> {
  return namedOn(host, await askOne(config, host, ['name', '--', ownName(target), name], NAMED));
}

export async function forgetOn(config: Config, host: string, target: string): Promise<Named> {
  return namedOn(host, await askOne(config, host, ['forget', '--', ownName(target)], NAMED));
}

/** Those of the keys that their hosts list or, where one is down, last listed. */
export async function agentsByKey(config: Config, home: string, keys: string[]): Promise<Agent[]> {
  const hosts = new Set(keys.flatMap((key) => hostOf(key) ?? []));
  const listings = await Promise.all([...hosts].map((host) => listHost(config, home, host)));
  return listings.flatMap(({ agents }) => agents).filter(({ key }) => keys.includes(key));
}

export async function waitOn(
  config: Config,
  host: string,
  target: string,
  {
    states,
    timeoutMs,
    any,
    signal,
  }: { states: State[]; timeoutMs: number; any?: boolean | undefined; signal: AbortSignal },
): Promise<{ reached: boolean; agents: Agent[] }> {
  const timeout = Number.isFinite(timeoutMs) ? [`--timeout=${Math.ceil(timeoutMs)}ms`] : [];
  // A released host does not know the flag, and one agent does not need it.
  const which = any && target.includes(',') ? ['--any'] : [];
  const args = ['wait', '--tethered', `--for=${states.join(',')}`, ...timeout, ...which, '--', target];
  const answers = await ask(config, host, args, WAITED, { signal, silenceMs: Infinity });
  return {
    reached: answers.length > 0 && answers.every(({ reached }) => reached),
    agents: answers.map(({ reached: _reached, ...agent }) => agentOn(host, agent)),
  };
}
