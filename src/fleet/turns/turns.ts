import type { Prompt, Turn } from '../../message/turn.ts';
import { lastReplyOf } from '../answers/last-reply.ts';
import type { Observation } from '../observation.ts';

const SETTLE_MS = 1000;

/** Follows the turns of a tmux server's agents. */
export class Turns {
  readonly #idleSince = new Map<string, number>();

  /**
   * What has become of the turn that took a prompt. Undefined where this look tells nothing new. `agent` is
   * undefined once it has left its pane, and `isRunning` is true also of one that is only suspended.
   */
  follow(prompt: Prompt, agent: Observation | undefined, isRunning: boolean): Turn | undefined {
    if (!agent) return isRunning ? undefined : { outcome: 'failed', detail: 'the agent exited', since: null };
    const { state, question } = agent.reading;
    if (state !== 'idle') this.#idleSince.delete(prompt.id);
    if (state === 'blocked') return { outcome: 'blocked', detail: question, since: null };
    if (state === 'busy') return { outcome: 'working', detail: null, since: null };
    if (state !== 'idle') return undefined;
    const idleSince = this.#idleSince.get(prompt.id) ?? agent.tick;
    this.#idleSince.set(prompt.id, idleSince);
    if (agent.tick - idleSince < SETTLE_MS) return undefined;
    this.#idleSince.delete(prompt.id);
    const answer = prompt.isLatest ? lastReplyOf(agent, prompt.text) : null;
    return answer
      ? { outcome: 'answered', detail: null, since: null, answer }
      : { outcome: 'unknown', detail: null, since: null };
  }

  /** Whether another look in a moment would settle the turn, as when the screen must first stand still. */
  isSettling(id: string): boolean {
    return this.#idleSince.has(id);
  }
}
