import { appendFileSync } from 'node:fs';
import { type AgentOptions, StandInAgent } from './agent.ts';
import type { Kind } from './behaviours.ts';

/** What one of Claude's turns does. The tests add more endings in test/stand-in. */
export interface DemoTurn {
  reply?: string;
  /** Its work, done as the turn begins: a text to add to each of these files in its folder. */
  appends?: Record<string, string>;
  /** It ends with this error from the model, such as `529 Overloaded`. */
  error?: string;
  /** It ends on a usage limit. With `goesOn` it plays its next turn unprompted at the reset. */
  limit?: { resetsInMs?: number; goesOn?: boolean };
}

export interface ScriptOptions extends AgentOptions {
  /** Played in order, one for each turn. Later turns get the plain `reply`. */
  turns?: DemoTurn[];
}

/** Runs the action later, and draws what it changed. */
export type Later = (ms: number, action: () => void) => void;

/** A stand-in whose turns can be written up front. */
export class ScriptedAgent extends StandInAgent {
  turns: DemoTurn[];
  /** The running turn's part of the script, or the last one's. */
  part: DemoTurn = {};
  /** Of the last limit that it met. */
  resetsAt: number | undefined;
  protected readonly later: Later;

  constructor(kind: Kind, options: ScriptOptions, later: Later) {
    super(kind, options);
    this.turns = [...(options.turns ?? [])];
    this.later = later;
  }

  protected nextPart(): DemoTurn {
    return this.turns.shift() ?? {};
  }

  protected override startTurn(held = false): void {
    this.part = this.nextPart();
    this.waitsUntil = null;
    const { reply, appends = {}, error, limit } = this.part;
    for (const [file, text] of Object.entries(appends)) appendFileSync(file, text);
    super.startTurn(held, reply ?? (error || limit ? '' : this.reply));
  }

  protected override closeTurn(): void {
    const { error, limit } = this.part;
    if (limit) this.#meetLimit(limit);
    else if (error) this.failTurn(error);
    else super.closeTurn();
  }

  #meetLimit({ resetsInMs, goesOn }: NonNullable<DemoTurn['limit']>): void {
    this.resetsAt = resetsInMs === undefined ? undefined : Date.now() + resetsInMs;
    const time = this.resetsAt === undefined ? null : clockTime(this.resetsAt);
    const text = time ? `5-hour limit · resets ${time} (UTC)` : "org's monthly spend limit";
    this.say('limit', `You've hit your ${text}`);
    this.endTurn('turn-failed');
    if (!goesOn) return;
    this.waitsUntil = time;
    this.say('notice', `Usage limit reached · set to continue automatically at ${time}`);
    const { part } = this;
    this.later(resetsInMs ?? 0, () => part === this.part && this.goOn());
  }

  /** Takes up the work that a limit stopped. A prompt or Esc in the meantime has ended the wait. */
  goOn(): void {
    if (this.waitsUntil === null) return;
    this.say('notice', 'Usage limit reset. Continuing');
    this.record('went-on');
    this.startTurn();
  }
}

/** As Claude writes it, with no seconds: `4:22pm`. */
function clockTime(at: number): string {
  const time = new Date(at).toLocaleTimeString('en-US', { timeStyle: 'short', timeZone: 'UTC' });
  return time.replace(/\s/, '').toLowerCase();
}
