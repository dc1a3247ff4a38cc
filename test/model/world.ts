import type { Profile } from '../../src/agents/profile.ts';
import { GUARDS, type Guards } from '../../src/delivery/decide.ts';
import { deliver, settleOrphans } from '../../src/delivery/deliver.ts';
import { observe } from '../../src/delivery/evidence.ts';
import type { Message, MessageOptions } from '../../src/delivery/message.ts';
import { type Progress, reasonOf, type Status } from '../../src/delivery/progress.ts';
import type { Key } from '../../src/system/keys.ts';
import { profileOf } from '../rig/profiles.ts';
import { Agent, EARLIER, type Submission, type Truth } from './agent.ts';
import { Clock } from './clock.ts';
import { KEY, Process, type TrueLook } from './process.ts';
import type { Mishap, Scenario } from './scenario.ts';
import { Disk } from './store.ts';

/** Far beyond any bound that is promised, so that a send which never ends still lets the test end. */
const GIVE_UP_MS = 400_000;
const FOLLOW_UP = { looks: 6, everyMs: 1400 };

export interface Write {
  what: 'paste' | Key;
  /** The message whose sender wrote it. */
  id: string;
  by: Process;
  at: number;
  /** That sender's last look before it. */
  on: TrueLook;
  /** How things stood when the agent read it, if it is a key and was ever read. */
  read?: Truth & { at: number };
}

/** A message as it turned green. */
export interface Green {
  id: string;
  /** Its status until then. */
  was: Status;
  /** The last look of the process that said so. Undefined once the agent has gone. */
  on: TrueLook | undefined;
  hadOnlyScreen: boolean;
  /** All that had been submitted by then. A copy that arrives later does not excuse a green. */
  submissions: Submission[];
  /** The copies of its text that the model had by then. */
  copies: number;
}

/** Ways to weaken the send, each of which the check must notice. */
export interface Weakening {
  guards?: Guards;
  trustsOneLook?: boolean;
}

/** One agent, one ledger, and the processes that send to it, with a record of all that they did. */
export class World {
  readonly scenario: Scenario;
  readonly clock = new Clock();
  readonly disk = new Disk(this.clock);
  readonly agent: Agent;
  readonly profile: Profile;
  readonly guards: Guards;
  readonly writes: Write[] = [];
  readonly looks: TrueLook[] = [];
  readonly greens: Green[] = [];
  /** How each message's send ended. */
  readonly results = new Map<string, { status: string; reason: string | null }>();
  /** How long each process worked on each message. */
  readonly turnsMs: number[] = [];
  /** The scenario's mishaps that have yet to be given a time. */
  readonly #waiting: Set<Mishap>;
  /** The processes that have neither ended nor died. */
  readonly #running = new Set<Process>();
  /** Those that have yet to finish their work. */
  readonly #working = new Set<Process>();

