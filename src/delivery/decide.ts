import { isUnknownMarker } from '../agents/pasted.ts';
import { BUSY_BY_FILE } from '../agents/reading.ts';
import { oneLine } from '../system/text.ts';
import type { Tick } from '../system/time.ts';
import { type Action, keyFor, type Look, mayBeDrawingPaste, mayBeHalfDrawn, REDRAW_MS } from './attempt.ts';
import { type Cause, quoted, type Reason } from './cause.ts';
import type { Attempt, Stalled } from './progress.ts';

/** How long to wait for our text to show, and again for evidence. */
const WAIT_MS = 5000;
/** How long an agent gets to act on a key before it is pressed again. */
const REPRESS_MS = 1500;
/** How long an agent's files get to agree with a screen that is at rest. */
const LATE_FILE_MS = 3000;
/** No write rests on a look that began longer ago than this. */
export const FRESH_MS = 1000;
const MAX_PRESSES = 3;

interface Situation extends Look {
  attempt: Attempt;
  now: Tick;
}

/** A guard holds a send back by returning what to do instead. */
type Guard = (situation: Situation) => Action | false;
export type Guards = Record<
  'beforeAnyWrite' | 'beforePaste' | 'beforePress' | 'beforeAnotherPress',
  Record<string, Guard>
>;

export const GUARDS: Guards = {
  beforeAnyWrite: {
    inputOff: (s) => s.inputOff && giveUp(s, 'input-off'),
    scrolled: (s) => s.reading.state === 'scrolled' && awaitWholeFrame(s, giveUp(s, 'scrolled')),
    blocked: (s) =>
      s.reading.state === 'blocked' && awaitWholeFrame(s, giveUp(s, 'blocked', causeOfBlock(s.reading))),
    starting: (s) => s.reading.state === 'starting' && awaitWholeFrame(s, giveUp(s, 'starting')),
    unknown: (s) => s.reading.state === 'unknown' && awaitWholeFrame(s, giveUp(s, 'unknown')),
    staleLook: (s) =>
      s.now - s.tick > FRESH_MS &&
      (s.now - s.attempt.since < 3 * WAIT_MS ? lookAgain(s) : giveUp(s, 'unknown')),
  },
  beforePaste: {
    busy: (s) => awaitLateFile(s) || (refusesBusy(s) && giveUp(s, 'busy')),
    leftover: (s) => s.leftover && clearLeftover(s),
    draft: (s) => (s.reading.state === 'draft' || Boolean(s.reading.draft)) && giveUp(s, 'draft'),
  },
  beforePress: {
    notShown: (s) => !s.reading.draft && waitThen(s, WAIT_MS, giveUp(s, 'not-shown')),
    notOurs: (s) =>
      Boolean(s.reading.draft) &&
      s.location !== 'box' &&
      (isRedrawing(s) ? lookAgain(s) : giveUp(s, 'draft', causeOfDraft(s))),
    // A frozen agent reads the earlier paste together with ours, and a full box would show only the end of the two.
    mayHideLostPaste: (s) => s.reading.draftClipped && Boolean(s.followsLostPaste) && giveUp(s, 'draft'),
    turnedBusy: (s) => refusesBusy(s) && waitThen(s, WAIT_MS, giveUp(s, 'busy')),
    justPasted: (s) => pauseLeft(s) > 0 && { do: 'look', afterMs: pauseLeft(s) },
    unrecorded: (s) => !s.attempt.armed && { do: 'arm' },
  },
  beforeAnotherPress: {
    inherited: (s) => s.attempt.inherited && awaitEvidence(s),
    onceBusy: (s) => s.attempt.busySeen && awaitEvidence(s),
    // The agent took it, and a person has recalled it into the box.
    echoed: (s) => s.attempt.echoSeen && awaitEvidence(s),
    // Cursor keeps sent text in its box. Press again only if we saw, with no gap, that nothing else changed.
    mayBeKept: (s) => Boolean(s.attempt.input.keepsSentText) && s.attempt.mayHaveWorked && awaitEvidence(s),
    tooSoon: (s) => s.tick - s.attempt.since < REPRESS_MS && lookAgain(s),
    // A frozen agent will still read the key. Cursor would send its text once for each, and no agent has ignored it.
    keyUnread: (s) => (s.attempt.input.keepsSentText || s.attempt.presses >= MAX_PRESSES) && awaitKeyRead(s),
    enough: (s) =>
      s.attempt.presses >= MAX_PRESSES &&
      (s.location === 'box' ? end({ status: 'inbox', reason: 'not-submitted' }) : awaitEvidence(s)),
  },
};

/**
 * The next step of a send that is not yet proven, given all that it has seen. It writes only when no guard
 * objects. `look` is undefined once the agent has gone.
 */
