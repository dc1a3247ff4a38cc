import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { vi } from 'vitest';
import { deliver } from '../../../src/delivery/deliver.ts';
import type { Message } from '../../../src/delivery/message.ts';
import { isOnItsWay } from '../../../src/delivery/progress.ts';
import { insert, paneRoute } from '../../../src/delivery/record.ts';
import type { MailLedger } from '../../../src/delivery/store.ts';
import { mayRecover } from '../../../src/delivery/work.ts';
import type { Alarm } from '../../../src/ledger/alarms.ts';
import type { News } from '../../../src/ledger/posts.ts';
import { cancel } from '../../../src/machines/local/work.ts';
import type { Check } from '../../../src/plans/check.ts';
import { checkDue, historyOf } from '../../../src/plans/work.ts';
import { INTERRUPT_KEY_BYTES, KEY_BYTES } from '../../../src/system/keys.ts';
import { isUnderWay } from '../../../src/turns/turn.ts';
import { Agent, type Turn } from './agent.ts';
import type { Machine } from './machine.ts';
import { command, FOR_EVER, MINUTE, PLAYS } from './plays.ts';
import { Process } from './process.ts';
import { Referee } from './promises.ts';
import type { Job, Mishap, Moment, Scenario } from './scenario.ts';

/** Far ahead, since SQLite's own clock cannot be faked, and takes a failure of yesterday for over. */
const START = Date.UTC(2100, 0, 1);
/** Rounds spread out while nothing happens. After `watchedMs` the machine sleeps between them, and after `overMs` the run ends. */
const ROUNDS = { leastMs: 400, mostMs: 25_000, watchedMs: 4.5 * MINUTE, overMs: 50 * MINUTE, most: 3000 };
const MOST_RESTARTS = 2;

/** A job that was sent, with the truth about it. */
export interface Sent extends Job {
  id: string;
  agent: Agent;
  after: Sent | undefined;
  until: number;
  /** That of its brief, and those of its follow-ups. A compact command has none. */
  turns: Turn[];
  /** The verdict of its check on each turn. */
  verdicts: Map<Turn, string>;
  cancelledAt?: number;
}

/** Two agents, a person, a courier and one ledger, in virtual time. A run depends on nothing but its scenario. */
export class World {
  now = START;
  /** The last numbers that were given out. */
  notes = 0;
  pids = 5_000_000;
  readonly scenario: Scenario;
  readonly ledger: MailLedger;
  readonly agents: Agent[] = [];
  readonly jobs: Sent[] = [];
  readonly alarms: Alarm[] = [];
  readonly notices: News[] = [];
  readonly story: string[] = [];
  readonly referee = new Referee(this);
  pausedAt: number | undefined;
  /** When anything last happened, but for a look. */
  stirredAt = START;
  readonly #timers: { at: number; run: () => unknown; isWake: boolean }[] = [];
  readonly #moments = new Map<Moment, number>();
  #courier: Process | undefined;
  #isChecking = false;
  #mayImport = false;
  #rounds = 0;
  #crash: unknown;

  constructor(scenario: Scenario, ledger: MailLedger) {
    this.scenario = scenario;
    this.ledger = ledger;
  }

  get tick() {
    return this.now - START + MINUTE;
  }

  agent(name: string) {
    return this.agents.find((agent) => agent.name === name);
  }

  jobOf({ id, options }: Message) {
    return this.jobs.find((job) => job.id === (options.continues ?? id));
  }

  log(line: string) {
    this.story.push(`${((this.now - START) / 1000).toFixed(3)} ${line}`);
  }

  /** For what an agent or a person does. */
  after(ms: number, run: () => unknown, isWake = false) {
    if (ms === FOR_EVER) return;
    const at = this.now + Math.ceil(ms);
    this.#timers.splice(this.#timers.findLastIndex((timer) => timer.at <= at) + 1, 0, { at, run, isWake });
  }

  /** For what a process does. */
  wakeAfter(ms: number, run: () => unknown) {
    this.after(ms, run, true);
  }

