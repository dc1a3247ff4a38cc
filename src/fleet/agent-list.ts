import type { Dialog } from '../agents/reading.ts';
import type { KnownAgent, TurnNotes } from '../ledger/known-agents.ts';
import { hasSameFields } from '../system/collections.ts';
import { compareNames, digestOf } from '../system/text.ts';
import type { Pane } from '../system/tmux/panes.ts';
import { type Age, ageOf, isAfterGap, type Times } from './age.ts';
import type { Agent } from './agent.ts';
import { type FoundAgent, placeOf } from './agent-process.ts';
import { nameAgents, slotOf } from './names.ts';
import type { Observation } from './observation.ts';
import { isTrackedKey } from './tracking.ts';
import { noteTurn, type TypedInto, turnNotesAtExit, turnNotesIn } from './turn-notes.ts';

const STUCK_MS = 10_000;
const REMEMBERED_MS = 24 * 3_600_000;
/** `seenAt` only decides when an exited agent is forgotten, so it is not worth a write at every look. */
const SEEN_AT_STEP_MS = 600_000;
const LISTED_FIELDS = ['state', 'draft', 'queued', 'question'] as const;
const NO_DRAFT = { draftDigest: null, draftSince: null };

/** The part of an entry that comes from the screen. */
type AgentState = Pick<KnownAgent, 'state' | 'draftDigest' | 'draftSince'> & Age & TurnNotes;

/** A live agent. It has no reading where only names were wanted, and its screen was not captured. */
export type LiveAgent = Observation | (FoundAgent & { reading?: undefined });

/** `agents` and `entries` start with those that are `running`, in the order of their names. */
export interface AgentList {
  running: LiveAgent[];
  agents: Agent[];
  entries: KnownAgent[];
  changed: KnownAgent[];
  forgotten: string[];
}

/** The server and the time for which a list is made. */
export interface Occasion extends Times {
  socket: string;
  typedInto: TypedInto;
}

/** Joins who is here now with who was seen before: names, ages, and the agents that have exited. */
export function buildAgentList(
  found: LiveAgent[],
  remembered: KnownAgent[],
  occasion: Occasion,
  lacksProfile: (entry: KnownAgent) => boolean,
): AgentList {
  const before = new Map(remembered.map((entry) => [entry.key, entry]));
  const names = nameAgents(
    found.map(({ key, pane }) => ({ ...pane, session: sessionOf(pane, before.get(key)) })),
  );
  const named = found
    .map((agent, index) => ({ agent, name: names[index] ?? '' }))
    .sort((a, b) => compareNames(a.name, b.name));
  const running = named.map(({ agent }) => agent);
  const live = named.map(({ agent, name }) => entryFor(agent, name, before.get(agent.key), occasion));
  const entries = [...live, ...exitedAgents(live, remembered, occasion, lacksProfile)];
  const kept = new Set(entries.map(({ key }) => key));
  return {
    running,
    agents: entries.map((entry, index) => agentFor(entry, running[index], occasion.now)),
    entries,
    changed: entries.filter((entry) => !hasSameFields(entry, before.get(entry.key))),
    forgotten: [...before.keys()].filter((key) => !kept.has(key)),
  };
}

/**
 * The last list, brought up to date for those whose state, box or last turn may have changed: a reply in mid-stream
 * changes none. It holds only while no pane is renamed, and is undefined once an agent has come or gone.
 */
export function updateAgentList(
  last: AgentList,
  found: LiveAgent[],
  occasion: Occasion,
): AgentList | undefined {
  const { now } = occasion;
  const byKey = new Map(found.map((each) => [each.key, each]));
  const running = last.running.flatMap(({ key }) => byKey.get(key) ?? []);
  if (running.length !== last.running.length || running.length !== found.length) return undefined;
  const list: AgentList = { ...last, running, changed: [], forgotten: [] };
  for (const [index, each] of running.entries()) {
    const [old, agent] = [last.entries[index], last.agents[index]];
    if (old?.key !== each.key || !agent) return undefined;
    const before = last.running[index]?.reading;
    const differs =
      each.reading !== before &&
      (old.state !== 'busy' || LISTED_FIELDS.some((field) => each.reading?.[field] !== before?.[field]));
    const isTurnDue = old.turnDueAt !== null && now >= old.turnDueAt;
    const isSameDialog = dialogOf(each)?.id === agent.dialog?.id;
    if (!differs && isSameDialog && !isTurnDue && agent.stuck === isStuck(old, now)) continue;
    const entry = entryFor(each, old.name, old, occasion);
    list.entries = list.entries.with(index, entry);
    list.agents = list.agents.with(index, agentFor(entry, each, now));
    if (!hasSameFields(entry, old)) list.changed.push(entry);
  }
  return list;
}

/** A window that is linked into an older session keeps the one that it was first seen in, and so its name. */
function sessionOf({ session, otherSessions }: Pane, old: KnownAgent | undefined): string {
  return old && otherSessions?.includes(old.session) ? old.session : session;
}

function dialogOf(live: LiveAgent | undefined): Dialog | null {
  return (live?.reading && live.dialog) ?? null;
}

