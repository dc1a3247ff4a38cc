import { distance } from 'fastest-levenshtein';
import type { Config } from '../system/config/schema.ts';
import { type Failure, Refusal } from '../system/errors.ts';
import { oneLine } from '../system/text.ts';
import type { Pane } from '../system/tmux/panes.ts';
import type { Agent } from './agent.ts';

/** Where an agent or a pane is. */
type Place = Pick<Agent, 'session' | 'otherSessions' | 'window' | 'windowIndex'>;

type Addressable = Place & Pick<Agent, 'key' | 'name' | 'pane' | 'state'>;

export class NoSuchTarget extends Refusal {
  /** The part of the target that matched nothing. */
  readonly target: string;

  constructor(target: string, detail: string) {
    super('no-such-target', detail);
    this.target = target;
  }
}

/**
 * The agents that a target names: one, a comma list, or globs. Matching is exact, since tmux's own would send
 * `web-1`'s mail to `web-10`. Lists and globs leave out `self`, the agent that is asking.
 */
export function resolveTargets<A extends Addressable>(target: string, agents: A[], self?: string): A[] {
  // A session may have a comma or a star in its name.
  if (isNameAmong(target, agents) || !/[,*?]/.test(target)) return [resolveTarget(target, agents)];
  const parts = target.split(',').map((part) => part.trim());
  const named = parts
    .filter(Boolean)
    .flatMap((part) => (isGlob(part) ? expand(part, agents) : resolveTarget(part, agents)));
  const others = [...new Set(named)].filter(({ key }) => key !== self);
  if (others.length > 0) return others;
  throw new Refusal(
    'no-such-target',
    `"${oneLine(target)}" matches no agent other than the sender. \`readback ls\` lists them.`,
  );
}

export function resolveTarget<A extends Addressable>(target: string, agents: A[]): A {
  const named = candidates(target, agents);
  const [agent, ...rivals] = named.length > 0 ? named : inWindow(target, agents);
  if (!agent) throw noSuchTarget(target, agents);
  if (rivals.length === 0) return agent;
  const choices = [agent, ...rivals].map(({ name, pane }) => `${name} (${pane})`).join(', ');
  throw new Refusal(
    'ambiguous-target',
    `"${oneLine(target)}" holds several agents. Name one of them: ${choices}.`,
  );
}

/** The agents to resolve a target among. With no server and none remembered, the server is what to complain of. */
export function agentsOrRefuse<A extends Agent>(listed: { agents: A[]; noServer: Failure | null }): A[] {
  const { agents, noServer } = listed;
  if (noServer && agents.length === 0) throw new Refusal(noServer.code, noServer.message);
  return agents;
}

export function isNameAmong(target: string, agents: Addressable[]): boolean {
  return candidates(target, agents).length > 0;
}

export function isGlob(pattern: string): boolean {
  return /[*?]/.test(pattern);
}

/** Only `*` and `?` are special. Names are not paths, so a slash or a leading dot is a character like any other. */
export function globMatcher(pattern: string): (name: string) => boolean {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.');
  const expression = new RegExp(`^${source}$`, 'u');
  return (name) => expression.test(name);
}

function candidates<A extends Addressable>(target: string, agents: A[]): A[] {
  const live = agents.filter(({ state }) => state !== 'exited');
  const tiers = [
    live.filter(({ pane }) => pane === target),
    agents.filter(({ name }) => name === target),
    live.filter((agent) => sessionsOf(agent).includes(target)),
    live.filter(({ window }) => window === target),
    agents.filter(({ pane, session }) => pane === target || session === target),
  ];
  return tiers.find((tier) => tier.length > 0) ?? [];
}

/** `session:window`, by the window's name or number. It is no name, so a host called like the session comes first. */
function inWindow<A extends Addressable>(target: string, agents: A[]): A[] {
  const there = agents.filter((agent) => isWindowOf(target, agent));
  const live = there.filter(({ state }) => state !== 'exited');
  return live.length > 0 ? live : there;
}

function isWindowOf(target: string, place: Place): boolean {
  if (place.windowIndex !== undefined && target === `${place.session}:${place.windowIndex}`) return true;
  return sessionsOf(place).some((session) => target === `${session}:${place.window}`);
}

function sessionsOf({ session, otherSessions = [] }: Place): string[] {
  return [session, ...otherSessions];
}

