import { PROFILES, profileOf } from '../agents/profiles.ts';
import { batched } from '../batch.ts';
import { momentOn, systemClock } from '../clock.ts';
import { Failure, ignoreFailure, orElse, Refusal } from '../errors.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { foregroundOf } from '../processes/foreground.ts';
import { isRunning, processTable } from '../processes/processes.ts';
import type { Frame } from '../screen/frame.ts';
import { capturePanes, listPanes, namePane, type Pane } from '../tmux/panes.ts';
import type { Tmux } from '../tmux/tmux.ts';
import { isAfterGap, SURVEY_STEP_MS, type Times } from './age.ts';
import type { Agent } from './agent.ts';
import { type AgentList, buildAgentList, type LiveAgent, updateAgentList } from './agent-list.ts';
import { argvOf, findAgent } from './agent-process.ts';
import { Describer } from './describer.ts';
import { identifyDialogs } from './dialogs.ts';
import { type Observation, observeAll } from './observation.ts';
import { partOf, withPart } from './partial-list.ts';
import { justReturnedName, returningNames } from './returning-names.ts';
import { type Sweep, Sweeper } from './sweeper.ts';
import { UsageLimits } from './usage-limits.ts';
import { reloadUserProfiles } from './user-profiles.ts';

const RENAME_LAG_MS = 2000;

export interface Survey {
  agents: Agent[];
  /** The screen of each live agent, by key. */
  observations: Map<string, Observation>;
  /** Panes that hold no agent. */
  otherPanes: Pane[];
  /** Set where no server is running. The agents that it had are then listed as exited. */
  noServer: Failure | null;
  /** It has only the live agents that were asked for. */
  isPartial?: boolean;
}

