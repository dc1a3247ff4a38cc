import { setTimeout as sleep } from 'node:timers/promises';
import type { Edit } from '../delivery/edit.ts';
import type { HostReceipt } from '../delivery/events.ts';
import type { Message, MessageOptions, Purpose } from '../delivery/message.ts';
import { isFinished } from '../delivery/progress.ts';
import type { Recipient, Recorded, Route } from '../delivery/record.ts';
import type { SendRequest } from '../delivery/request.ts';
import type { MailLedger } from '../delivery/store.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Wish } from '../plans/follow-up.ts';
import { ignoreFailure } from '../system/errors.ts';
import { systemClock } from '../system/time.ts';
import type { Turn } from '../turns/turn.ts';

const LOOK_MS = 100;
const MISSING_LIMIT_MS = 10_000;
const SENDING_LIMIT_MS = 60_000;

/** Looks after this ledger's messages to the agents of one machine. */
export interface Mailer {
  /** How a message to this agent is recorded. */
  route(agent: Agent, request: SendRequest): Route;
  /** Sends what was just recorded for these agents. It never throws: whatever happens, that is in the ledger. */
  deliver(recorded: Recorded[], agents: Agent[]): Promise<Message[]>;
  /** Looks for new evidence and outcomes. Throws where tmux or the host cannot be reached. */
  refresh(mail: Message[]): Promise<void>;
  retry(message: Message): Promise<Message>;
  /** For a message that is delivered, or a follow-up, it ends the recovery. */
  cancel(message: Message): Promise<Message>;
  /** Resolves to the follow-up. */
  resume(message: Message, wish: Wish): Promise<Message>;
  edit(message: Message, changes: Edit): Promise<Message>;
}

/** All that a host tells a laptop about a message. */
export interface MailReport extends HostReceipt {
  /** Null until it is delivered. */
  turn: Turn | null;
  /** It has raised `stranded` there, and its tmux server is still away. */
  isStranded?: boolean | undefined;
  /** The clock by which its other times are told. */
  now: number;
  /** The follow-ups that the host has made of it, oldest first. */
  followUpMail?: FollowUpReport[] | undefined;
}

export interface FollowUpReport extends MailReport {
  from: string;
  text: string;
  purpose: Purpose;
}

/** A step of a plan that the host runs, with all that a laptop needs to keep a copy. */
export interface StepReport {
  report: MailReport;
  recipient: Recipient;
  batch: string;
  from: string;
  text: string;
  options: Pick<MessageOptions, 'plan' | 'after' | 'at' | 'due' | 'until' | 'check' | 'recover'>;
}

type Refresh = (mail: Message[]) => Promise<void>;

/** Looks again, and returns the messages as they then stand. Where nothing can be seen, they stay as they are. */
export async function lookAgain(
  { db, messages }: MailLedger,
  ids: string[],
  refresh: Refresh,
): Promise<Message[]> {
  const current = (): Message[] => ids.map((id) => messages.get(id));
  // A pending message that has left the queue is either about to be echoed or lost. A few more looks tell which.
  const isMissing = ({ progress }: Message): boolean =>
    progress.status === 'pending' && progress.paste?.recent?.missingSince !== undefined;
  const limit = systemClock.tick() + MISSING_LIMIT_MS;
  for (;;) {
    await refresh(current().filter(({ progress }) => !isFinished(progress))).catch(ignoreFailure);
    if (db.readOnly || systemClock.tick() > limit || !current().some(isMissing)) return current();
    await sleep(LOOK_MS);
  }
}

/** Looks again, and waits for whoever is sending the message now. Their lease bounds the wait. */
export async function afterSending(ledger: MailLedger, id: string, refresh: Refresh): Promise<Message> {
  const deadline = systemClock.tick() + SENDING_LIMIT_MS;
  for (;;) {
    const [message] = (await lookAgain(ledger, [id], refresh)) as [Message];
    if (message.progress.status !== 'sending' || systemClock.tick() > deadline) return message;
    await sleep(LOOK_MS / 2);
  }
}
