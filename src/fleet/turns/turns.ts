import { isUnderWay, type Prompt, type Turn } from '../../turns/turn.ts';
import type { Observation } from '../observation.ts';
import type { Profiles } from '../profiles.ts';
import { Follower } from './follower.ts';

/** A turn that another process saw end is never asked about again. */
const FORGET_MS = 60_000;

/** Follows the turns of a tmux server's agents. */
export class Turns {
  /** By message id, the one longest unused first. */
  readonly #followers = new Map<string, { follower: Follower; usedTick: number }>();
  readonly #profiles: Profiles;

  constructor(profiles: Profiles) {
    this.#profiles = profiles;
  }

  /**
   * What has become of the turn that took a prompt. Undefined where this look tells nothing new. `agent` is
   * undefined once it has left its pane, and `isRunning` is true also of one that is only suspended.
   */
  follow(prompt: Prompt, agent: Observation | undefined, isRunning: boolean): Turn | undefined {
    const turn = this.#followerOf(prompt).follow(prompt, agent, isRunning);
    if (turn && !isUnderWay(turn.outcome)) this.#followers.delete(prompt.id);
    return turn;
  }

  /** Whether another look in a moment would settle the turn, as when the screen must first stand still. */
  isSettling(id: string): boolean {
    return this.#followers.get(id)?.follower.isSettling ?? false;
  }

  #followerOf(prompt: Prompt): Follower {
    const follower =
      this.#followers.get(prompt.id)?.follower ??
      new Follower(prompt, this.#profiles.of(prompt.kind)?.transcript);
    const tick = performance.now();
    this.#followers.delete(prompt.id);
    this.#followers.set(prompt.id, { follower, usedTick: tick });
    for (const [id, { usedTick }] of this.#followers) {
      if (tick - usedTick < FORGET_MS) break;
      this.#followers.delete(id);
    }
    return follower;
  }
}
