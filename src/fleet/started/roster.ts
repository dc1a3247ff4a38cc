import type { Ledger } from '../../ledger/ledger.ts';
import { type End, isLaunching, type StartedAgent } from '../../ledger/started.ts';
import { hasSameFields } from '../../system/collections.ts';
import { ignoreFailure, isFailure, orElse } from '../../system/errors.ts';
import { compareNames } from '../../system/text.ts';
import { listPanes, type Pane } from '../../system/tmux/panes.ts';
import { awaitExitStatus } from '../../system/tmux/sessions.ts';
import type { Tmux } from '../../system/tmux/tmux.ts';
import { type Agent, keyUntilSeen, NO_SCREEN } from '../agent.ts';
import type { Observation } from '../observation.ts';
import { notesOn } from './session.ts';

/** The rule of an agent that looks idle while its launch has yet to see it stay so. */
export const JUST_STARTED = 'just-started';
const NOTE_MS = 1000;
const QUIT_LISTED_MS = 24 * 3_600_000;
/** A person's quit, or their Ctrl-C as a shell reports it. */
const QUIT_STATUSES = [0, 130];

/** Keeps the record of a server's started agents in step with its panes. */
export class Roster {
  readonly #tmux: Tmux;
  readonly #ledger: Ledger;
  /** The last look at each that was noted, by `startedAt`. */
  readonly #noted = new Map<number, Observation>();

  constructor(tmux: Tmux, ledger: Ledger) {
    this.#tmux = tmux;
    this.#ledger = ledger;
  }

  /** Notes a started agent's session. Until its launch is over it reads as `starting`, so nothing is typed into it. */
  apply(agent: Observation): Observation {
    const { pane, reading } = agent;
    const started = pane.startedAt && this.#all().find(({ place }) => place === placeOfPane(pane));
    if (!started) return agent;
    this.#note(started, agent);
    if (reading.state !== 'idle' || !isLaunching(this.#ledger.leases, started)) return agent;
    return { ...agent, reading: { ...reading, state: 'starting', rule: JUST_STARTED } };
  }

  /** Notes how those that have gone went, and follows a `readback name`. */
  async follow(panes: Pane[]): Promise<void> {
    for (const started of this.#all()) {
      if (started.ended || isLaunching(this.#ledger.leases, started)) continue;
      const pane = paneOfStarted(started, panes);
      if (pane?.givenName && pane.givenName !== started.name) this.#update(started, { name: pane.givenName });
      const ended = pane?.dead === false ? undefined : await this.#endOf(started, pane).catch(ignoreFailure);
      if (ended) this.#update(started, { ended, since: Date.now() });
    }
  }

  /** The agents, with every started one: also before its process shows, and for as long as it is gone. */
  complete(agents: Agent[]): Agent[] {
    const all = this.#all();
    if (all.length === 0) return agents;
    const isLive = (name: string): boolean =>
      agents.some((each) => each.name === name && each.state !== 'exited');
    const absent = all
      .filter((each) => !isLive(each.name) && !isLongGone(each))
      .sort((a, b) => compareNames(a.name, b.name));
    const others = agents.filter(({ name }) => !absent.some((started) => started.name === name));
    const lastSeen = (started: StartedAgent): Agent | undefined =>
      agents.find(({ key }) => key === started.agent);
    return [...others, ...absent.map((started) => absentAgent(started, lastSeen(started)))];
  }

  /** Undefined while it runs, or that cannot be told yet. */
  async #endOf(started: StartedAgent, listed: Pane | undefined): Promise<End | undefined> {
    if (!started.place) return 'failed';
    if (listed) await awaitExitStatus(listed);
    // The first list may be older than a launch that has just ended.
    const panes = await listPanes(this.#tmux).catch((error) =>
      isFailure(error) && error.code === 'no-server' ? undefined : Promise.reject(error),
    );
    const pane = paneOfStarted(started, panes ?? []);
    if (pane)
      return pane.dead ? (QUIT_STATUSES.includes(pane.exitStatus ?? -1) ? 'quit' : 'crashed') : undefined;
    const server = panes && (await this.#tmux.run(['display-message', '-p', '#{pid}.#{start_time}'])).trim();
    return started.place.startsWith(`${server}:`) ? 'quit' : 'lost';
  }

  #note(started: StartedAgent, agent: Observation): void {
    const last = this.#noted.get(started.startedAt);
    const isSame = last?.key === agent.key && last.reading.state === agent.reading.state;
    // pi writes its transcript only with its first answer, and may be killed just after.
    const isAwaited =
      started.sessionAgent === null && agent.reading.state === 'idle' && agent.reading.history.length > 0;
    if (isSame && !isAwaited && agent.tick - last.tick < NOTE_MS) return;
    this.#noted.set(started.startedAt, agent);
    const notes = notesOn(started, agent);
    if (!hasSameFields({ ...started, ...notes }, started)) this.#update(started, notes);
  }

  /** A full disk must not fail a look. */
  #update(started: StartedAgent, changes: Partial<StartedAgent>): void {
    orElse(undefined, isFailure, () => this.#ledger.started.update(started, changes));
  }

  #all(): StartedAgent[] {
    return this.#ledger.started.on(this.#tmux.socket);
  }
}

export function placeOfPane({ server, id, pid }: Pick<Pane, 'server' | 'id' | 'pid'>): string {
  return `${server}:${id}:${pid}`;
}

/** The pane that readback made for it. One that a person has since respawned is theirs. */
export function paneOfStarted({ place }: StartedAgent, panes: Pane[]): Pane | undefined {
  return panes.find((pane) => placeOfPane(pane) === place);
}

function isLongGone({ ended, since }: StartedAgent): boolean {
  return ended === 'quit' && Date.now() - since > QUIT_LISTED_MS;
}

/** A started agent with no process. */
function absentAgent(started: StartedAgent, lastSeen: Agent | undefined): Agent {
  const { name, kind, cwd, movedTo, startedAt, ended, since } = started;
  const unseen = { key: keyUntilSeen(startedAt), pane: '', session: name, window: '', host: null };
  return {
    ...(lastSeen ?? unseen),
    ...NO_SCREEN,
    name,
    kind,
    cwd: movedTo ?? cwd,
    state: ended ? 'exited' : 'starting',
    since,
    pid: (ended && lastSeen?.pid) || 0,
    draftId: null,
    startedAt,
    ...(ended && { ended }),
  };
}
