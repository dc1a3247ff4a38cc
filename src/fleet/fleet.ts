import type { KnownAgent } from '../ledger/known-agents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { batched } from '../system/batch.ts';
import { type Failure, isFailure, orElse } from '../system/errors.ts';
import { isRunning, processTable } from '../system/processes/processes.ts';
import { momentOn, systemClock } from '../system/time.ts';
import { capturePanes, listPanes, type Pane } from '../system/tmux/panes.ts';
import type { Tmux } from '../system/tmux/tmux.ts';
import { isAfterGap, SURVEY_STEP_MS } from './age.ts';
import type { Agent } from './agent.ts';
import {
  type AgentList,
  buildAgentList,
  type LiveAgent,
  type Occasion,
  updateAgentList,
} from './agent-list.ts';
import { findAgent } from './agent-process.ts';
import { Describer } from './describer.ts';
import { identifyDialogs } from './dialogs.ts';
import { restoreNames } from './names.ts';
import { type Observation, observeAll } from './observation.ts';
import type { Profiles } from './profiles.ts';
import { Roster } from './started/roster.ts';
import { type Sweep, Sweeper } from './sweeper.ts';
import type { TypedInto } from './turn-notes.ts';
import { OpenTurns } from './turns/open-turns.ts';
import { UsageLimits } from './usage-limits.ts';

const RENAME_LAG_MS = 2000;

export interface Survey {
  agents: Agent[];
  /** The screen of each live agent, by key. */
  observations: Map<string, Observation>;
  /** Panes that hold no agent. */
  otherPanes: Pane[];
  /** Set where no server is running. The agents that it had are then listed as exited. */
  noServer: Failure | null;
}

