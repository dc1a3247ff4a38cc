import type { Reading } from '../agents/reading.ts';
import { digestOf } from '../ledger/messages.ts';
import type { RosterEntry } from '../ledger/roster.ts';
import { hasSameFields } from '../same.ts';
import type { Agent } from './agent.ts';
import { nameAgents } from './names.ts';
import { type Occupant, placeOf } from './occupant.ts';

const STUCK_MS = 10_000;
const REMEMBERED_MS = 24 * 3_600_000;
/** `seenAt` only decides when an exited agent is forgotten, so it is not worth a write at every look. */
const SEEN_GRAIN_MS = 600_000;
const COUNTED = ['state', 'draft', 'queued', 'question'] as const;

/** A live agent. It has no reading where only names were wanted, and its screen was not captured. */
export type Present = Occupant & { reading?: Reading };

/** `agents` and `entries` start with those that are `present`, in the same order. */
export interface Census {
  present: Present[];
  agents: Agent[];
  entries: RosterEntry[];
  changed: RosterEntry[];
  forgotten: string[];
}

/** Joins who is here now with who was seen before: names, ages, and the agents that have exited. */
export function takeCensus(
  present: Present[],
  remembered: RosterEntry[],
  socket: string,
  now: number,
): Census {
  const before = new Map(remembered.map((entry) => [entry.key, entry]));
  const names = nameAgents(present.map(({ pane }) => pane));
  const live = present.map((each, index) =>
    entryFor(each, names[index] ?? '', before.get(each.key), socket, now),
  );
  const entries = [...live, ...departed(live, remembered, now)];
  const kept = new Set(entries.map(({ key }) => key));
  return {
    present,
    agents: entries.map((entry, index) => agentFor(entry, present[index]?.reading, now)),
    entries,
    changed: entries.filter((entry) => !hasSameFields(entry, before.get(entry.key))),
    forgotten: [...before.keys()].filter((key) => !kept.has(key)),
  };
}

/**
 * The last census, brought up to date for those whose state or box has changed: a reply in mid-stream changes
 * neither. It holds only while no pane is renamed, and is undefined once an agent has come or gone.
 */
export function amendCensus(last: Census, present: Present[], now: number): Census | undefined {
  if (present.length !== last.present.length) return undefined;
  const census: Census = { ...last, present, changed: [], forgotten: [] };
  for (const [index, each] of present.entries()) {
    const [old, agent] = [last.entries[index], last.agents[index]];
    if (old?.key !== each.key || !agent) return undefined;
    const before = last.present[index]?.reading;
    const differs =
      each.reading !== before && COUNTED.some((field) => each.reading?.[field] !== before?.[field]);
    if (!differs && agent.stuck === isStuck(old, now)) continue;
    const entry = entryFor(each, old.name, old, old.socket, now);
    census.entries = census.entries.with(index, entry);
    census.agents = census.agents.with(index, agentFor(entry, each.reading, now));
    if (!hasSameFields(entry, old)) census.changed.push(entry);
  }
  return census;
}

function isStuck({ draftSince }: RosterEntry, now: number): boolean {
  return draftSince !== null && now - draftSince >= STUCK_MS;
}

function entryFor(
  present: Present,
  name: string,
  old: RosterEntry | undefined,
  socket: string,
  now: number,
): RosterEntry {
  const { key, pane, profile, pid, reading } = present;
  const state = reading?.state ?? (old && old.state !== 'exited' ? old.state : 'unknown');
  const draftDigest = reading ? (reading.draft ? digestOf(reading.draft) : null) : (old?.draftDigest ?? null);
  return {
    key,
    socket,
    name,
    pane: pane.id,
    kind: profile.kind,
    session: pane.session,
    window: pane.window,
    cwd: pane.cwd,
    pid,
    state,
    since: old?.state === state ? old.since : now,
    draftDigest,
    draftSince: draftDigest === null ? null : old?.draftDigest === draftDigest ? old.draftSince : now,
    seenAt: old && now - old.seenAt < SEEN_GRAIN_MS ? old.seenAt : now,
  };
}

/** An agent that has gone stays listed until a later one takes its name or its pane. */
function departed(live: RosterEntry[], remembered: RosterEntry[], now: number): RosterEntry[] {
  const names = new Set(live.map(({ name }) => name));
  const places = new Set(live.map(({ key }) => placeOf(key)));
  const exited: RosterEntry[] = [];
  for (const entry of remembered.toReversed()) {
    const expired = now - entry.seenAt > REMEMBERED_MS + SEEN_GRAIN_MS;
    if (expired || names.has(entry.name) || places.has(placeOf(entry.key))) continue;
    names.add(entry.name);
    const since = entry.state === 'exited' ? entry.since : now;
    exited.push({ ...entry, state: 'exited', since, draftDigest: null, draftSince: null });
  }
  return exited.sort((a, b) => a.name.localeCompare(b.name));
}

function agentFor(entry: RosterEntry, reading: Reading | undefined, now: number): Agent {
  const { key, name, pane, kind, state, since, draftSince, session, window, cwd, pid } = entry;
  return {
    name,
    pane,
    kind,
    state,
    draft: reading?.draft ?? null,
    stuck: isStuck(entry, now),
    queued: reading?.queued ?? false,
    question: reading?.question ?? null,
    since,
    draftSince,
    draftId: null,
    session,
    window,
    cwd,
    pid,
    key,
    host: null,
  };
}