export function decide(attempt: Attempt, look: Look | undefined, now: Tick, guards: Guards = GUARDS): Action {
  if (!look) return end({ status: attempt.presses > 0 ? 'unconfirmed' : 'inbox', reason: 'exited' });
  const situation: Situation = { ...look, attempt, now };
  if (look.location === 'queue') {
    const pending = end({ status: 'pending', reason: 'queued' });
    // Some agents pass every message through their queue, even when idle.
    return attempt.busyAtPress ? pending : waitThen(situation, WAIT_MS, pending);
  }

  const objection = (...stages: (keyof Guards)[]): Action | undefined => {
    for (const guard of stages.flatMap((stage) => Object.values(guards[stage]))) {
      const action = guard(situation);
      if (action) return action;
    }
    return undefined;
  };
  const press: Action = { do: 'press', key: keyFor(attempt) };

  if (attempt.pastedAt === null) return objection('beforeAnyWrite', 'beforePaste') ?? { do: 'paste' };
  if (attempt.presses === 0) return objection('beforeAnyWrite', 'beforePress') ?? press;
  return objection('beforeAnotherPress', 'beforeAnyWrite', 'beforePress') ?? press;
}

function causeOfBlock({ rule, question }: Situation['reading']): Cause | null {
  return rule === 'usage-limit' ? { is: 'usage-limit', notice: question } : quoted(question);
}

/** After a press the agent may have taken the message, so it can no longer end as `inbox`. */
function giveUp(situation: Situation, reason: Reason, cause: Cause | null = null): Action {
  return situation.attempt.presses > 0 ? awaitEvidence(situation) : end({ status: 'inbox', reason, cause });
}

function causeOfDraft({ reading: { draft }, attempt }: Situation): Cause | null {
  return draft && isUnknownMarker(draft, attempt.input)
    ? { is: 'unknown-marker', shown: oneLine(draft) }
    : null;
}

function awaitEvidence(situation: Situation): Action {
  const { busyAtPress, input } = situation.attempt;
  // In any other agent, text that is still in the box was not queued: Gemini's Tab may have moved the focus.
  if (busyAtPress && input.keepsSentText && situation.location === 'box') {
    return waitThen(situation, REPRESS_MS, end({ status: 'pending', reason: 'queued' }));
  }
  return waitThen(situation, WAIT_MS, end({ status: 'unconfirmed', reason: 'no-echo' }));
}

function awaitKeyRead(situation: Situation): Action | false {
  const { attempt, location, reading, inputOff, now, tick } = situation;
  const { probed } = attempt;
  if (!probed) {
    const takesKeys = location === 'box' && reading.state === 'draft' && !inputOff && now - tick <= FRESH_MS;
    return takesKeys ? { do: 'probe' } : awaitEvidence(situation);
  }
  if (!probed.isAwake) return awaitEvidence(situation);
  // It may have woken just now, and have yet to draw the turn that the key began.
  return tick - probed.at < REDRAW_MS && lookAgain(situation);
}

function awaitWholeFrame(situation: Situation, stop: Action): Action {
  const { attempt, reading } = situation;
  if (mayBeDrawingPaste(reading, attempt.pastedAt)) return waitThen(situation, WAIT_MS, stop);
  return mayBeHalfDrawn(reading) && isRedrawing(situation) ? lookAgain(situation) : stop;
}

/** The clear key takes a line at a time, so it is pressed again for as long as the leftover shrinks. */
function clearLeftover(situation: Situation): Action {
  const { attempt, reading } = situation;
  if (attempt.cleared !== reading.draft) return { do: 'clear', key: 'Ctrl-U' };
  return waitThen(situation, REPRESS_MS, giveUp(situation, 'draft'));
}

/** Qwen Code records a turn's end after it has drawn it. A send in that gap would take an idle agent for busy. */
function awaitLateFile(situation: Situation): Action | false {
  const { attempt, reading, tick } = situation;
  const mayBeLate = Object.values<string>(BUSY_BY_FILE).includes(reading.rule) && !reading.draft;
  return mayBeLate && tick - attempt.since < LATE_FILE_MS && lookAgain(situation);
}

function refusesBusy({ attempt, reading }: Situation): boolean {
  if (reading.state !== 'busy') return false;
  if (reading.queueUnsafe && !attempt.insistsOnQueue) return true;
  return attempt.ifBusy === 'inbox' || reading.cannotQueue === true;
}

function isRedrawing({ attempt, tick }: Situation): boolean {
  return tick - (attempt.unclearSince ?? tick) < REDRAW_MS;
}

function pauseLeft({ attempt, now }: Situation): number {
  return Math.max(0, (attempt.pastedAt ?? now) + attempt.input.pauseMs - now);
}

function waitThen(situation: Situation, limitMs: number, action: Action): Action {
  return situation.tick - situation.attempt.since < limitMs ? lookAgain(situation) : action;
}

/** Most agents answer within tens of milliseconds, so looks start close together and then spread out. */
function lookAgain({ attempt, now }: Situation): Action {
  return { do: 'look', afterMs: Math.min(100, Math.max(4, (now - attempt.since) / 8)) };
}

function end(result: Stalled): Action {
  return { do: 'end', result };
}
