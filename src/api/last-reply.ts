import { paneOf } from '../fleet/agent-process.ts';
import { lastReplyOf, type Reply } from '../fleet/answers/last-reply.ts';
import { hostOf } from '../message/address.ts';
import type { Context } from './shared/context.ts';
import { loadHosts } from './shared/hosts.ts';

/** An agent's last answer, as plain text. Null where it has given none, or has exited. */
export async function lastReply(
  { config, ledger: { messages }, server }: Context,
  key: string,
): Promise<Reply | null> {
  const host = hostOf(key);
  if (host) return (await loadHosts()).replyOn(config, host, key);
  const observation = await server.fleet.look({ key, pane: paneOf(key) });
  const [typed] = messages.lastTyped(key, 1);
  return observation ? lastReplyOf(observation, typed && messages.text(typed.typedText)) : null;
}