/** The agents of one tmux server. */
export class Fleet {
  readonly #tmux: Tmux;
  readonly #ledger: Ledger;
  readonly #limits: UsageLimits;
  readonly #openTurns = new OpenTurns();
  readonly #profiles: Profiles;
  readonly #roster: Roster;
  readonly #typedInto: TypedInto = (key) => this.#ledger.messages.lastTypedText(key);
  readonly #describer = new Describer(this.#typedInto);
  #sweeper: Sweeper;
  /** Those by which the kept screens were read. */
  #readBy: Profiles['all'] | undefined;
  /** The last write to the ledger by another process that was noticed, and when. */
  #others = { version: -1, at: 0 };
  /** From the last survey. */
  #list: AgentList | undefined;
  /** The latest looks, kept so that a screen that stands still is classified once. */
  #lastObserved = new Map<string, Observation>();
  readonly #look = batched(async (requests: { id: string; isScreenOnly: boolean }[]) => {
    const ids = requests.map(({ id }) => id);
    const screenOnly = new Set(ids);
    for (const { id, isScreenOnly } of requests) if (!isScreenOnly) screenOnly.delete(id);
    await this.#followProfiles();
    const moment = momentOn(systemClock);
    const { found: captures } = await withServer(capturePanes(this.#tmux, [...new Set(ids)]), new Map());
    const seen = observeAll(captures, this.#profiles, moment, (id) => this.#lastObserved.get(id), screenOnly);
    this.#lastObserved = seen;
    return ids.map((id) => seen.get(id));
  });

  constructor(tmux: Tmux, ledger: Ledger, profiles: Profiles) {
    this.#profiles = profiles;
    this.#tmux = tmux;
    this.#ledger = ledger;
    this.#roster = new Roster(tmux, ledger);
    this.#sweeper = new Sweeper(tmux, profiles);
    this.#limits = new UsageLimits(ledger);
  }

  /** A fresh look at one agent. Undefined once it has gone, whoever has its pane now. `isScreenOnly` spares a `ps`. */
  async look(
    { key, pane }: Pick<Agent, 'key' | 'pane'>,
    { isScreenOnly = false }: { isScreenOnly?: boolean } = {},
  ): Promise<Observation | undefined> {
    const observation = await this.#look({ id: pane, isScreenOnly });
    if (observation?.key !== key) return undefined;
    return this.#completed([observation])[0];
  }

  /** Who is there, without reading any screen: enough to resolve a target. States are the last ones seen. */
  async listAgents(): Promise<Pick<Survey, 'agents' | 'noServer'> & { panes: Pane[] }> {
    await this.#followProfiles();
    // Whoever asks may be about to use a name, or has just given one: the next survey should agree.
    this.relist();
    const { found: panes, noServer } = await withServer(listPanes(this.#tmux), []);
    const table = processTable();
    const running = panes.flatMap((pane) => findAgent(pane, table, this.#profiles) ?? []);
    const list = await this.#buildList(running, panes, this.#occasion());
    this.#save(list);
    await this.#roster.follow(panes);
    return { agents: this.#roster.complete(list.agents), panes, noServer };
  }

  /** Every agent and its screen. Only panes that can have changed since the last look are captured. */
  async survey(): Promise<Survey> {
    await this.#followProfiles();
    this.#relistIfRenamed();
    const nothing: Sweep = { running: [], otherPanes: [], wasListed: true };
    const { found, noServer } = await withServer(this.#sweeper.sweep(), nothing);
    const { otherPanes, wasListed } = found;
    const running = this.#completed(found.running);
    if (noServer) this.relist();
    const occasion = this.#occasion();
    const last = wasListed || isAfterGap(occasion) ? undefined : this.#list;
    const list =
      (last && updateAgentList(last, running, occasion)) ??
      (await this.#buildList(running, otherPanes, occasion));
    this.#list = list;
    this.#save(list);
    const { socket, now, surveyedAt } = occasion;
    if (running.length > 0 && Math.abs(now - surveyedAt) >= SURVEY_STEP_MS)
      this.#remember((known) => known.noteSurvey(socket, now));
    const observations = new Map(running.map((each) => [each.key, each]));
    if (wasListed) await this.#roster.follow([...running.map(({ pane }) => pane), ...otherPanes]);
    return { agents: this.#roster.complete(list.agents), observations, otherPanes, noServer };
  }

  /** The survey, with each agent's task, answer, repository and branch. */
  async describe(seen: Survey, budgetMs = Infinity): Promise<Survey> {
    return { ...seen, agents: await this.#describer.describe(seen.agents, seen.observations, budgetMs) };
  }

  /** Somebody has looked at the agent's turns that had ended by then. */
  markRead(key: string, upTo: number): void {
    // A full disk must not keep an answer from whoever asked for it.
    orElse(undefined, isFailure, () => this.#remember((known) => known.markRead(key, upTo)));
    this.#list = undefined;
  }

  /** Makes the next survey list the panes in full, as it must after a change to a pane's options. */
  relist(): void {
    this.#sweeper.relist();
  }

  /** With what a screen alone cannot tell: its dialog's id, whether its usage limit has passed, and an open turn. */
  #completed(observations: Observation[]): Observation[] {
    return identifyDialogs(
      this.#ledger,
      observations.map((observation) =>
        this.#openTurns.apply(this.#roster.apply(this.#limits.apply(observation))),
      ),
    );
  }

  /** After an edit to a profile, a screen that has stood still may read differently, or hold an agent at last. */
  async #followProfiles(): Promise<void> {
    await this.#profiles.reload();
    if (this.#readBy === this.#profiles.all) return;
    this.#readBy = this.#profiles.all;
    this.#lastObserved = new Map();
    this.#list = undefined;
    this.#sweeper = new Sweeper(this.#tmux, this.#profiles);
  }

  /** Another process that names or forgets an agent writes to the ledger, which is cheaper to ask than tmux. */
  #relistIfRenamed(): void {
    const version = this.#ledger.db.othersRevision();
    if (version === this.#others.version || Date.now() - this.#others.at < RENAME_LAG_MS) return;
    this.#others = { version, at: Date.now() };
    this.relist();
  }

  async #buildList(running: LiveAgent[], otherPanes: Pane[], occasion: Occasion): Promise<AgentList> {
    const known = this.#ledger.knownAgents.on(this.#tmux.socket);
    const { named, hasRenamed } = await restoreNames(this.#tmux, running, otherPanes, known);
    if (hasRenamed) this.relist();
    // It still runs, but its profile file is broken or gone.
    const lacksProfile = ({ kind, pid }: KnownAgent): boolean => !this.#profiles.of(kind) && isRunning(pid);
    return buildAgentList(named, known, occasion, lacksProfile);
  }

  #occasion(): Occasion {
    const { socket } = this.#tmux;
    const surveyedAt = this.#ledger.knownAgents.surveyedAt(socket);
    return { socket, now: Date.now(), surveyedAt, typedInto: this.#typedInto };
  }

  #save({ changed, forgotten }: AgentList): void {
    if (changed.length + forgotten.length === 0) return;
    this.#remember((known) => {
      for (const entry of changed) known.put(entry);
      for (const key of forgotten) known.remove(key);
    });
  }

  /** A power cut would end these agents too, so nothing is gained by waiting for the disk. */
  #remember(write: (known: Ledger['knownAgents']) => void): void {
    const { db, knownAgents } = this.#ledger;
    if (!db.readOnly) db.unsynced(() => write(knownAgents));
  }
}

async function withServer<Found>(
  work: Promise<Found>,
  fallback: Found,
): Promise<{ found: Found; noServer: Failure | null }> {
  try {
    return { found: await work, noServer: null };
  } catch (error) {
    if (isFailure(error) && error.code === 'no-server') return { found: fallback, noServer: error };
    throw error;
  }
}