  reach(moment: Moment) {
    const nth = (this.#moments.get(moment) ?? 0) + 1;
    this.#moments.set(moment, nth);
    this.stirredAt = this.now;
    this.log(`${moment} ${nth}`);
    for (const mishap of this.scenario.mishaps)
      if (mishap.after === moment && mishap.nth === nth)
        this.after(mishap.delayMs, () => this.#strike(mishap));
  }

  async run() {
    const { habits, jobs } = this.scenario;
    for (const name of new Set(jobs.map(({ to = 'api' }) => to)))
      this.agents.push(new Agent(this, name, habits, join(this.ledger.home, `${name}.jsonl`)));
    for (const [index, job] of jobs.entries()) this.after(500 + index * 300, () => this.#send(job, index));
    this.#startCourier();
    for (let timer = this.#timers.shift(); timer; timer = this.#timers.shift()) {
      this.now = timer.at;
      if (!timer.isWake) this.stirredAt = this.now;
      timer.run();
      if (timer.isWake) await setImmediate();
      // The courier loads the runner of checks when it needs it, which takes real time.
      if (this.#mayImport) await vi.dynamicImportSettled();
      this.#mayImport = false;
      if (this.#crash) throw this.#crash;
    }
    this.referee.atEnd();
    return this;
  }

  paste(agent: Agent, text: string) {
    const message = this.#sending(agent);
    this.log(`${message.id} is pasted: ${text.slice(0, 50)}`);
    this.referee.atPaste(message, agent);
    if (!agent.exitedAt) agent.box = { text, by: 'readback', id: message.id };
    this.reach('paste');
    return true;
  }

  press(agent: Agent, bytes: string) {
    const { box } = agent;
    this.referee.atKey(agent, bytes);
    this.reach('key');
    if (bytes === INTERRUPT_KEY_BYTES.Escape) agent.interrupt();
    if (bytes === KEY_BYTES['Ctrl-U']) agent.box = undefined;
    if (bytes !== KEY_BYTES.Enter || !box?.id || agent.running) return true;
    const message = this.ledger.messages.get(box.id);
    const job = this.jobOf(message);
    const play = box.text.startsWith('/') ? command : PLAYS[job.plays[job.turns.length] ?? 'answers'];
    agent.take(box.text, play, message.id);
    if (message.options.purpose !== 'compact') job.turns.push(agent.turns.at(-1));
    return true;
  }

  async check({ command, input }: Check) {
    const job = this.jobs[Number(command.split(' ')[1])];
    const [turn, courier] = [job.turns.at(-1), this.#courier];
    const failures = [...job.verdicts].filter(([each]) => each !== turn).length;
    const verdict = job.check === 'unusable' ? job.check : failures < job.check ? 'failed' : 'passed';
    this.referee.atCheck(job, input);
    this.reach('check');
    this.#isChecking = true;
    await courier.sleep(3000);
    this.#isChecking = false;
    this.stirredAt = this.now;
    job.verdicts.set(turn, verdict);
    return { verdict, how: verdict === 'passed' ? 'exited 0' : 'exited 1', output: '' };
  }

  hear(alarm: Alarm) {
    this.referee.atAlarm(alarm);
    this.alarms.push(alarm);
  }

  mayComeBack(agent: Agent) {
    return (
      Boolean(agent.habits.isStarted) &&
      !agent.isTracked &&
      (!agent.exitedAt || agent.restarts < MOST_RESTARTS)
    );
  }

  /** In place of src/courier/revive.ts, which needs tmux. */
  revive() {
    for (const agent of this.agents) {
      if (!agent.exitedAt || this.now - agent.exitedAt < 5000 || this.pausedAt || !this.mayComeBack(agent))
        continue;
      if (!this.ledger.messages.underWay().some((each) => each.recipient === agent.name && mayRecover(each)))
        continue;
      agent.restart();
      this.stirredAt = this.now;
    }
  }

  #sending(agent: Agent) {
    const ticket = this.ledger.leases.holder(agent.key);
    return this.ledger.messages
      .open()
      .find(({ progress }) => progress.status === 'sending' && progress.ticket === ticket);
  }

  #start(work: (process: Process) => Promise<unknown>) {
    const process = new Process(this);
    this.wakeAfter(0, () =>
      work(process).catch((error) => {
        this.#crash ??= error;
      }),
    );
    return process;
  }

  #send(job: Job, index: number) {
    const agent = this.agent(job.to ?? 'api');
    const after = job.isAfter ? this.jobs.at(-1) : undefined;
    const check = agent.isTracked ? undefined : job.check;
    const request = {
      text: job.isCommand ? '/clear' : `Take job number ${index} of the night`,
      ...{ from: 'operator', senderKey: null, ifBusy: 'inbox', slash: job.isCommand, recover: job.recover },
      ...(after && { after: [after.id] }),
      ...(check !== undefined && { check: `check ${index}` }),
      ...(job.untilMs && { until: START + job.untilMs }),
    } as const;
    const { key, name, pid, isTracked: tracked } = agent;
    const recipient = { key, name, pid, tracked, pane: `%${name}`, kind: name, cwd: tracked ? '' : '/' };
    const { sender } = this.#start(({ sender }) => deliver(sender, message));
    const route = () => paneRoute(sender.store, sender, recipient as never, request);
    const message = this.ledger.db.transaction(() => insert(sender.store, route(), request, `batch${index}`));
    const until = request.until ?? Infinity;
    this.jobs.push({ ...job, check, id: message.id, agent, after, until, turns: [], verdicts: new Map() });
  }

  #startCourier() {
    this.#isChecking = false;
    this.#courier = this.#start(async (process) => {
      const courier = process.courier();
      const { messages } = this.ledger;
      for (let quietMs = 0; ; quietMs = this.now - this.stirredAt) {
        if (++this.#rounds > ROUNDS.most) return this.referee.breach('the work comes to rest');
        const seen = await process.survey();
        courier.round(seen);
        this.#mayImport =
          !this.#isChecking &&
          messages.underWay().some(({ id, options }) => options.check && checkDue(historyOf(messages, id)));
        this.referee.atRound(seen.agents);
        const nextMs = (this.#timers.find(({ isWake }) => !isWake)?.at ?? Infinity) - this.now;
        if (this.now - this.stirredAt > ROUNDS.overMs && nextMs === Infinity) return;
        const restMs = quietMs > ROUNDS.watchedMs ? quietMs : Math.min(quietMs / 2, ROUNDS.mostMs);
        const isBusy =
          this.now - this.stirredAt < quietMs ||
          process.sender.panes.turns.isSettling(this.agents[0].turns.at(-1)?.id);
        await process.sleep(Math.max(Math.min(isBusy ? 0 : restMs, nextMs + 100), ROUNDS.leastMs));
      }
    });
  }

  #strike({ what, forMs }: Mishap) {
    const [agent] = this.agents;
    const { pause } = this.ledger;
    this.log(`${what}, for ${forMs} ms`);
    switch (what) {
      case 'fresh look':
        return this.#start(async (process) =>
          this.referee.atRound((await process.survey()).agents, { isFresh: true }),
        );
      case 'courier dies':
        if (!this.#courier) return;
        this.#courier.kill();
        this.#courier = undefined;
        return this.after(forMs, () => this.#startCourier());
      case 'pause':
        pause.begin({ at: this.now, by: 'operator' });
        this.pausedAt ??= this.now;
        return this.after(forMs, () => {
          pause.end();
          this.pausedAt = undefined;
        });
      case 'cancel': {
        const [job] = this.jobs;
        const { sender } = new Process(this);
        const message = this.ledger.messages.get(job.id);
        const isRefused =
          message.progress.status === 'delivered' && !(job.recover && isUnderWay(message.progress.outcome));
        if (isRefused) return;
        job.cancelledAt ??= this.now;
        return cancel({ ledger: sender.store, serverAt: () => ({ sender }) } as never, message);
      }
      case 'torn frame':
        agent.isTorn = true;
        return;
      default:
        return this.#atPane(agent, () => this.#personActs(agent, what, forMs));
    }
  }

  /** A person who races a send's keys is the business of test/model/send.test.ts. */
  #atPane(agent: Agent, act: () => void) {
    const isSending = this.ledger.messages
      .open()
      .some(({ agent: key, progress }) => key === agent.key && isOnItsWay(progress.status));
    const isInUse = this.ledger.leases.holder(agent.key) !== undefined;
    if (agent.exitedAt || agent.cover) return;
    if (isInUse) this.after(100, () => this.#atPane(agent, act));
    else if (!isSending) act();
  }

  #personActs(agent: Agent, what: Mishap['what'], forMs: number) {
    const clear = (by: string) => {
      if (agent.box?.by === by) agent.box = undefined;
    };
    if (what === 'exit') agent.exit();
    else if (what === 'interrupt') {
      agent.interrupt();
      this.after(20_000, () => clear('agent'));
    } else if (what === 'menu' || what === 'scroll' || what === 'suspend') {
      if (agent.hasDialog || (what === 'suspend' && agent.isTracked)) return;
      agent.cover = what;
      // The plays go on under a suspended agent's shell, so it must be back before they would.
      this.after(what === 'suspend' ? Math.min(forMs, 900) : forMs, () => {
        agent.cover = undefined;
      });
    } else if (!agent.box) {
      agent.box = { text: 'Wait, look at this first', by: 'person' };
      this.after(forMs, () => {
        const submits = what === 'prompt' && agent.box?.by === 'person' && !agent.running && !agent.cover;
        if (submits) agent.take(agent.box.text, PLAYS['asks permission']);
        clear('person');
      });
    }
  }
}

export function simulate(machine: Machine, scenario: Scenario) {
  const world = new World(scenario, machine.ledger);
  return machine.host(world, () => world.run());
}
