import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../errors.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Message } from '../../ledger/message.ts';
import type { Core } from '../core.ts';
import { leaveOpen } from '../transitions.ts';
import type { Attempt, Outcome } from './attempt.ts';
import { Driver } from './driver.ts';

const LEASE_WAIT_MS = 20_000;
const LEASE_POLL_MS = 15;

/**
 * Takes a message that holds a ticket to its outcome. It never throws: the message is recorded,
 * and its sender must hear that.
 */
export async function deliver(core: Core, message: Message): Promise<Message> {
  const { ledger } = core;
  const ticket = Number(message.ticket);
  try {
    if (await awaitTurn(ledger, message.agent, ticket)) {
      // A dead sender's text may be in the box, and it came first.
      await resumeOrphans(core, message.agent, ticket);
      await drive(core, message);
    } else {
      await conclude(ledger, message, { status: 'inbox', reason: 'lease-timeout' }, undefined);
    }
    await ledger.commit(() => {
      ledger.leases.release(ticket);
      ledger.tidy();
    });
    // A lease that ran out while this process was stopped has made an orphan of its own message.
    if (ledger.messages.ticketOf(message.id) === ticket) await settleOrphansOf(core, message.agent);
    return ledger.messages.get(message.id);
  } catch (error) {
    return unrecordedOutcome(ledger, message, error);
  }
}

/** Settles the messages of this tmux server whose senders died. */
export async function settleOrphans(core: Core): Promise<void> {
  const { ledger, tmux } = core;
  const orphans = ledger.db.readOnly ? [] : orphansIn(ledger).filter(({ socket }) => socket === tmux.socket);
  const agents = new Set(orphans.map(({ agent }) => agent));
  await Promise.all([...agents].map((agent) => settleOrphansOf(core, agent)));
}

async function settleOrphansOf(core: Core, agent: string): Promise<void> {
  const { ledger } = core;
  const ticket = ledger.leases.draw(agent);
  if (await awaitTurn(ledger, agent, ticket)) await resumeOrphans(core, agent, ticket);
  ledger.leases.release(ticket);
}

async function resumeOrphans(core: Core, agent: string, ticket: number): Promise<void> {
  for (const orphan of adoptOrphans(core.ledger, agent, ticket))
    await drive(core, orphan, progressOf(orphan, Date.now()));
}

export async function awaitTurn({ leases }: Ledger, agent: string, ticket: number): Promise<boolean> {
  const deadline = Date.now() + LEASE_WAIT_MS;
  while (leases.holder(agent) !== ticket) {
    if (Date.now() > deadline) return false;
    await sleep(LEASE_POLL_MS);
  }
  return true;
}

async function drive(core: Core, message: Message, progress?: Partial<Attempt>): Promise<void> {
  const driver = new Driver(core, message, progress);
  const outcome = await driver.run();
  if (!outcome) return;
  const { attempt } = driver;
  await conclude(
    core.ledger,
    message,
    progress ? orphanOutcome(outcome, attempt, progress) : outcome,
    attempt,
  );
}

/** An orphan that cannot be resumed went unwatched for a time, in which anything may have happened to it. */
export function orphanOutcome(outcome: Outcome, attempt: Attempt, progress: Partial<Attempt>): Outcome {
  const wasResumed = outcome.status === 'pending' || attempt.presses !== progress.presses;
  return wasResumed ? outcome : { status: 'unconfirmed', reason: 'sender-died' };
}

function conclude(
  ledger: Ledger,
  before: Message,
  outcome: Outcome,
  attempt: Attempt | undefined,
): Promise<void> {
  const wasUnconfirmed = before.status === 'unconfirmed';
  return ledger.commit(() => {
    const message = ledger.messages.get(before.id);
    if (message.ticket !== before.ticket) return;
    const isSamePaste = message.typedAt === before.typedAt && !attempt?.inherited;
    const earlierPresses = isSamePaste ? (before.watch?.presses ?? 0) : 0;
    // A press that was recorded and then called off must not count.
    const presses = earlierPresses + (attempt?.presses ?? 0);
    if (message.watch) ledger.messages.update(message.id, { watch: { ...message.watch, presses } });
    // A retry that pressed nothing leaves the earlier press as unproven as it was.
    const staysUnproven = outcome.status === 'inbox' && wasUnconfirmed && isSamePaste && !attempt?.presses;
    leaveOpen(ledger, message, staysUnproven ? { ...outcome, status: 'unconfirmed' } : outcome);
  });
}

function orphansIn({ messages, leases }: Ledger, agent?: string): Message[] {
  return messages
    .sending(agent)
    .flatMap(({ id, ticket }) => (leases.isLive(Number(ticket)) ? [] : messages.get(id)));
}

/** Returns the orphans that were typed, now under `ticket`. The others wait in the inbox. */
function adoptOrphans(ledger: Ledger, agent: string, ticket: number): Message[] {
  const orphans = (): Message[] => orphansIn(ledger, agent).filter((message) => message.ticket !== ticket);
  if (orphans().length === 0) return [];
  return ledger.db.transaction(() =>
    orphans().flatMap((orphan) => {
      if (orphan.typedAt === null) {
        leaveOpen(ledger, orphan, { status: 'inbox', reason: 'sender-died' });
        return [];
      }
      // The wait for the lease may have used up most of it.
      ledger.leases.renew(ticket);
      ledger.messages.update(orphan.id, { ticket, late: true });
      ledger.messages.addEvent(orphan.id, {
        at: Date.now(),
        kind: 'adopted',
        detail: 'its sender died after the paste',
      });
      return [{ ...orphan, ticket }];
    }),
  );
}

/** How far a dead sender got, by what it had recorded. */
export function progressOf(
  { typedAt, watch, shown }: Pick<Message, 'typedAt' | 'watch' | 'shown'>,
  now: number,
): Partial<Attempt> {
  const presses = watch?.presses ?? (shown === null ? 0 : 1);
  return {
    pastedAt: typedAt,
    since: presses > 0 ? now : Number(typedAt),
    presses,
    inherited: presses > 0,
    busyAtPress: watch?.busyAtPress ?? false,
    busySeen: watch?.busyAtPress ?? false,
  };
}

/** The ledger failed after the message was recorded. Whoever can next write to it settles the orphan. */
function unrecordedOutcome(ledger: Ledger, message: Message, error: unknown): Message {
  let known = message;
  try {
    known = ledger.messages.get(message.id);
  } catch {
    // Then what was recorded at the start is all that is known.
  }
  if (known.status !== 'sending') return known;
  return {
    ...known,
    status: known.watch?.presses ? 'unconfirmed' : 'inbox',
    reason: 'error',
    cause: messageOf(error),
  };
}
