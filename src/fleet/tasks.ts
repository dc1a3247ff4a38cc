import type { Reading } from '../agents/reading.ts';
import { digestOfEnd } from './conversation-end.ts';
import type { Observation } from './observation.ts';
import type { TypedInto } from './turn-notes.ts';
import { type Activity, activityOf } from './turns/activity.ts';
import { fillsScreen } from './turns/rows.ts';
import { NO_TASK, readTask, shownPrompt, type Task } from './turns/task.ts';

/** A transcript can be written a moment after the screen is drawn. */
const SETTLE_MS = 1500;
/** While an agent works or is scrolled, a queued prompt can start a new turn with nothing in view to say so. */
const UNSEEN_MS = 30_000;

interface Kept extends Task {
  reading: Reading;
  activity: Activity;
  /** What the screen showed of the turn. While that stays the same, so does the task. */
  sign: string;
  dueTick: number;
}

/** Each agent's task, read again only when its screen suggests another. Kept in memory: a prompt may hold a secret. */
export class Tasks {
  readonly #typedInto: TypedInto;
  readonly #kept = new Map<string, Kept>();

  constructor(typedInto: TypedInto) {
    this.#typedInto = typedInto;
  }

  /** Without `mayRead`, whatever needs reading is left for a later call. */
  of(agent: Observation, mayRead: boolean): Task {
    const { key, reading, tick } = agent;
    const kept = this.#kept.get(key);
    const sign = kept?.reading === reading ? kept.sign : signOf(agent);
    if (kept?.sign === sign) {
      kept.reading = reading;
      if (tick < kept.dueTick || !mayRead) return kept;
    }
    if (!mayRead) return { ...NO_TASK, task: kept?.task ?? null };

    const activity = activityOf(reading);
    const isNews = kept?.sign !== sign;
    const { task, answerPreview } = readTask(agent, this.#typedInto(key));
    const isSameTurn = !isNews || kept?.activity === 'working' || kept?.activity === 'dialog';
    // A long answer pushes the echo off the screen, and so does a dialog.
    const isPushedOff = isSameTurn && (activity !== 'resting' || fillsScreen(agent));
    const laterMs = activity === 'working' || activity === 'hidden' ? UNSEEN_MS : Infinity;
    // tmux gives the time of the last output in whole seconds.
    const isSettled = kept === undefined && agent.at - (agent.pane.activity + 1) * 1000 > SETTLE_MS;
    const next = {
      task: task ?? (isPushedOff ? (kept?.task ?? null) : null),
      answerPreview,
      reading,
      activity,
      sign,
      dueTick: tick + (isNews && !isSettled ? SETTLE_MS : laterMs),
    };
    this.#kept.set(key, next);
    return next;
  }

  keepOnly(live: ReadonlyMap<string, unknown>): void {
    for (const key of this.#kept.keys()) if (!live.has(key)) this.#kept.delete(key);
  }
}

function signOf(agent: Observation): string {
  const { reading } = agent;
  const activity = activityOf(reading);
  if (activity === 'resting') return `${activity} ${digestOfEnd(reading)}`;
  if (activity !== 'working') return activity;
  return `${activity} ${reading.queue.length} ${shownPrompt(agent, undefined)?.slice(0, 20)}`;
}
