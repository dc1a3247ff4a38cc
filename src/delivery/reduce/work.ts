import { isDeepStrictEqual } from 'node:util';
import { isUnderWay } from '../../turns/turn.ts';
import type { WorkEvent } from '../events.ts';
import type { Message } from '../message.ts';
import type { Work } from '../progress.ts';
import { isSupervised, ownTurnOf, withOwnTurn, workOf } from '../work.ts';
import type { EventOf, Reducers } from './change.ts';
import { turnSeen } from './evidence.ts';

export const WORK_REDUCERS: Reducers<WorkEvent | EventOf<'turn-seen'>> = {
  /** Whichever process comes upon the end of a turn, that alone answers no work that has a check to pass. */
  'turn-seen'(message, event) {
    if (!isSupervised(message)) return turnSeen(message, event);
    const [before, turn] = [ownTurnOf(message), ownTurnOf(turnSeen(withOwnTurn(message), event))];
    if (!turn || isDeepStrictEqual(turn, before)) return message;
    const noted = amendWork(message, { turn });
    return turn.outcome === before?.outcome ? noted : reopen(noted, event.at);
  },

  'work-judged'(message, { at, standing }) {
    const { progress, updatedAt } = message;
    if (progress.status !== 'delivered' || !isUnderWay(progress.outcome)) return message;
    const isNews = standing.outcome !== progress.outcome || standing.outcomeDetail !== progress.outcomeDetail;
    const judged = { ...progress, ...standing, work: progress.work ?? workOf(message) };
    if (isDeepStrictEqual(judged, progress)) return message;
    return { ...message, progress: judged, updatedAt: isNews ? at : updatedAt };
  },

  'work-reopened'(message, { at, rechecks }) {
    const { checks = [] } = workOf(message) ?? {};
    return reopen(rechecks ? amendWork(message, { checks: checks.slice(0, -1) }) : message, at);
  },

  'followed-up'(message, { at, id }) {
    const { options } = message;
    const followUps = [...(options.followUps ?? []), id];
    return reopen({ ...message, options: { ...options, followUps } }, at);
  },

  linked: (message, { links }) => ({ ...message, options: { ...message.options, ...links } }),

  /** The first result for an ending stands. */
  checked(message, { result }) {
    const { checks = [] } = workOf(message) ?? {};
    if (checks.some(({ of, isEarly }) => of === result.of && isEarly === result.isEarly)) return message;
    return amendWork(message, { checks: [...checks, result] });
  },

  interrupting: (message, { at, of, stage }) => amendWork(message, { interrupt: { of, stage, at } }),

  'recovery-called-off': (message, { by }) =>
    workOf(message)?.calledOff ? message : amendWork(message, { calledOff: by }),
};

function amendWork(message: Message, changes: Partial<Work>): Message {
  const { progress } = message;
  const work = workOf(message);
  if (progress.status !== 'delivered' || !work) return message;
  return { ...message, progress: { ...progress, work: { ...work, ...changes } } };
}

/** Work that had gone wrong is under way again, until it is next judged. An answer is final. */
function reopen(message: Message, at: number): Message {
  const { progress } = message;
  if (progress.status !== 'delivered' || isUnderWay(progress.outcome) || progress.outcome === 'answered')
    return message;
  const work = progress.remote ? undefined : workOf(message);
  const working = { outcome: 'working', outcomeDetail: null, failure: null, answer: null } as const;
  return { ...message, progress: { ...progress, ...working, work, outcomeAt: at }, updatedAt: at };
}
