import * as z from 'zod';
import { callerAmong } from '../delivery/caller.ts';
import type { Core } from '../delivery/core.ts';
import type { Reply } from '../delivery/peek.ts';
import type { Waited, WaitOptions } from '../delivery/wait.ts';
import { Failure, Refusal } from '../errors.ts';
import type { Agent } from '../fleet/agent.ts';
import { paneOf } from '../fleet/occupant.ts';
import { hostOf, ownKey, ownName } from './address.ts';
import { AGENT, agentOn, ask, askOne, line, text } from './answers.ts';
import { hostFor } from './mirror.ts';
import { listHost } from './roster.ts';
import { settle } from './settle.ts';
import { hostsNamed, resolveAcross } from './targets.ts';

// Commands about agents, run on their host.

const NAMED = z.object({ name: line, pane: line, kind: line });
const SCREEN = AGENT.extend({ screen: text });
const REPLY = AGENT.extend({ reply: text, source: z.enum(['transcript', 'screen']) });
const WAITED = AGENT.extend({ reached: z.boolean() });

export type Named = z.infer<typeof NAMED>;

/** The one host that a target names. Undefined where it is a local one after all. */
export async function hostOfTarget(core: Core, target: string): Promise<string | undefined> {
  const [host, ...others] = hostsNamed(core, target, await core.localAgents());
  if (others.length === 0) return host;
  throw new Refusal(
    'ambiguous-target',
    `This takes one agent. Name its host, as in ${host}:${ownName(target)}.`,
  );
}

export async function peekOn(
  { config }: Core,
  host: string,
  target: string,
): Promise<{ agent: Agent; screen: string }> {
  const { screen, ...agent } = await askOne(config, host, ['peek', '--', ownName(target)], SCREEN);
  return { agent: agentOn(host, agent), screen };
}

export async function replyOn({ config }: Core, host: string, key: string): Promise<Reply | null> {
  try {
    const answer = await askOne(config, host, ['peek', '--reply', '--', paneOf(ownKey(key))], REPLY);
    return answer.key === ownKey(key) ? { text: answer.reply, source: answer.source } : null;
  } catch (error) {
    if (error instanceof Failure && ['no-reply', 'exited'].includes(error.code)) return null;
    throw error;
  }
}

export async function renameOn({ config }: Core, host: string, target: string, name: string): Promise<Named> {
  const named = await askOne(config, host, ['name', '--', ownName(target), name], NAMED);
  return { ...named, name: `${host}:${named.name}` };
}

export async function forgetOn({ config }: Core, host: string, target: string): Promise<Named> {
  const named = await askOne(config, host, ['forget', '--', ownName(target)], NAMED);
  return { ...named, name: `${host}:${named.name}` };
}

/** Those of the keys that their hosts list or, where one is down, last listed. */
export async function agentsByKey(core: Core, keys: string[]): Promise<Agent[]> {
  const hosts = new Set(keys.flatMap((key) => hostOf(key) ?? []));
  const listings = await Promise.all([...hosts].map((host) => listHost(core, host)));
  return listings.flatMap(({ agents }) => agents).filter(({ key }) => keys.includes(key));
}

/** Each host waits for its own agents, and `waitHere` for the local ones. The first to fail ends them all. */
export async function waitAcross(
  core: Core,
  target: string,
  options: WaitOptions,
  waitHere: (target: string, options: WaitOptions) => Promise<Waited>,
): Promise<Waited> {
  const local = await core.localAgents();
  if (target.split(',').every((part) => hostsNamed(core, part.trim(), local).length === 0))
    return waitHere(target, options);
  const agents = await resolveAcross(core, target, local, callerAmong(local)?.key);
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, ...(options.signal ? [options.signal] : [])]);

  async function waitAt(host: string | null): Promise<Waited> {
    const awaited = agents.filter(({ key }) => hostOf(key) === host);
    const names = awaited.map(({ name }) => (host ? ownName(name) : name)).join(',');
    const waited = await (host
      ? waitOn(core, host, names, { ...options, signal })
      : waitHere(names, { ...options, signal })
    ).catch((error) => {
      if (!signal.aborted) throw error;
      return { reached: false, agents: awaited };
    });
    if (!waited.reached && waited.agents.some(({ state }) => state === 'exited')) over.abort();
    return waited;
  }
  const waits = [...new Set(agents.map(({ key }) => hostOf(key)))].map(waitAt);
  try {
    const all = await Promise.all(waits);
    return { reached: all.every(({ reached }) => reached), agents: all.flatMap((each) => each.agents) };
  } finally {
    over.abort();
    await Promise.allSettled(waits);
  }
}

async function waitOn(core: Core, host: string, target: string, options: WaitOptions): Promise<Waited> {
  const { states = ['idle'], timeoutMs = Infinity, signal } = options;
  // An agent is not done with mail that has yet to reach its host.
  const unheard = core.remoteMail().filter((each) => hostFor(each) === host && !each.options.remote?.seen);
  await settle(core, host, unheard);
  const timeout = Number.isFinite(timeoutMs) ? [`--timeout=${Math.ceil(timeoutMs)}ms`] : [];
  const args = ['wait', '--tethered', `--for=${states.join(',')}`, ...timeout, '--', target];
  const answers = await ask(core.config, host, args, WAITED, { signal, silenceMs: Infinity });
  return {
    reached: answers.length > 0 && answers.every(({ reached }) => reached),
    agents: answers.map(({ reached: _reached, ...agent }) => agentOn(host, agent)),
  };
}
