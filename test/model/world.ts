import type { Profile } from '../../src/agents/profile.ts';
import { GUARDS, type Guards } from '../../src/delivery/decide.ts';
import { deliver } from '../../src/delivery/deliver.ts';
import type { Message, MessageOptions } from '../../src/delivery/message.ts';
import { observe } from '../../src/delivery/observe.ts';
import { settleOrphans } from '../../src/delivery/orphans.ts';
import { type Progress, reasonOf } from '../../src/delivery/progress.ts';
import type { Key } from '../../src/system/keys.ts';
import { profileOf } from '../rig/profiles.ts';
import { Agent, EARLIER } from './agent.ts';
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
  at: number;
  /** That sender's last look before it. */
  on: TrueLook;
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
  /** Each message as it turned green, with the copies of its text that the model had by then. */
  readonly greens: { id: string; text: string; copies: number }[] = [];
  /** How each message's send ended. */
  readonly results = new Map<string, { status: string; reason: string | null }>();
  /** How long each process worked on each message. */
  readonly turnsMs: number[] = [];
  readonly #processes: Process[] = [];
  /** A message recalled before any look has shown the box empty cannot be told from one that never left. */
  #canTellARecall = false;

  constructor(scenario: Scenario, { guards = GUARDS, trustsOneLook = false }: Weakening = {}) {
    const profile = profileOf(scenario.kind);
    this.scenario = scenario;
    this.guards = guards;
    const failures = [{ kind: 'refused' as const, match: /^Blocked by a hook/ }];
    const waiting = trustsOneLook ? undefined : profile.history.waiting;
    this.profile = { ...profile, history: { ...profile.history, failures, waiting }, transcript: undefined };
    this.agent = new Agent(scenario, this.clock);
    if (scenario.leftover) {
      const copy = { typedAt: -1, seq: 0, shown: EARLIER, tracking: null };
      this.#insert('earlier', EARLIER, {
        status: 'delivered',
        evidence: { kind: 'echo', at: -1, lines: [] },
        copy,
      });
    }
    this.#scheduleMishaps();
  }

  /** Starts a process after `ms`. When its work is done it goes on looking, as `readback receipt --wait` would. */
  start(ms: number, work: (process: Process) => Promise<unknown>) {
    const process = new Process(this);
    const { sender } = process;
    this.#processes.push(process);
    this.clock.start(ms, async () => {
      await work(process);
      for (let looks = 0; looks < FOLLOW_UP.looks && sender.store.messages.tracked(KEY).length > 0; looks++) {
        await observe(sender, KEY, await sender.panes.look({ key: KEY, pane: '%0' }));
        await this.clock.sleep(FOLLOW_UP.everyMs);
      }
      await settleOrphans(sender);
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

  noteSenderLook({ reading }: TrueLook) {
    this.#canTellARecall ||= this.agent.submissions.includes(this.writes.at(-1)?.id) && reading.draft === '';
  }

  noteWrite(write: Write) {
    if (write.what === 'paste') this.#canTellARecall = false;
    this.writes.push(write);
    this.#scheduleMishaps();
  }

  /** After `absentMs`, some other command finds what the dead sender left. */
  noteDeath(absentMs: number) {
    this.#canTellARecall ||=
      this.disk.messages.get(this.writes.at(-1)?.id)?.progress.copy?.tracking?.presses > 0;
    this.start(absentMs, ({ sender }) => settleOrphans(sender));
  }

  noteStatus({ id, typedText: text, progress }: Message) {
    if (!this.results.has(id)) this.results.set(id, { status: progress.status, reason: reasonOf(progress) });
    // Counted at the moment of the green: a copy that arrives later does not excuse it.
    if (progress.status === 'delivered') this.greens.push({ id, text, copies: this.agent.copiesOf(text) });
  }

  #insert(id: string, text: string, progress: Partial<Progress>, options: MessageOptions = {}) {
    const { kind, ifBusy } = this.scenario;
    const message = {
      ...{ id, agent: KEY, pane: '%0', socket: 'socket', kind, recipient: 'agent', cwd: '/' },
      ...{ typedText: text, notes: [], options: { ifBusy, ...options } },
      ...{ createdAt: this.clock.now, updatedAt: this.clock.now },
      progress: { copy: null, late: false, remote: null, ...progress },
    } as Message;
    this.disk.messages.set(id, message);
    return message;
  }

  #scheduleMishaps() {
    for (const mishap of this.scenario.mishaps.filter(({ afterWrite }) => afterWrite === this.writes.length))
      this.clock.after(mishap.delayMs, () => this.#strike(mishap));
  }

  #strike(mishap: Mishap) {
    if (mishap.what.startsWith('sender-'))
      (this.#processes.find(({ isSending }) => isSending) ?? this.#processes[0])?.interruptions.push(mishap);
    else if (mishap.what === 'neighbour-takes-same') this.#neighbourTakes(this.scenario.text);
    else if (this.#canBeTold(mishap)) this.agent.suffer(mishap);
  }

  /** Another agent that shares the transcript draws and records the same text, and its own sender watches that. */
  #neighbourTakes(text: string) {
    if (this.scenario.transcript !== 'shared') return;
    const id = `neighbour-${this.disk.messages.size}`;
    const copy = { seq: 1, tracking: { hasEchoed: true, baselines: [] } };
    this.disk.messages.set(id, {
      ...this.#insert(id, text, { status: 'unconfirmed', copy }),
      agent: 'neighbour',
    });
    this.agent.transcript.add({ kind: 'prompt', text }, this.clock.now);
  }

  /** False for a mishap that nothing on the screen or in a transcript could tell from a delivery. */
  #canBeTold({ what }: Mishap) {
    if (what.startsWith('person-recalls')) return this.#canTellARecall;
    // Later than this, a person could have submitted their text only by clearing ours.
    if (what === 'person-submits-same') return this.writes.length === 0 && !this.scenario.keepsSentText;
    // While we wait for our own marker, or have yet to see it go, one of the same size looks just like it.
    if (what === 'person-pastes' && this.scenario.text.includes('\n'))
      return [...this.disk.messages.values()].every(
        ({ progress: { status, copy } }) => status !== 'sending' && (copy?.tracking?.leftBox ?? true),
      );
    if (what === 'hook-refuses') return this.scenario.kind !== 'cursor';
    if (what === 'echo-only') return ['own', 'shared'].includes(this.scenario.transcript);
    return true;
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
