import { hostOf } from '../delivery/address.ts';
import { paneOf } from '../fleet/agent-process.ts';
import { lastTurnOf } from '../fleet/turns/last-turn.ts';
import { stripControls } from '../system/ansi/plain.ts';
import type { Answer } from '../turns/turn.ts';
import type { Context } from './shared/context.ts';
import { loadHosts } from './shared/hosts.ts';

/** The answer to an agent's latest prompt, as plain text. Null where it has given none to that one, or has exited. */
export async function lastReply(
  { config, ledger: { messages }, server }: Context,
  key: string,
): Promise<Answer | null> {
  const host = hostOf(key);
  if (host) return (await loadHosts()).replyOn(config, host, key);
  const observation = await server.fleet.look({ key, pane: paneOf(key) });
  const answer = observation && lastTurnOf(observation, messages.lastTypedText(key)).turn?.answer;
  if (observation) server.fleet.markRead(key, Date.now());
  const text = stripControls(answer?.text ?? '');
  return answer && text.trim() ? { text, source: answer.source } : null;
}
