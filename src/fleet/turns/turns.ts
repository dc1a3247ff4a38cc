import { isUnderWay, type Prompt, type Turn } from '../../message/turn.ts';
import type { Observation } from '../observation.ts';
import { Follower } from './follower.ts';
import { LastTurn } from './last-turn.ts';

/** A turn that another process saw end, or an agent that has gone, is never asked about again. */
const FORGET_MS = 60_000;

/** Keeps what was asked for lately. */
class Recent<Value> {
  readonly #kept = new Map<string, { value: Value; usedAt: number }>();

  peek(key: string): Value | undefined {
    return this.#kept.get(key)?.value;
  }

  use(key: string, make: () => Value): Value {
    const [value, now] = [this.peek(key) ?? make(), performance.now()];
    this.#kept.delete(key);
    this.#kept.set(key, { value, usedAt: now });
    for (const [oldest, { usedAt }] of this.#kept) {
      if (now - usedAt < FORGET_MS) break;
      this.#kept.delete(oldest);
    }
    return value;
  }

  drop(key: string): void {
    this.#kept.delete(key);
  }
}

/** Follows the turns of a tmux server's agents. */
export class Turns {
  readonly #followers = new Recent<Follower>();
  readonly #lastTurns = new Recent<LastTurn>();

  /**
   * What has become of the turn that took a prompt. Undefined where this look tells nothing new. `agent` is
   * undefined once it has left its pane, and `isRunning` is true also of one that is only suspended.
   */
  follow(prompt: Prompt, agent: Observation | undefined, isRunning: boolean): Turn | undefined {
    const turn = this.#followers.use(prompt.id, () => new Follower(prompt)).follow(prompt, agent, isRunning);
    if (turn && !isUnderWay(turn.outcome)) this.#followers.drop(prompt.id);
    return turn;
  }

  /** Whether another look in a moment would settle the turn, as when the screen must first stand still. */
  isSettling(id: string): boolean {
    return this.#followers.peek(id)?.isSettling ?? false;
  }

  /**
   * The agent's latest turn, whoever typed it. Undefined where it has had none, or that is not known. `typed` is the
   * last text that readback typed into it, which finds the turn where an agent does not mark its echoes.
   */
  lastTurn(agent: Observation, typed?: string): Turn | undefined {
    return this.#lastTurns.use(agent.key, () => new LastTurn()).at(agent, typed);
  }
}
