import type { Reading } from '../../src/agents/reading.ts';
import type { Event } from '../../src/delivery/events.ts';
import type { Message } from '../../src/delivery/message.ts';
import type { Panes, Sender } from '../../src/delivery/sender.ts';
import { Turns } from '../../src/fleet/turns/turns.ts';
import { KEY_BYTES, type Key } from '../../src/system/keys.ts';
import { builtIn } from '../rig/profiles.ts';
import type { Truth } from './agent.ts';
import type { Mishap } from './scenario.ts';
import type { World, Write } from './world.ts';

export const KEY = 'server:%0:1.0';
/** While nothing happens, looks are this far apart. The ones left out would all show the same screen. */
const QUIET_LOOK_MS = 750;

/** A look, with the truth behind it. */
export interface TrueLook extends Truth {
  /** When it began. */
  at: number;
  capturedAt: number;
  /** The message that its process was sending. */
  id: string | undefined;
  reading: Reading;
  inputOff: boolean;
  isScreenOnly: boolean;
}

/** One readback process: the real send, on a fake clock, pane and store. */
export class Process {
  isAlive = true;
  readonly sender: Sender;
  /** Stalls and deaths that take hold at its next step. */
  readonly interruptions: Mishap[] = [];
  readonly #world: World;
  /** The message that it is sending, and since when. */
  #turn: { id: string; since: number } | undefined;
  #lastLook: TrueLook | undefined;
  #isQuiet = false;

  constructor(world: World) {
    const { clock, disk, guards } = world;
    this.#world = world;
    this.sender = {
      socket: 'socket',
      guards,
      clock: {
        now: () => clock.now,
        tick: () => clock.now,
        sleep: (ms) => this.#pause(this.#isQuiet ? Math.max(ms, Math.min(clock.quietMs, QUIET_LOOK_MS)) : ms),
      },
      panes: this.#panes(),
      profiles: builtIn,
      store: disk.open(
        this,
        (...change) => this.#noteEvent(...change),
        () => this.#interrupt(),
      ),
    };
  }

  get isSending() {
    return this.isAlive && this.#turn !== undefined;
  }

  #panes(): Panes {
    const { agent } = this.#world;
    return {
      look: (_agent, { isScreenOnly = false } = {}) => this.#look(isScreenOnly),
      paste: (_pane, text) => this.#write('paste', ({ id }) => agent.paste(text, id)),
      press: async (_pane, bytes) => {
        const key = Object.keys(KEY_BYTES).find((name) => KEY_BYTES[name] === bytes) as Key;
        if (key) return this.#write(key, (write) => agent.press(write));
        agent.probe(bytes);
        return true;
      },
      isAgentRunning: () => !agent.exited,
      transcripts: agent.transcript,
      turns: new Turns(builtIn),
    };
  }

  /** A look takes 4 ms, and shows the screen as it was halfway. */
  async #look(isScreenOnly: boolean) {
    const { clock, agent, profile } = this.#world;
    const at = clock.now;
    await clock.sleep(2);
    const seen = agent.exited
      ? undefined
      : {
          id: this.#turn?.id,
          at,
          capturedAt: clock.now,
          reading: agent.read(),
          inputOff: agent.is('input-off'),
          ...agent.truth,
          isScreenOnly,
        };
    const frame = { ansi: '', pane: { width: 80, height: agent.height, cursor_x: agent.spaces } };
    this.#isQuiet = JSON.stringify(seen?.reading) === JSON.stringify(this.#lastLook?.reading);
    this.#lastLook = seen;
    if (seen) this.#world.looks.push(seen);
    await this.#pause(2);
    return (
      seen && {
        key: KEY,
        at,
        tick: at,
        profile,
        frame,
        reading: seen.reading,
        pane: { inputOff: seen.inputOff },
      }
    );
  }

  async #write(what: 'paste' | Key, act: (write: Write) => void) {
    const { clock } = this.#world;
    const { id } = this.#turn;
    await clock.sleep(2);
    const write = { what, id, by: this, at: clock.now, on: this.#lastLook };
    act(write);
    this.#world.noteWrite(write);
    await this.#pause(0);
    return true;
  }

  async #pause(ms: number) {
    await this.#world.clock.sleep(ms);
    await this.#interrupt();
  }

  async #interrupt() {
    const interruption = this.interruptions.shift();
    if (!interruption) return;
    const { clock } = this.#world;
    if (interruption.what === 'sender-dies') {
      this.#world.noteDeath(this, interruption.forMs);
      this.#endTurn();
      this.isAlive = false;
      await clock.kill();
    }
    if (this.#turn) this.#turn.since += interruption.forMs;
    await clock.sleep(interruption.forMs);
  }

  #noteEvent(before: Message, event: Event, after: Message) {
    if (event.type === 'lease-taken') this.#turn = { id: after.id, since: event.at };
    if (after.id === this.#turn?.id && after.progress.status !== 'sending') this.#endTurn();
    if (after.progress.status !== before.progress.status)
      this.#world.noteStatus(after, before.progress.status, this.#lastLook);
  }

  #endTurn() {
    if (this.#turn) this.#world.turnsMs.push(this.#world.clock.now - this.#turn.since);
    this.#turn = undefined;
  }
}