  constructor(scenario: Scenario, { guards = GUARDS, trustsOneLook = false }: Weakening = {}) {
    const profile = profileOf(scenario.kind);
    this.scenario = scenario;
    this.guards = guards;
    this.#waiting = new Set(scenario.mishaps);
    const failures = [{ kind: 'refused' as const, match: /^Blocked by a hook/ }];
    const waiting = trustsOneLook ? undefined : profile.history.waiting;
    this.profile = { ...profile, history: { ...profile.history, failures, waiting }, transcript: undefined };
    this.agent = new Agent(scenario, this.clock);
    if (scenario.leftover) {
      const paste = { typedAt: -1, seq: 0, shown: EARLIER, awaited: null };
      this.#insert('earlier', EARLIER, {
        status: 'delivered',
        evidence: { kind: 'echo', at: -1, lines: [] },
        paste,
      });
    }
    this.#scheduleMishaps();
  }

  /** Starts a process after `ms`. When its work is done it goes on looking, as `readback receipt --wait` would. */
  start(ms: number, work: (process: Process) => Promise<unknown>) {
    const process = new Process(this);
    const { sender } = process;
    this.#working.add(process);
    this.#running.add(process);
    this.clock.start(ms, async () => {
      await work(process);
      this.#working.delete(process);
      this.#scheduleMishaps({ isOver: this.#working.size === 0 });
      for (
        let looks = 0;
        looks < FOLLOW_UP.looks && sender.store.messages.awaitingEvidence(KEY).length > 0;
        looks++
      ) {
        await observe(sender, KEY, await sender.panes.look({ key: KEY, pane: '%0' }));
        await this.clock.sleep(FOLLOW_UP.everyMs);
      }
      await settleOrphans(sender);
      this.#running.delete(process);
    });
  }

  send(ms: number, id: string, text: string) {
    this.start(ms, (process) => deliver(process.sender, this.record(process, id, text)));
  }

  record({ sender }: Process, id: string, text: string, options: MessageOptions = {}) {
    return this.#insert(
      id,
      text,
      { status: 'sending', ticket: sender.store.leases.draw(KEY), cause: null },
      options,
    );
  }

  async run() {
    await this.clock.run(GIVE_UP_MS);
    return this;
  }

  textOf(id: string) {
    return this.disk.messages.get(id).typedText;
  }

  noteWrite(write: Write) {
    this.writes.push(write);
    this.#scheduleMishaps();
  }

  /** After `absentMs`, some other command finds what the dead sender left. */
  noteDeath(process: Process, absentMs: number) {
    this.#running.delete(process);
    this.#working.delete(process);
    this.start(absentMs, ({ sender }) => settleOrphans(sender));
  }

  noteStatus({ id, typedText: text, progress }: Message, was: Status, on: TrueLook) {
    if (!this.results.has(id)) this.results.set(id, { status: progress.status, reason: reasonOf(progress) });
    if (progress.status !== 'delivered') return;
    const submissions = this.agent.submissions.map((each) => ({ ...each }));
    this.greens.push({
      id,
      was,
      on,
      hadOnlyScreen: Boolean(on?.hasOnlyScreen),
      submissions,
      copies: this.agent.copiesOf(text),
    });
  }

  #insert(id: string, text: string, progress: Partial<Progress>, options: MessageOptions = {}) {
    const { kind, ifBusy } = this.scenario;
    const message = {
      ...{ id, agent: KEY, pane: '%0', socket: 'socket', kind, recipient: 'agent', cwd: '/' },
      ...{ typedText: text, notes: [], options: { ifBusy, ...options } },
      ...{ createdAt: this.clock.now, updatedAt: this.clock.now },
      progress: { paste: null, late: false, remote: null, ...progress },
    } as Message;
    this.disk.messages.set(id, message);
    return message;
  }

  /** A mishap that is timed from a write that never came is timed from the end of the last send. */
  #scheduleMishaps({ isOver = false } = {}) {
    for (const mishap of this.#waiting) {
      if (!isOver && mishap.afterWrite !== this.writes.length) continue;
      this.#waiting.delete(mishap);
      this.clock.after(mishap.delayMs, () => this.#strike(mishap));
    }
  }

  #strike(mishap: Mishap) {
    const running = [...this.#running];
    if (mishap.what.startsWith('sender-'))
      (running.find(({ isSending }) => isSending) ?? running[0])?.interruptions.push(mishap);
    else if (mishap.what === 'neighbour-takes-same') this.#neighbourTakes(this.scenario.text);
    else this.agent.suffer(mishap);
  }

  /** Another agent in the same folder draws and records the same text, and its own sender watches that. */
  #neighbourTakes(text: string) {
    const id = `neighbour-${this.disk.messages.size}`;
    const paste = { seq: 1, awaited: { hasEchoed: true, baselines: [] } };
    this.disk.messages.set(id, {
      ...this.#insert(id, text, { status: 'unconfirmed', paste }),
      agent: 'neighbour',
    });
    if (this.scenario.transcript === 'shared')
      this.agent.transcript.add({ kind: 'prompt', text }, this.clock.now);
  }
}

/** Sends the scenario's messages, each from a process of its own, and runs until nothing more happens. */
export function simulate(scenario: Scenario, weakening?: Weakening) {
  const world = new World(scenario, weakening);
  world.send(0, 'first', scenario.text);
  for (const [index, { afterMs, isSame }] of scenario.later.entries())
    world.send(
      afterMs,
      `later-${index}`,
      isSame ? scenario.text : `Then take job number ${index} of the night`,
    );
  return world.run();
}
