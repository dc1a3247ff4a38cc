import { exists } from '../system/processes/processes.ts';
import type { AgentList } from './agent-list.ts';
import { pidOf } from './agent-process.ts';

/**
 * The part of a list that has these keys, and those who have exited. Undefined where one may be new to the list, or
 * where they are most of it, and so no cheaper to look at.
 */
export function partOf(list: AgentList, keys: ReadonlySet<string>): AgentList | undefined {
  const running = list.running.filter(({ key }) => keys.has(key));
  const found = new Set(running.map(({ key }) => key));
  if (running.length > list.running.length / 2) return undefined;
  if ([...keys].some((key) => !found.has(key) && exists(pidOf(key)))) return undefined;
  const isKept = ({ key }: { key: string }, index: number): boolean =>
    index >= list.running.length || found.has(key);
  return { ...list, running, agents: list.agents.filter(isKept), entries: list.entries.filter(isKept) };
}

/** The list, with what a later look has shown of a part of it. */
export function withPart(list: AgentList, part: AgentList): AgentList {
  return {
    ...list,
    running: replacing(list.running, part.running),
    agents: replacing(list.agents, part.agents),
    entries: replacing(list.entries, part.entries),
  };
}

function replacing<Item extends { key: string }>(items: Item[], newer: Item[]): Item[] {
  const byKey = new Map(newer.map((item) => [item.key, item]));
  return items.map((item) => byKey.get(item.key) ?? item);
}
