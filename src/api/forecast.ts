import { ifBusyOf, isTooLong } from '../agents/input.ts';
import type { Reading } from '../agents/reading.ts';
import { hasArrived } from '../delivery/leftover.ts';
import type { Reason } from '../delivery/progress.ts';
import { mailAhead } from '../delivery/waiting.ts';
import { briefReason } from '../delivery/wording.ts';
import type { Agent } from '../fleet/agent.ts';
import { ifBusyFor } from '../system/config/settings.ts';
import type { Context } from './shared/context.ts';

export interface Forecast {
  way: 'typed' | 'queued' | 'inbox';
  /** For the inbox, a few words such as "scrolled up". */
  why: string | null;
}

/** What a send of this text would do, going by the last look at the agent. */
export function forecast(
  { config, profiles, ledger: { messages, roles }, server }: Context,
  agent: Agent,
  text: string,
  { cannotQueue }: Pick<Reading, 'cannotQueue'> = {},
): Forecast {
  const { kind, state, draft, draftId, unreachable } = agent;
  const inbox = (reason: Reason): Forecast => ({ way: 'inbox', why: briefReason(reason) });
  const input = profiles.of(kind)?.input;
  const ifBusy = input ? ifBusyOf(input, ifBusyFor(config, kind), text) : ifBusyFor(config, kind);
  if (unreachable) return { way: 'inbox', why: 'its host is unreachable' };
  if (agent.blockedBy === 'usage-limit') return { way: 'inbox', why: 'at a usage limit' };
  if (state !== 'idle' && state !== 'busy' && state !== 'draft') return inbox(state);
  if (state === 'busy' && (ifBusy === 'inbox' || cannotQueue)) return inbox('busy');
  const isClearable = draftId !== null && hasArrived(messages.get(draftId));
  if ((state === 'draft' || draft) && !isClearable) return inbox('draft');
  const isBehind = mailAhead(messages.openOn(server.socket), agent, Date.now()).length > 0;
  if (isBehind && roles.isCourierRunning(server.socket)) return inbox('behind');
  if (isTooLong(input, text)) return inbox('too-long');
  return { way: state === 'busy' ? 'queued' : 'typed', why: null };
}
