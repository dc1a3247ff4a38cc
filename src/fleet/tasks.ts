import { setImmediate } from 'node:timers/promises';
import type { Reading } from '../agents/reading.ts';
import { oneLine } from '../system/text.ts';
import { type Activity, activityOf, digestOfEnd, fillsScreen, lastEcho } from '../turns/screen.ts';
import type { Turn } from '../turns/turn.ts';
import type { Agent } from './agent.ts';
import type { Observation } from './observation.ts';
import { branchOf, type Repository, repositoryAt } from './repository.ts';
import type { TypedInto } from './turn-notes.ts';
import { lastTurnOf, pastTurnOf, recordedOf, SETTLE_MS } from './turns/last-turn.ts';

/** While an agent works or is scrolled, a queued prompt can start a new turn with nothing in view to say so. */
const UNSEEN_MS = 30_000;
const PREVIEW_CHARS = 200;

/** The starts of an agent's latest prompt and of the answer to it. */
interface Task {
  task: string | null;
  answerPreview: string | null;
}

const NO_TASK: Task = { task: null, answerPreview: null };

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

/** From the transcript, else the screen. `typed` is the last text that readback typed into the agent. */
function readTask(agent: Observation, typed: string | undefined): Task {
  const activity = activityOf(agent.reading);
  if (activity === 'resting') return endedTask(agent, typed);
  const recorded = recordedOf(agent);
  const work = recorded?.work?.isRewound ? undefined : recorded?.work;
  // A scrolled view may show any turn, so only the transcript can tell.
  if (activity === 'hidden')
    return taskOf(work?.prompt?.text, recorded && work && pastTurnOf(work, recorded.transcript));
  // The transcript may not have the new prompt yet.
  const isCurrent = work && !recorded?.transcript.format.isLate && (!work.end || work.awaitsTasks);
  return taskOf((isCurrent ? work.prompt?.text : undefined) ?? shownPrompt(agent, typed), undefined);
}

/** The last echo in view. */
function shownPrompt(agent: Observation, typed: string | undefined): string | undefined {
  const echo = lastEcho(agent, typed);
  if (!echo || echo.isOurs) return echo && typed;
  return agent.reading.history
    .slice(echo.start, echo.end)
    .map(({ text }) => text)
    .join(' ');
}

function endedTask(agent: Observation, typed: string | undefined): Task {
  const { turn, recorded } = lastTurnOf(agent, typed);
  if (recorded) return turn ? taskOf(recorded.work?.prompt?.text, turn) : NO_TASK;
  const prompt = shownPrompt(agent, typed);
  const { task, answerPreview } = taskOf(prompt, turn);
  // An answer that has pushed its echo off the screen may have lost its own start too.
  return { task, answerPreview: answerPreview && prompt === undefined ? `…${answerPreview}` : answerPreview };
}

function taskOf(prompt: string | undefined, turn: Turn | undefined): Task {
  return { task: previewOf(prompt), answerPreview: previewOf(turn?.answer?.text) };
}

function previewOf(text = ''): string | null {
  const characters = [...oneLine(text.trimStart().slice(0, PREVIEW_CHARS * 10))];
  const start = characters.slice(0, PREVIEW_CHARS).join('');
  return characters.length > PREVIEW_CHARS ? `${start}…` : start || null;
}

/** Work between two turns of the event loop, so that a key in the deck never waits behind every transcript. */
const SLICE_MS = 8;
const BRANCH_MS = 2000;
/** A folder seldom comes into a repository, or leaves one. */
const REPOSITORY_MS = 20_000;

interface Checkout {
  repository: Repository | undefined;
  foundTick: number;
  branch: string | null;
  readTick: number;
}

/** Adds what each agent is working on, and where. Only lists need that, so a send never pays for it. */
export class Describer {
  readonly #tasks: Tasks;
  #checkouts = new Map<string, Checkout>();

  constructor(typedInto: TypedInto) {
    this.#tasks = new Tasks(typedInto);
  }

  /** Tasks that are still unread after `budgetMs` are left for the next call. */
  async describe(
    agents: Agent[],
    observations: ReadonlyMap<string, Observation>,
    budgetMs: number,
  ): Promise<Agent[]> {
    const tick = performance.now();
    const checkouts = new Map<string, Checkout>();
    const described: Agent[] = [];
    let sliceTick = tick;
    for (const agent of agents) {
      if (performance.now() - sliceTick >= SLICE_MS) {
        await setImmediate();
        sliceTick = performance.now();
      }
      const { key, cwd } = agent;
      if (cwd && !checkouts.has(cwd)) checkouts.set(cwd, checkoutAt(cwd, this.#checkouts.get(cwd), tick));
      const observation = observations.get(key);
      const mayRead = performance.now() - tick < budgetMs;
      const { task, answerPreview } = observation ? this.#tasks.of(observation, mayRead) : NO_TASK;
      const { repository, branch = null } = checkouts.get(cwd) ?? {};
      described.push({ ...agent, task, answerPreview, repository: repository?.name ?? null, branch });
    }
    this.#checkouts = checkouts;
    this.#tasks.keepOnly(observations);
    return described;
  }
}

function checkoutAt(folder: string, old: Checkout | undefined, tick: number): Checkout {
  if (old && tick - old.readTick < BRANCH_MS) return old;
  const { repository, foundTick } =
    old && tick - old.foundTick < REPOSITORY_MS ? old : { repository: repositoryAt(folder), foundTick: tick };
  return { repository, foundTick, branch: repository ? branchOf(repository) : null, readTick: tick };
}
