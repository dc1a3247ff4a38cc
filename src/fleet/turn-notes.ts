import type { State } from '../agents/reading.ts';
import type { KnownAgent, TurnNotes } from '../ledger/known-agents.ts';
import { oneLine } from '../system/ansi/plain.ts';
import { isUnderWay } from '../turns/turn.ts';
import { isAfterGap, lastOutputAt, type Times, wasUnwatched } from './age.ts';
import { digestOfEnd } from './conversation-end.ts';
import type { Observation } from './observation.ts';
import { isAnswerUnrecorded, LATE_ANSWER_MS, lastTurnOf, recordedOf } from './turns/last-turn.ts';

/** A transcript can be written a moment after the screen is drawn, or before it. */
const SETTLE_MS = 1500;

/** The last text that readback typed into an agent. It finds the turn where echoes have no mark. */
export type TypedInto = (key: string) => string | undefined;

interface Noted {
  notes: TurnNotes;
  /** The state that the turn left the agent in, and when, where the transcript was read and tells. */
  recorded?: { state: State; at: number } | undefined;
}

export function turnNotesIn(old: KnownAgent | undefined): TurnNotes {
  return {
    lastTurn: old?.lastTurn ?? null,
    lastTurnDetail: old?.lastTurnDetail ?? null,
    lastTurnAt: old?.lastTurnAt ?? null,
    turnEndedAt: old?.turnEndedAt ?? null,
    turnDigest: old?.turnDigest ?? null,
    turnDueAt: old?.turnDueAt ?? null,
  };
}

/** An agent's last turn. Its transcript is read only if it has stopped working, or may have done so unseen. */
export function noteTurn(
  agent: Observation,
  old: KnownAgent | undefined,
  times: Times,
  typedInto: TypedInto,
): Noted {
  const { now } = times;
  const { state } = agent.reading;
  const before = turnNotesIn(old);
  const isUnwatched = wasUnwatched(agent, old, times);
  if (state === 'busy') {
    const turn = isUnwatched ? recordedOf(agent)?.turn : undefined;
    const askedAt = turn?.end ? undefined : turn?.prompt?.at;
    const lastTurnAt = askedAt ?? (before.lastTurn === 'working' && !isUnwatched ? before.lastTurnAt : now);
    const working = { lastTurn: 'working', lastTurnDetail: null, lastTurnAt } as const;
    return {
      notes: { ...before, ...working, turnDigest: null, turnDueAt: null },
      recorded: askedAt === undefined ? undefined : { state, at: askedAt },
    };
  }
  if (state === 'scrolled' || state === 'starting' || state === 'unknown')
    return { notes: { ...before, turnDueAt: null, ...(isUnwatched && UNSEEN) } };

  // A turn that fails at once is never seen busy, so the conversation counts too.
  const turnDigest = digestOfEnd(agent.reading);
  const hasChanged = turnDigest !== before.turnDigest;
  const isDue = before.turnDueAt !== null && now >= before.turnDueAt;
  const isDialogNews = (state === 'blocked') !== (old?.state === 'blocked');
  if (!hasChanged && !isDue && !isDialogNews && !isUnwatched) return { notes: before };

  const { turn, recorded } = lastTurnOf(agent, typedInto(agent.key));
  const outcome = turn?.outcome ?? null;
  const seenAt = isAfterGap(times) ? lastOutputAt(agent) : now;
  const isSameTurn = !hasChanged && isUnderWay(outcome) === isUnderWay(before.lastTurn);
  const lastTurnAt = turn ? (turn.since ?? (isSameTurn ? before.lastTurnAt : null) ?? seenAt) : null;
  const isFresh = (hasChanged || isDialogNews) && now - lastOutputAt(agent) < SETTLE_MS;
  const awaitsRecord =
    now - (lastTurnAt ?? -Infinity) < LATE_ANSWER_MS && isAnswerUnrecorded(agent, recorded);
  return {
    notes: {
      lastTurn: outcome,
      lastTurnDetail: turn?.detail ? oneLine(turn.detail) : null,
      lastTurnAt,
      turnEndedAt: turn && !isUnderWay(outcome) ? lastTurnAt : before.turnEndedAt,
      turnDigest,
      turnDueAt: isFresh || awaitsRecord ? now + SETTLE_MS : null,
    },
    recorded: turn?.since && !isUnderWay(outcome) ? { state: 'idle', at: turn.since } : undefined,
  };
}

/** Other turns may have come since the one that was noted. */
const UNSEEN: Partial<TurnNotes> = {
  lastTurn: null,
  lastTurnDetail: null,
  lastTurnAt: null,
  turnDigest: null,
};

/** A turn that was under way ends with its agent. If nobody watched, it may have ended before. */
export function turnNotesAtExit(old: KnownAgent, isWatched: boolean, now: number): TurnNotes {
  const before = { ...turnNotesIn(old), turnDueAt: null };
  if (!isUnderWay(old.lastTurn)) return before;
  const ended = { ...before, lastTurnAt: now, turnEndedAt: now };
  return isWatched
    ? { ...ended, lastTurn: 'failed', lastTurnDetail: 'the agent exited' }
    : { ...ended, lastTurn: 'unknown', lastTurnDetail: null };
}
