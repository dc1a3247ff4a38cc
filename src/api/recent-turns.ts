import { hostOf } from '../delivery/address.ts';
import type { Exchange } from '../delivery/conversation.ts';
import type { Agent } from '../fleet/agent.ts';
import { paneOf } from '../fleet/agent-process.ts';
import { recordedExchanges } from '../fleet/turns/history.ts';
import { lastReply } from './last-reply.ts';
import type { Context } from './shared/context.ts';

/**
 * An agent's latest turns, whoever typed them: those at the end of its transcript, or with no transcript at hand,
 * the last one if it was answered.
 */
export async function recentTurns(
  context: Context,
  { key, task }: Pick<Agent, 'key' | 'task'>,
): Promise<Exchange[]> {
  const { fleet } = context.server;
  const observation = hostOf(key) ? undefined : await fleet.look({ key, pane: paneOf(key) });
  const recorded = observation ? recordedExchanges(observation) : [];
  const readAt = Date.now();
  if (recorded.length > 0) {
    fleet.markRead(key, readAt);
    return recorded.map((turn) => ({ ...turn, receipt: null }));
  }
  const answer = await lastReply(context, key);
  if (!answer) return [];
  return [
    {
      id: 'latest',
      receipt: null,
      at: null,
      readAt,
      text: task ?? '',
      outcome: 'answered',
      detail: null,
      answer,
    },
  ];
}
