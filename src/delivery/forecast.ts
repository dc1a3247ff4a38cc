import type { IfBusy } from '../agents/handling.ts';
import { profileOf } from '../agents/profiles.ts';
import type { Config } from '../config/schema.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Reason } from '../ledger/message.ts';
import { briefReason } from './wording.ts';

export interface Forecast {
  way: 'typed now' | 'queued' | 'inbox';
  /** For the inbox, a few words such as "scrolled up". */
  why: string | null;
}

export function ifBusyFor(kind: string, config: Config): IfBusy | undefined {
  return config.agents?.[kind]?.if_busy ?? config.if_busy;
}

/** What the ledger knows of an agent's mail. */
export interface Backlog {
  /** The box holds only a delivered message. */
  keptText: boolean;
  /** A courier has older mail to type first. */
  olderMail: boolean;
}

/** What a send would do, going by the last look. */
export function forecast(
  { kind, state, draft, unreachable }: Agent,
  text: string,
  config: Config,
  { keptText, olderMail }: Backlog,
): Forecast {
  const inbox = (reason: Reason): Forecast => ({ way: 'inbox', why: briefReason(reason) });
  const { ifBusy, maxBytes = Infinity } = profileOf(kind)?.handling ?? {};
  if (unreachable) return { way: 'inbox', why: 'its host is unreachable' };
  if (state !== 'idle' && state !== 'busy' && state !== 'draft') return inbox(state);
  if (state === 'busy' && (ifBusyFor(kind, config) ?? ifBusy) === 'inbox') return inbox('busy');
  if ((state === 'draft' || draft) && !keptText) return inbox('draft');
  if (olderMail) return inbox('behind');
  if (Buffer.byteLength(text) > maxBytes) return inbox('too-long');
  return { way: state === 'busy' ? 'queued' : 'typed now', why: null };
}
