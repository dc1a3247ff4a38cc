import { setImmediate } from 'node:timers/promises';
import type { Reading } from '../agents/reading.ts';
import { activityOf, digestOfEnd, fillsScreen } from '../turns/screen.ts';
import { lastOutputAt } from './age.ts';
import type { Agent } from './agent.ts';
import type { Observation } from './observation.ts';
import { branchOf, repositoryAt } from './repository.ts';
import type { TypedInto } from './turn-notes.ts';
import { SETTLE_MS } from './turns/last-turn.ts';
import { NO_TASK, readTask, shownPrompt, type Task } from './turns/task.ts';

/** Work between two turns of the event loop, so that a key in the deck never waits behind every transcript. */
const SLICE_MS = 8;
/** While an agent works or is scrolled, a queued prompt can start a new turn with nothing in view to say so. */
const UNSEEN_MS = 30_000;
const CHECKOUT_MS = 2000;

type Checkout = Pick<Agent, 'repository' | 'branch'>;

interface KeptTask extends Task {
  reading: Reading;
  wasUnderWay: boolean;
  /** What the screen showed of the turn. While that stays the same, so does the task. */
  sign: string;
  dueTick: number;
}

/** Adds what each agent is working on, and where. Only lists need that, so a send never pays for it. */
export class Describer {
  readonly #typedInto: TypedInto;
  /** By agent. Never in the ledger: a prompt may hold a secret. */
  readonly #tasks = new Map<string, KeptTask>();
  #checkouts = { tick: 0, byFolder: new Map<string, Checkout>() };

  constructor(typedInto: TypedInto) {
    this.#typedInto = typedInto;
  }

  /** Tasks that are still unread after `budgetMs` are left for the next call. */
  async describe(
    agents: Agent[],
    observations: Map<string, Observation>,
    budgetMs: number,
  ): Promise<Agent[]> {
    const tick = performance.now();
    if (tick - this.#checkouts.tick >= CHECKOUT_MS) this.#checkouts = { tick, byFolder: new Map() };
    const described: Agent[] = [];
    let sliceTick = tick;
    for (const agent of agents) {
      if (performance.now() - sliceTick >= SLICE_MS) {
        await setImmediate();
        sliceTick = performance.now();
      }
      const observation = observations.get(agent.key);
      const mayRead = performance.now() - tick < budgetMs;
      const { task, answerPreview } = observation ? this.#taskOf(observation, mayRead) : NO_TASK;
      described.push({ ...agent, task, answerPreview, ...this.#checkoutAt(agent.cwd) });
    }
    for (const key of this.#tasks.keys()) if (!observations.has(key)) this.#tasks.delete(key);
    return described;
  }

  #checkoutAt(folder: string): Checkout {
    const known = this.#checkouts.byFolder.get(folder);
    if (known) return known;
    const found = repositoryAt(folder);
    const checkout = { repository: found?.name ?? null, branch: found ? branchOf(found) : null };
    this.#checkouts.byFolder.set(folder, checkout);
    return checkout;
  }

  /** It is read again only when the screen suggests another. Without `mayRead`, that is left for a later call. */
  #taskOf(agent: Observation, mayRead: boolean): Task {
    const { key, reading, tick } = agent;
    const kept = this.#tasks.get(key);
    const sign = kept?.reading === reading ? kept.sign : signOf(agent);
    if (kept?.sign === sign) {
      kept.reading = reading;
      if (tick < kept.dueTick || !mayRead) return kept;
    }
    if (!mayRead) return { ...NO_TASK, task: kept?.task ?? null };

    const activity = activityOf(reading);
    const isNews = kept?.sign !== sign;
    const { task, answerPreview } = readTask(agent, this.#typedInto(key));
    // A long answer pushes the echo off the screen, and so does a dialog.
    const isPushedOff = (!isNews || kept?.wasUnderWay) && (activity !== 'resting' || fillsScreen(agent));
    const laterMs = activity === 'working' || activity === 'hidden' ? UNSEEN_MS : Infinity;
    const isSettled = kept === undefined && agent.at - lastOutputAt(agent) > SETTLE_MS;
    const next = {
      task: task ?? (isPushedOff ? (kept?.task ?? null) : null),
      answerPreview,
      reading,
      wasUnderWay: activity === 'working' || activity === 'dialog',
      sign,
      dueTick: tick + (isNews && !isSettled ? SETTLE_MS : laterMs),
    };
    this.#tasks.set(key, next);
    return next;
  }
}

function signOf(agent: Observation): string {
  const { reading } = agent;
  const activity = activityOf(reading);
  if (activity === 'resting') return `${activity} ${digestOfEnd(reading)}`;
  if (activity !== 'working') return activity;
  return `${activity} ${reading.queue.length} ${shownPrompt(agent, undefined)?.slice(0, 20)}`;
}
