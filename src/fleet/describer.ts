import { setImmediate } from 'node:timers/promises';
import type { Agent } from './agent.ts';
import type { Observation } from './observation.ts';
import { branchOf, type Repository, repositoryAt } from './repository.ts';
import { NO_TASK, Tasks } from './tasks.ts';
import type { TypedInto } from './turn-notes.ts';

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
