import { batched } from '../batch.ts';
import { Failure, Refusal } from '../errors.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { foregroundOf, processTable } from '../processes/processes.ts';
import type { Frame } from '../screen/frame.ts';
import { capturePanes, listPanes, namePane, type Pane } from '../tmux/panes.ts';
import type { Tmux } from '../tmux/tmux.ts';
import type { Agent } from './agent.ts';
import { type Present, takeCensus } from './census.ts';
import { checkName } from './names.ts';
import { argvOf, occupantOf } from './occupant.ts';
import { hasSameFacts, type Sighting, sight } from './sighting.ts';
import { resolveTarget } from './targets.ts';

export interface Survey {
  agents: Agent[];
  /** The screen of each live agent, by key. */
  sightings: Map<string, Sighting>;
  /** Panes that hold no agent. */
  otherPanes: Pane[];
  /** Set where no server is running. The agents that it had are then listed as exited. */
  noServer: Failure | null;
}

/** The agents of one tmux server. */
export class Fleet {
  readonly #tmux: Tmux;
  readonly #ledger: Ledger;
  /** The last look at each pane, by pane id. */
  #latest = new Map<string, Sighting>();
  readonly #look = batched(async (ids: string[]) => {
    const seen = await this.#capture([...new Set(ids)]).catch(
      unlessServerIsGone(new Map<string, Sighting>()),
    );
    return ids.map((id) => seen.get(id));
  });

  constructor(tmux: Tmux, ledger: Ledger) {
    this.#tmux = tmux;
    this.#ledger = ledger;
  }

  /** A fresh look at one agent. Undefined once it has gone, whoever has its pane now. */
  async look({ key, pane }: Pick<Agent, 'key' | 'pane'>): Promise<Sighting | undefined> {
    const sighting = await this.#look(pane);
    return sighting?.key === key ? sighting : undefined;
  }

  /** Who is there, without reading any screen: enough to resolve a target. States are the last ones seen. */
  async roll(): Promise<Pick<Survey, 'agents' | 'noServer'>> {
    const { panes, noServer } = await this.#list();
    const table = processTable();
    return { agents: this.#census(panes.flatMap((pane) => occupantOf(pane, table) ?? [])), noServer };
  }

  /** Every agent and its screen. Only panes that can have changed since the last look are captured. */
  async survey(): Promise<Survey> {
    const at = Date.now();
    const { panes, noServer } = await this.#list();
    const table = processTable();
    const unchanged = new Map(panes.flatMap((pane) => this.#unchanged(pane, at)));
    const stale = panes.filter((pane) => !unchanged.has(pane.id) && occupantOf(pane, table));
    const fresh = await this.#capture(stale.map(({ id }) => id));
    const present = panes.flatMap(({ id }) => fresh.get(id) ?? unchanged.get(id) ?? []);
    this.#latest = new Map(present.map((sighting) => [sighting.pane.id, sighting]));
    return {
      agents: this.#census(present),
      sightings: new Map(present.map((sighting) => [sighting.key, sighting])),
      otherPanes: panes.filter(({ id }) => !this.#latest.has(id)),
      noServer,
    };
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

  async rename(target: string, name: string): Promise<Agent> {
    checkName(name);
    const { agents } = await this.roll();
    const agent = resolveTarget(target, agents);
    if (agent.state === 'exited')
      throw new Refusal('exited', `${agent.name} has exited. Name it once it runs again.`);
    const holder = agents.find((other) => other.name === name && other !== agent && other.state !== 'exited');
    if (holder)
      throw new Refusal('name-taken', `${holder.pane} is already called ${name}. Choose another name.`);
    await namePane(this.#tmux, agent.pane, name);
    await this.roll();
    return { ...agent, name };
  }

  async forget(target: string): Promise<Agent> {
    const agent = resolveTarget(target, (await this.roll()).agents);
    if (agent.state !== 'exited') {
      throw new Refusal(
        'not-exited',
        `${agent.name} is still running in ${agent.pane}. Only an exited agent can be forgotten.`,
      );
    }
    this.#ledger.roster.remove(agent.key);
    return agent;
  }

  async #list(): Promise<{ panes: Pane[]; noServer: Failure | null }> {
    try {
      return { panes: await listPanes(this.#tmux), noServer: null };
    } catch (error) {
      return unlessServerIsGone({ panes: [], noServer: error as Failure })(error);
    }
  }

  /** Activity is counted in whole seconds, so a look settles a pane only if it began in a later second. */
  #unchanged(pane: Pane, at: number): [string, Sighting][] {
    const last = this.#latest.get(pane.id);
    const isQuiet =
      last !== undefined &&
      pane.activity < Math.floor(last.at / 1000) &&
      pane.server === last.pane.server &&
      pane.pid === last.pane.pid &&
      !pane.dead &&
      hasSameFacts(pane.facts, last.pane.facts);
    return isQuiet ? [[pane.id, { ...last, pane, at }]] : [];
  }

  async #capture(ids: string[]): Promise<Map<string, Sighting>> {
    const at = Date.now();
    const captures = await capturePanes(this.#tmux, ids);
    const sightings = new Map<string, Sighting>();
    if (captures.size === 0) return sightings;
    // Read after the screen: an agent that is still there now was there when its box was captured.
    const table = processTable();
    for (const [id, capture] of captures) {
      const occupant = occupantOf(capture.pane, table);
      if (!occupant) continue;
      const sighting = sight(occupant, capture, at, this.#latest.get(id));
      sightings.set(id, sighting);
      this.#latest.set(id, sighting);
    }
    return sightings;
  }

  #census(present: Present[]): Agent[] {
    const { db, roster } = this.#ledger;
    const { socket } = this.#tmux;
    const { agents, changed, forgotten } = takeCensus(present, roster.on(socket), socket, Date.now());
    if (db.readOnly || changed.length + forgotten.length === 0) return agents;
    db.transaction(() => {
      for (const entry of changed) roster.put(entry);
      for (const key of forgotten) roster.remove(key);
    });
    return agents;
  }
}

function unlessServerIsGone<Fallback>(fallback: Fallback): (error: unknown) => Fallback {
  return (error) => {
    if (error instanceof Failure && error.code === 'no-server') return fallback;
    throw error;
  };
}
