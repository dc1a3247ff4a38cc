import type { State } from '../agents/reading.ts';
import type { KnownAgent, TurnNotes } from '../ledger/known-agents.ts';
import { oneLine } from '../system/text.ts';
import { judge, turnIn } from '../turns/judge.ts';
import { activityOf, digestOfEnd, mayStreamUnseen } from '../turns/screen.ts';
import { endsWithQuestion, isUnderWay, type Turn, WORKING } from '../turns/turn.ts';
import { isAfterGap, lastOutputAt, type Times, wasUnwatched } from './age.ts';
import type { Observation } from './observation.ts';
import { awaitsRecord, lastTurnOf, recordedOf, SETTLE_MS } from './turns/last-turn.ts';

/** A shell can turn out to be a server, or end, with nothing on the screen to say so. */
const TASKS_MS = 10_000;

/** Other turns may have come since the one that was noted. */
const UNSEEN: Partial<TurnNotes> = {
  ...notesOf(undefined),
  lastTurnAt: null,
  turnDigest: null,
};

/** The last text that readback typed into an agent. It finds the turn where echoes have no mark. */
export type TypedInto = (key: string) => string | undefined;

interface Noted {
  notes: TurnNotes;
  /** The state that the turn left the agent in, and when, where the transcript was read and tells. */
  recorded?: { state: State; at: number } | undefined;
}

/** An agent's last turn. Its transcript is read only if it has stopped working, or may have done so unseen. */
export function noteTurn(
  agent: Observation,
  old: KnownAgent | undefined,
  times: Times,
  typedInto: TypedInto,
): Noted {
  const { now } = times;
  const { state } = agent.reading.live ?? agent.reading;
  const before = turnNotesIn(old);
  const isUnwatched = wasUnwatched(agent, old, times);
  if (state === 'busy') {
    const work = isUnwatched ? recordedOf(agent)?.work : undefined;
    const askedAt = work?.end ? undefined : work?.prompt?.at;
    const lastTurnAt = askedAt ?? (before.lastTurn === 'working' && !isUnwatched ? before.lastTurnAt : now);
    const working = { ...notesOf(WORKING), lastTurnAt };
    return {
      notes: { ...before, ...working, turnDigest: null, turnDueAt: null },
      recorded: askedAt === undefined ? undefined : { state, at: askedAt },
    };
  }
  const noNews = { notes: { ...before, turnDueAt: null, ...(isUnwatched && UNSEEN) } };
  if (state === 'scrolled' || state === 'starting' || state === 'unknown') return noNews;

  // A turn that fails at once is never seen busy, so the conversation counts too.
  const turnDigest = digestOfEnd(agent.reading);
  const hasChanged = turnDigest !== before.turnDigest;
  const isDue = before.turnDueAt !== null && now >= before.turnDueAt;
  const isDialogNews = (state === 'blocked') !== (old?.state === 'blocked');
  if (!hasChanged && !isDue && !isDialogNews && !isUnwatched) return { notes: before };

  const { turn: judged, recorded } = lastTurnOf(agent, typedInto(agent.key));
  // With no transcript, a person's menu hides the turn as a scrolled view does.
  if (!recorded && activityOf(agent.reading) === 'hidden') return noNews;
  const isFresh = (hasChanged || isDialogNews) && now - lastOutputAt(agent) < SETTLE_MS;
  // One look cannot tell whether such a reply has ended. The next, which is then due, can.
  const turn = judged && isFresh && !recorded && mayStreamUnseen(agent.reading) ? WORKING : judged;
  const outcome = turn?.outcome ?? null;
  const seenAt = isAfterGap(times) ? lastOutputAt(agent) : now;
  const isSameTurn = !hasChanged && isUnderWay(outcome) === isUnderWay(before.lastTurn);
  const lastTurnAt = turn ? (turn.since ?? (isSameTurn ? before.lastTurnAt : null) ?? seenAt) : null;
  const isLate = lastTurnAt !== null && awaitsRecord(agent, recorded, now - lastTurnAt);
  return {
    notes: {
      ...notesOf(turn),
      lastTurnAt,
      turnEndedAt: turn && !isUnderWay(outcome) ? lastTurnAt : before.turnEndedAt,
      turnDigest,
      turnDueAt:
        isFresh || isLate ? now + SETTLE_MS : turn?.waitsFor === 'background' ? now + TASKS_MS : null,
    },
    recorded: turn?.since && !isUnderWay(outcome) ? { state: 'idle', at: turn.since } : undefined,
  };
}

/** A turn that was under way ends with its agent. If nobody watched, it may have ended before. */
export function turnNotesAtExit(old: KnownAgent, isWatched: boolean, now: number): TurnNotes {
  const before = { ...turnNotesIn(old), turnDueAt: null };
  if (!isUnderWay(old.lastTurn)) return before;
  const turn = turnIn(judge({ work: undefined, screen: undefined, mayHaveEnded: !isWatched }));
  return { ...before, ...notesOf(turn), lastTurnAt: now, turnEndedAt: now };
}

function notesOf(turn: Turn | undefined): Omit<TurnNotes, 'lastTurnAt' | `turn${string}`> {
  return {
    lastTurn: turn?.outcome ?? null,
    lastTurnDetail: turn?.detail ? oneLine(turn.detail) : null,
    failure: turn?.failure ?? null,
    waitsFor: turn?.waitsFor ?? null,
    resumesAt: turn?.resumesAt ?? null,
    answerAsks: turn?.outcome === 'answered' && endsWithQuestion(turn.answer?.text ?? '') ? 1 : 0,
  };
}

export function turnNotesIn(old: KnownAgent | undefined): TurnNotes {
  return {
    lastTurn: old?.lastTurn ?? null,
    lastTurnDetail: old?.lastTurnDetail ?? null,
    lastTurnAt: old?.lastTurnAt ?? null,
    failure: old?.failure ?? null,
    waitsFor: old?.waitsFor ?? null,
    resumesAt: old?.resumesAt ?? null,
    answerAsks: old?.answerAsks ?? 0,
    turnEndedAt: old?.turnEndedAt ?? null,
    turnDigest: old?.turnDigest ?? null,
    turnDueAt: old?.turnDueAt ?? null,
  };
}