function expand<A extends Addressable>(pattern: string, agents: A[]): A[] {
  const matches = globMatcher(pattern);
  const matched = agents.filter(({ name, session, otherSessions }) =>
    [name, ...(otherSessions ? [session, ...otherSessions] : [])].some(matches),
  );
  if (matched.length === 0) throw noSuchTarget(pattern, agents);
  return matched;
}

function noSuchTarget(target: string, agents: Addressable[]): Refusal {
  const nearest = agents
    .map(({ name }) => ({
      name,
      cost: distance(target.slice(0, 200), name) - (name.includes(target) ? name.length : 0),
    }))
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 3)
    .map(({ name }) => name);
  const remedy =
    nearest.length > 0
      ? `The nearest names are: ${nearest.join(', ')}. \`readback ls\` lists them all.`
      : 'No agent is running in this tmux server. Start one there, or name another server with -L or -S.';
  return new NoSuchTarget(target, `No agent matches "${oneLine(target)}". ${remedy}`);
}

/** The panes that a target names, with an agent in them or not: by id, given name, session or window. */
export function panesNamed(target: string, panes: Pane[]): Pane[] {
  const tests: ((pane: Pane) => boolean)[] = [
    ({ id, session }) => target === id || target === `${session}${id}`,
    ({ givenName }) => givenName !== '' && target === givenName,
    (pane) => sessionsOf(pane).includes(target),
    ({ window }) => target === window,
    (pane) => isWindowOf(target, pane),
  ];
  return tests.map((test) => panes.filter(test)).find((named) => named.length > 0) ?? [];
}

/** The one pane that a target names. */
export function resolvePane(target: string, panes: Pane[]): Pane {
  const [pane, ...rivals] = panesNamed(target, panes);
  if (!pane)
    throw new Refusal(
      'no-such-target',
      `No pane matches "${oneLine(target)}". \`readback ls --all\` lists them.`,
    );
  if (rivals.length === 0) return pane;
  throw new Refusal(
    'ambiguous-target',
    `"${oneLine(target)}" holds several panes. Name one of them: ${[pane, ...rivals].map(withCommand).join(', ')}.`,
  );
}

/** Undefined where the target names none of these panes either. */
export function noKnownAgent(target: string, panes: Pane[]): Refusal | undefined {
  const named = panesNamed(target, panes);
  const id = named.length === 1 ? named[0]?.id : 'PANE';
  if (named.length === 0) return undefined;
  return new Refusal(
    'no-such-target',
    `"${oneLine(target)}" holds no agent that readback knows, only ${named.slice(0, 5).map(withCommand).join(', ')}. ` +
      `If one runs there behind ssh, docker exec or another tmux, run \`readback track ${id} --as KIND\`. ` +
      `For a new kind, save frames with \`readback explain ${id} --save FILE\`, and write it a profile: see \`readback profile --help\`.`,
  );
}

function withCommand({ id, facts }: Pane): string {
  return `${oneLine(facts.pane_current_command ?? '')} in ${id}`;
}

/** The parts of a target, with each `@group` replaced by its members. `isName` tells what names an agent already. */
export function expandGroups(
  target: string,
  groups: Config['groups'] = {},
  isName: (part: string) => boolean,
): string[] {
  const members = new Set<string>();
  const expanded = new Set<string>();
  function add(list: string, within: string[]): void {
    for (const part of isName(list) ? [list] : list.split(',').map((each) => each.trim())) {
      if (!part.startsWith('@') || isGlob(part) || isName(part)) members.add(part);
      else if (within.includes(part)) throw cycle([...within.slice(within.indexOf(part)), part]);
      else if (!expanded.has(part)) {
        const group = Object.hasOwn(groups, part.slice(1)) ? groups[part.slice(1)] : undefined;
        if (!group) throw unknownGroup(part, within.at(-1), Object.keys(groups));
        expanded.add(part);
        for (const member of group) add(member, [...within, part]);
      }
    }
  }
  add(target, []);
  return expanded.size === 0 ? [target] : [...members].filter(Boolean);
}

function cycle(path: string[]): Refusal {
  return new Refusal('bad-config', `A group holds itself: ${path.join(' → ')}. Mend [groups] in the config.`);
}

function unknownGroup(name: string, holder: string | undefined, known: string[]): Refusal {
  const remedy =
    known.length > 0
      ? `The groups are: ${known.map((each) => `@${each}`).join(', ')}.`
      : 'Add it under [groups] in the config.';
  const where = holder ? `, which ${holder} holds` : '';
  return new Refusal('no-such-target', `No group or agent is called "${oneLine(name)}"${where}. ${remedy}`);
}