/** The agents of one tmux server. */
export class Fleet {
  readonly #tmux: Tmux;
  readonly #ledger: Ledger;
  readonly #sweeper: Sweeper;
  readonly #limits: UsageLimits;
  #profiles = PROFILES;
  #surveyedAt = 0;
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
    const seen = observeAll(captures, moment, (id) => this.#lastObserved.get(id), screenOnly);
    this.#lastObserved = seen;
    return ids.map((id) => seen.get(id));
  });
  readonly #typedInto = (key: string): string | undefined => {
    const { messages } = this.#ledger;
    const [last] = messages.lastTyped(key, 1);
    return last && messages.text(last.typedText);
  };
  readonly #describer = new Describer(this.#typedInto);

  constructor(tmux: Tmux, ledger: Ledger) {
    this.#tmux = tmux;
    this.#ledger = ledger;
    this.#sweeper = new Sweeper(tmux);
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
  async listAgents(): Promise<Pick<Survey, 'agents' | 'noServer'>> {
    await this.#followProfiles();
    // Whoever asks may be about to use a name, or has just given one: the next survey should agree.
    this.#sweeper.relist();
    const { found: panes, noServer } = await withServer(listPanes(this.#tmux), []);
    const table = processTable();
    const running = panes.flatMap((pane) => findAgent(pane, table) ?? []);
    return { agents: this.#remember(await this.#buildList(running, panes, this.#times())), noServer };
  }

  /** Every agent and its screen. Only panes that can have changed since the last look are captured. */
  async survey(): Promise<Survey> {
    await this.#followProfiles();
    this.#relistIfRenamed();
    const nothing: Sweep = { running: [], otherPanes: [], wasListed: true };
    const { found, noServer } = await withServer(this.#sweeper.sweep(), nothing);
    const { otherPanes, wasListed } = found;
    const running = this.#completed(found.running);
    if (noServer) this.#sweeper.relist();
    const times = this.#times();
    const last = wasListed || isAfterGap(times) ? undefined : this.#list;
    const list =
      (last && updateAgentList(last, running, times, this.#typedInto)) ??
      (await this.#buildList(running, otherPanes, times));
    this.#list = list;
    const observations = new Map(running.map((observation) => [observation.key, observation]));
    const agents = this.#remember(list);
    if (running.length > 0) this.#noteSurvey(times);
    return { agents, observations, otherPanes, noServer };
  }

  /** The same for a few agents of the last survey. Undefined where one has come, gone or been renamed since. */
  async surveyOnly(keysAmong: (agents: Agent[]) => ReadonlySet<string>): Promise<Survey | undefined> {
    await this.#followProfiles();
    const whole = this.#list;
    const last = whole && partOf(whole, keysAmong(whole.agents));
    if (!last || isAfterGap(this.#times())) return undefined;
    const { found } = await withServer(
      this.#sweeper.sweepOnly(last.running.map(({ pane }) => pane.id)),
      undefined,
    );
    if (!found || whole !== this.#list) return undefined;
    const running = this.#completed(found);
    const isRenamed = running.some(
      ({ pane }, index) => pane.givenName !== last.running[index]?.pane.givenName,
    );
    const list = !isRenamed && updateAgentList(last, running, this.#times(), this.#typedInto);
    if (!list) {
      this.#sweeper.relist();
      return undefined;
    }
    this.#list = withPart(whole, list);
    const observations = new Map(running.map((observation) => [observation.key, observation]));
    return { agents: this.#remember(list), observations, otherPanes: [], noServer: null, isPartial: true };
  }

  /** The survey, with each agent's task, answer, repository and branch. */
  describe(seen: Survey, budgetMs = Infinity): Survey {
    return { ...seen, agents: this.#describer.describe(seen.agents, seen.observations, budgetMs) };
  }

  /** Somebody has looked at the agent's turns that had ended by then. */
  markRead(key: string, upTo: number): void {
    const { db, knownAgents } = this.#ledger;
    // A full disk must not keep an answer from whoever asked for it.
    if (!db.readOnly) orElse(undefined, () => db.unsynced(() => knownAgents.markRead(key, upTo)));
    this.#list = undefined;
  }

  /** The frame of any pane, with an agent in it or not. */
  async frameOf(id: string): Promise<Frame | undefined> {
    const capture = (await capturePanes(this.#tmux, [id])).get(id);
    if (!capture) return undefined;
    const table = processTable();
    return {
      ansi: capture.ansi,
      pane: capture.pane.facts,
      argv: argvOf(table, foregroundOf(table, capture.pane.pid)),
    };
  }

  /** With what the ledger knows of each screen: its dialog's id, and whether its usage limit has passed. */
  #completed(observations: Observation[]): Observation[] {
    return identifyDialogs(
      this.#ledger,
      observations.map((observation) => this.#limits.apply(observation)),
    );
  }

  /** After an edit to a profile, a screen that has stood still may read differently, or hold an agent at last. */
  async #followProfiles(): Promise<void> {
    await reloadUserProfiles();
    if (this.#profiles === PROFILES) return;
    this.#profiles = PROFILES;
    this.#lastObserved = new Map();
    this.#list = undefined;
    this.#sweeper.startAfresh();
  }

  /** Another process that names or forgets an agent writes to the ledger, which is cheaper to ask than tmux. */
  #relistIfRenamed(): void {
    const version = this.#ledger.db.othersRevision();
    if (version === this.#others.version || Date.now() - this.#others.at < RENAME_LAG_MS) return;
    this.#others = { version, at: Date.now() };
    this.#sweeper.relist();
  }

  #times(): Times {
    const now = Date.now();
    if (Math.abs(now - this.#surveyedAt) >= SURVEY_STEP_MS)
      this.#surveyedAt = this.#ledger.knownAgents.surveyedAt(this.#tmux.socket);
    return { now, surveyedAt: this.#surveyedAt };
  }

  #noteSurvey({ now, surveyedAt }: Times): void {
    const { db, knownAgents } = this.#ledger;
    if (db.readOnly || Math.abs(now - surveyedAt) < SURVEY_STEP_MS) return;
    db.unsynced(() => knownAgents.noteSurvey(this.#tmux.socket, now));
    this.#surveyedAt = now;
  }

  async #buildList(running: LiveAgent[], otherPanes: Pane[], times: Times): Promise<AgentList> {
    const { socket } = this.#tmux;
    const remembered = this.#ledger.knownAgents.on(socket);
    const returning = returningNames(running, otherPanes, remembered);
    for (const [pane, name] of returning) {
      await namePane(this.#tmux, pane, name).catch(ignoreFailure);
      this.#sweeper.relist();
    }
    const named = running.map((agent) => {
      const givenName = returning.get(agent.pane.id) ?? justReturnedName(agent, remembered);
      return givenName ? { ...agent, pane: { ...agent.pane, givenName } } : agent;
    });
    return buildAgentList(
      named,
      remembered,
      socket,
      times,
      this.#typedInto,
      ({ kind, pid }) => !profileOf(kind) && isRunning(pid),
    );
  }

  #remember({ agents, changed, forgotten }: AgentList): Agent[] {
    const { db, knownAgents } = this.#ledger;
    if (db.readOnly || changed.length + forgotten.length === 0) return agents;
    // A power cut would end these agents too, so nothing is gained by waiting for the disk.
    db.unsynced(() => {
      for (const entry of changed) knownAgents.put(entry);
      for (const key of forgotten) knownAgents.remove(key);
    });
    return agents;
  }
}

/** The agents to resolve a target among. With no server and none remembered, the server is what to complain of. */
export function agentsOrRefuse<A extends Agent>({
  agents,
  noServer,
}: {
  agents: A[];
  noServer: Failure | null;
}): A[] {
  if (noServer && agents.length === 0) throw new Refusal(noServer.code, noServer.message);
  return agents;
}

async function withServer<Found>(
  work: Promise<Found>,
  fallback: Found,
): Promise<{ found: Found; noServer: Failure | null }> {
  try {
    return { found: await work, noServer: null };
  } catch (error) {
    if (error instanceof Failure && error.code === 'no-server') return { found: fallback, noServer: error };
    throw error;
  }
}
