import { AlarmRaiser } from '../../../src/courier/alarms.ts';
import { Courier } from '../../../src/courier/courier.ts';
import { survey } from '../../../src/courier/survey.ts';
import { Messages } from '../../../src/delivery/messages.ts';
import type { Sender } from '../../../src/delivery/sender.ts';
import { SURVEY_STEP_MS } from '../../../src/fleet/age.ts';
import { buildAgentList } from '../../../src/fleet/agent-list.ts';
import { Transcripts } from '../../../src/fleet/transcripts/transcripts.ts';
import { OpenTurns } from '../../../src/fleet/turns/open-turns.ts';
import { Turns } from '../../../src/fleet/turns/turns.ts';
import { UsageLimits } from '../../../src/fleet/usage-limits.ts';
import { Alarms } from '../../../src/ledger/alarms.ts';
import { Leases } from '../../../src/ledger/leases.ts';
import { Roles } from '../../../src/ledger/roles.ts';
import { StartedAgents } from '../../../src/ledger/started.ts';
import type { Agent } from './agent.ts';
import { MINUTE } from './plays.ts';
import type { World } from './world.ts';

export const SOCKET = 'socket';
const STALL_AFTER_MS = 3 * MINUTE;
/** A send polls more often, which test/model/send.test.ts covers. */
const LEAST_SLEEP_MS = 150;

/** One readback process, with a memory of its own. Only tmux, and the part of `Fleet` that calls it, are left out. */
export class Process {
  isAlive = true;
  readonly sender: Sender;
  readonly #world: World;
  readonly #tickets: number[] = [];
  readonly #openTurns = new OpenTurns();
  readonly #limits: UsageLimits;

  constructor(world: World) {
    const { ledger } = world;
    const profiles = { of: (kind: string) => world.agent(kind)?.profile } as never;
    const leases = new Leases(ledger.db);
    leases.draw = (resource) => {
      if (!resource.startsWith('courier')) world.reach('ticket');
      this.#tickets.push(ledger.leases.draw(resource));
      return this.#tickets.at(-1);
    };
    const started = new StartedAgents(ledger.db);
    started.mayComeBack = (_socket, name) => world.mayComeBack(world.agent(name));
    this.#world = world;
    this.#limits = new UsageLimits(ledger);
    this.sender = {
      socket: SOCKET,
      profiles,
      clock: {
        now: () => world.now,
        tick: () => world.tick,
        sleep: (ms) => this.sleep(Math.max(ms, LEAST_SLEEP_MS)),
      },
      store: {
        ...ledger,
        messages: new Messages(ledger.db),
        alarms: new Alarms(ledger.db),
        leases,
        roles: new Roles(leases),
        started,
        commit: (job) => this.#step(() => ledger.db.transaction(job)),
        tidy() {},
      } as never,
      panes: {
        look: ({ key }) => this.#step(() => this.#observe(world.agents.find((agent) => agent.key === key))),
        paste: ({ givenName }, text) => this.#step(() => world.paste(world.agent(givenName), text)),
        press: ({ givenName }, bytes) => this.#step(() => world.press(world.agent(givenName), bytes)),
        isAgentRunning: (key) => world.agents.some((agent) => agent.key === key && !agent.exitedAt),
        inOrder: (work) => work(),
        turns: new Turns(profiles, STALL_AFTER_MS),
        transcripts: new Transcripts(profiles),
      },
    };
  }

  /** As after SIGKILL, a dead process never wakes, not even for a `finally`. */
  sleep(ms: number) {
    return new Promise<void>((resolve) => this.#world.wakeAfter(ms, () => this.isAlive && resolve()));
  }

  kill() {
    this.isAlive = false;
    for (const ticket of this.#tickets) this.#world.ledger.leases.release(ticket);
  }

  /** What `ls` does, and the courier in each round. */
  survey() {
    return survey({ survey: () => this.#step(() => this.#list()) } as never, this.sender);
  }

  courier() {
    const world = this.#world;
    const config = { notify: [], keep_awake: false };
    const alarms = new AlarmRaiser(config, this.sender.store as never, { socket: SOCKET } as never);
    alarms.routes.runHook = async (alarm) => void world.hear(alarm as never);
    alarms.routes.tell = async (notice) => {
      world.notices.push(notice);
      return [];
    };
    const reviver = { round: async () => world.revive() };
    return new Courier(this.sender, config, alarms, reviver as never, (line) => world.log(line));
  }

  /** It can die just before a step, and just after. */
  async #step<Result>(act: () => Result) {
    await this.sleep(1);
    const result = act();
    await this.sleep(1);
    return result;
  }

  #observe(agent: Agent | undefined) {
    if (!agent || agent.cover === 'suspend' || (agent.exitedAt && !agent.isTracked)) return undefined;
    const { now: at, tick } = this.#world;
    const { key, name, pid, profile, isTracked } = agent;
    const { reading, plain, at: drawnAt } = agent.look();
    const facts = { width: 200, height: 500 };
    const place = { id: `%${name}`, givenName: name, session: name, window: name, cwd: '/' };
    const seen = {
      ...{ key, pid, pids: [], argv: '', profile, at, tick, capturedTick: tick, reading },
      pane: { ...place, facts, activity: Math.floor(drawnAt / 1000) },
      frame: { ansi: '', pane: facts, plain },
      tracked: isTracked ? {} : undefined,
    };
    return this.#openTurns.apply(this.#limits.apply(seen as never));
  }

  #list() {
    const { now, agents, ledger } = this.#world;
    const { db, knownAgents } = ledger;
    const running = agents.flatMap((agent) => this.#observe(agent) ?? []);
    const surveyedAt = knownAgents.surveyedAt(SOCKET);
    const typedInto = (key: string) => this.sender.store.messages.lastTypedText(key);
    const occasion = { socket: SOCKET, now, surveyedAt, typedInto };
    const list = buildAgentList(running, knownAgents.on(SOCKET), occasion, () => false);
    for (const entry of list.changed) knownAgents.put(entry);
    for (const key of list.forgotten) knownAgents.remove(key);
    if (now - surveyedAt >= SURVEY_STEP_MS) db.unsynced(() => knownAgents.noteSurvey(SOCKET, now));
    const observations = new Map(running.map((each) => [each.key, each]));
    return { agents: list.agents, observations, otherPanes: [], noServer: null };
  }
}
