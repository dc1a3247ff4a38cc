import { ifBusyOf, isTooLong, type Profile } from '../agents/profile.ts';
import type { Reading } from '../agents/reading.ts';
import { isCourierNeeded } from '../courier/mail.ts';
import { type Action, newAttempt } from '../delivery/attempt.ts';
import type { Reason } from '../delivery/cause.ts';
import { decide } from '../delivery/decide.ts';
import { hasArrived } from '../delivery/evidence/location.ts';
import type { Message } from '../delivery/message.ts';
import { isOpen } from '../delivery/progress.ts';
import { needsPrefix } from '../delivery/text.ts';
import { mailAhead } from '../delivery/waiting.ts';
import { briefReason } from '../delivery/wording.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Choice } from '../ledger/dialogs.ts';
import { type Context, liveOrKnownAgents } from '../machines/context.ts';
import type { Fault } from '../plans/faults.ts';
import { inReportOrder, needsPerson, type ReportEntry } from '../plans/report.ts';
import { ifBusyFor } from '../system/config/load.ts';
import { entriesAmong, haltOn } from './entries.ts';
import { refresh } from './follow.ts';

// What will become of a message, and what has.

/** From the end of one working day until well into the next morning. */
const NIGHT_MS = 18 * 3_600_000;

export interface Report {
  since: number;
  entries: ReportEntry[];
  choices: Choice[];
  /** What keeps this machine's waiting mail from going, if anything. */
  halt: Fault | undefined;
}

export interface Forecast {
  way: 'typed' | 'queued' | 'inbox';
  /** For the inbox, a few words such as "scrolled up". */
  why: string | null;
}

type QueueSigns = Pick<Reading, 'cannotQueue' | 'queueUnsafe'>;

/** What a send of this text would do, going by the last look at the agent. */
export function forecast(context: Context, agent: Agent, text: string, signs: QueueSigns = {}): Forecast {
  const { profiles, ledger, server } = context;
  const inbox = (reason: Reason): Forecast => ({ way: 'inbox', why: briefReason(reason) });
  if (agent.unreachable) return { way: 'inbox', why: 'its host is unreachable' };
  const step = firstStep(context, agent, text, signs);
  if (step.do === 'end') {
    const { reason, cause } = step.result;
    return cause?.is === 'usage-limit' ? { way: 'inbox', why: 'at a usage limit' } : inbox(reason);
  }
  const isBehind = mailAhead(ledger.messages.openOn(server.socket), agent, Date.now()).length > 0;
  if (isBehind && ledger.roles.isCourierRunning(server.socket)) return inbox('behind');
  if (isTooLong(profiles.of(agent.kind)?.input, text)) return inbox('too-long');
  return { way: agent.state === 'busy' ? 'queued' : 'typed', why: null };
}

/** Whether a send would put `Note:` before this text, so that the agent reads it and does not run it. */
export function getsPrefix(_: Context, text: string, slash: boolean): boolean {
  return needsPrefix(text, slash);
}

/**
 * The messages that were sent, moved on or ended since a time. However old, it also has those that are undelivered
 * or under way, and those with an alarm that nobody has acknowledged.
 */
export async function report(
  context: Context,
  since: number = Date.now() - NIGHT_MS,
  from?: string,
): Promise<Report> {
  const { ledger, server } = context;
  const { messages, alarms } = ledger;
  const unfinished = (): Message[] => [...messages.open(), ...messages.underWay()];
  const before = unfinished();
  const troubles = new Map<string, string>();
  await refresh(context, [...before, ...messages.mayGoOn()], (socket, { message }) =>
    troubles.set(socket, message),
  );
  await server.alarms.raiseDue();
  const { agents } = await liveOrKnownAgents(ledger, server);
  const recent = messages.log({ since });
  const isRecent = new Set(recent.map(({ id }) => id));
  const others = [...before, ...unfinished(), ...alarms.unacknowledged()].map(({ id }) => id);
  const found = [...messages.findAll(others.filter((id) => !isRecent.has(id))), ...recent]
    .filter(({ sender }) => from === undefined || sender === from)
    .sort((a, b) => a.createdAt - b.createdAt);
  // A follow-up is part of the work that it continues, and has a row of its own only if it is stuck.
  const entries = ledger.db
    .snapshot(() => found.map(entriesAmong(context, agents, troubles)))
    .filter((each) => !each.continues || (isOpen(each.status) && needsPerson(each)));
  const isIdle = !ledger.pause.current() && !isCourierNeeded(ledger, server.socket);
  const halt = isIdle ? undefined : haltOn(ledger, server.socket);
  return { since, entries: inReportOrder(entries), choices: ledger.choices.since(since), halt };
}

/** Asks `decide`, as a sender would whose screen had settled as the agent was last seen. */
function firstStep(
  { config, profiles, ledger }: Context,
  { kind, state, draft, draftId, queued, question, blockedBy }: Agent,
  text: string,
  { cannotQueue, queueUnsafe }: QueueSigns,
): Action {
  // A host may know a kind that this machine does not. Any profile then stands in, since no key is pressed.
  const { input } = profiles.of(kind) ?? (profiles.all[0] as Profile);
  const asked = ifBusyFor(config, kind);
  const fresh = newAttempt(input, ifBusyOf(input, asked, text), null, 0);
  const attempt = { ...fresh, insistsOnQueue: asked === 'queue', unclearSince: -Infinity };
  const seen = { kind, state, rule: blockedBy ?? state, draft, queued, cannotQueue, queueUnsafe, question };
  const reading = { ...seen, signs: [], draftClipped: false, queue: [], history: [] };
  const leftover = draftId !== null && hasArrived(ledger.messages.get(draftId));
  const look = { tick: 0, reading, inputOff: false, location: 'nowhere', leftover } as const;
  return decide(attempt, state === 'exited' ? undefined : look, 0);
}