function isStuck({ draftSince }: KnownAgent, now: number): boolean {
  return draftSince !== null && now - draftSince >= STUCK_MS;
}

function entryFor(
  running: LiveAgent,
  name: string,
  old: KnownAgent | undefined,
  occasion: Occasion,
): KnownAgent {
  const { socket, now } = occasion;
  const { key, pane, profile, pid } = running;
  return {
    ...(running.reading ? stateSeen(running, old, occasion) : stateKept(old, now)),
    key,
    socket,
    name,
    isNameGiven: name === pane.givenName ? 1 : 0,
    slot: slotOf(running),
    pane: pane.id,
    kind: profile.kind,
    session: sessionOf(pane, old),
    window: pane.window,
    // The pane's folder is the wrapper's.
    cwd: running.tracked ? '' : pane.cwd,
    pid,
    readAt: old?.readAt ?? null,
    seenAt: old && now - old.seenAt < SEEN_AT_STEP_MS ? old.seenAt : now,
  };
}

function stateSeen(agent: Observation, old: KnownAgent | undefined, occasion: Occasion): AgentState {
  const { state, draft } = agent.reading;
  const { notes, recorded } = noteTurn(agent, old, occasion, occasion.typedInto);
  const draftDigest = draft ? digestOf(draft) : null;
  const draftSince = old?.draftDigest === draftDigest ? old.draftSince : occasion.now;
  const age = ageOf(agent, old, recorded, occasion);
  return { state, ...age, ...notes, ...(draft ? { draftDigest, draftSince } : NO_DRAFT) };
}

/** With no screen to go by, the last state that was seen stands. */
function stateKept(old: KnownAgent | undefined, now: number): AgentState {
  if (old && old.state !== 'exited') return old;
  return { state: 'unknown', since: now, sinceKnown: 0, ...turnNotesIn(old), ...NO_DRAFT };
}

/** An agent that has gone stays listed until a later one takes its name or its pane. */
function exitedAgents(
  live: KnownAgent[],
  remembered: KnownAgent[],
  times: Times,
  lacksProfile: (entry: KnownAgent) => boolean,
): KnownAgent[] {
  const { now } = times;
  const names = new Set(live.map(({ name }) => name));
  const places = new Set(live.map(({ key }) => placeOf(key)));
  const exited: KnownAgent[] = [];
  for (const entry of remembered.toReversed()) {
    const expired = now - entry.seenAt > REMEMBERED_MS + SEEN_AT_STEP_MS;
    if (expired || names.has(entry.name) || places.has(placeOf(entry.key))) continue;
    names.add(entry.name);
    if (entry.state === 'exited') exited.push(entry);
    else exited.push(lacksProfile(entry) ? unreadable(entry, now) : atExit(entry, times));
  }
  return exited.sort((a, b) => compareNames(a.name, b.name));
}

function unreadable(entry: KnownAgent, now: number): KnownAgent {
  if (entry.state === 'unknown') return entry;
  return { ...entry, state: 'unknown', since: now, ...NO_DRAFT };
}

function atExit(entry: KnownAgent, times: Times): KnownAgent {
  const isWatched = !isAfterGap({ ...times, surveyedAt: Math.max(times.surveyedAt, entry.seenAt) });
  return {
    ...entry,
    ...turnNotesAtExit(entry, isWatched, times.now),
    state: 'exited',
    since: times.now,
    sinceKnown: isWatched ? 1 : 0,
    ...NO_DRAFT,
  };
}

function agentFor(entry: KnownAgent, live: LiveAgent | undefined, now: number): Agent {
  const { key, name, pane, kind, state, since, draftSince, session, window, cwd, pid } = entry;
  const reading = live?.reading;
  const sessions = live?.pane.otherSessions && [live.pane.session, ...live.pane.otherSessions];
  return {
    name,
    pane,
    kind,
    state,
    draft: reading?.draft ?? null,
    stuck: isStuck(entry, now),
    queued: reading?.queued ?? false,
    question: reading?.question ?? null,
    dialog: dialogOf(live),
    blockedBy: state === 'blocked' ? (reading?.rule ?? null) : null,
    since,
    sinceKnown: entry.sinceKnown === 1,
    lastTurn: entry.lastTurn,
    lastTurnDetail: entry.lastTurnDetail,
    lastTurnAt: entry.lastTurnAt,
    failure: entry.failure,
    waitsFor: entry.waitsFor,
    resumesAt: entry.resumesAt,
    endsWithQuestion: entry.answerAsks === 1,
    stall: null,
    progressAt: null,
    unread: (entry.turnEndedAt ?? 0) > (entry.readAt ?? 0),
    draftSince,
    draftId: null,
    session,
    ...(sessions && { otherSessions: sessions.filter((other) => other !== session) }),
    window,
    ...(live?.pane.session === session && { windowIndex: live.pane.windowIndex }),
    cwd,
    pid,
    key,
    host: null,
    ...(live?.pane.startedAt && { startedAt: live.pane.startedAt }),
    ...(isTrackedKey(key) && { tracked: true }),
  };
}
