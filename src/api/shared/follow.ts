import { setTimeout as sleep } from 'node:timers/promises';
import type { Message } from '../../delivery/message.ts';
import { isFinished, isOpen, outcomeOf } from '../../delivery/progress.ts';
import { mayYetBeAnswered } from '../../delivery/reply.ts';
import { systemClock } from '../../system/clock.ts';
import type { Context } from './context.ts';
import { refresh } from './refresh.ts';
import { serveLocalMail } from './serve.ts';

const FOLLOW_MS = 100;
/** A turn can last for hours, and each round looks at every pane. */
const FOLLOW_TURN_MS = 200;
/** Each look at a host starts ssh here, and readback there. */
const FOLLOW_REMOTE_MS = 1000;
/** An `ask` may last for hours, so its pauses grow with the wait. */
const LONGEST_REMOTE_PAUSE_MS = 30_000;
const MISSING_LIMIT_MS = 10_000;
const SENDING_LIMIT_MS = 60_000;

export interface FollowOptions {
  /** Go on watching for this long, until every message is delivered. */
  waitMs?: number | undefined;
  /** Ends that wait early. A send itself is never cut short. */
  signal?: AbortSignal | undefined;
}

interface WaitOptions extends FollowOptions {
  /** Called with the messages as they stand, after each look of the wait. */
  onLook?: ((messages: Message[]) => void) | undefined;
  roundMs?: number;
}

/** Looks again, and returns the messages as they then stand. While it waits, it also acts as a courier. */
export function follow(context: Context, ids: string[], options: FollowOptions = {}): Promise<Message[]> {
  return followWhile(context, ids, ({ progress }) => isOpen(progress.status), options);
}

/** The same, but a wait goes on until each message's turn has ended. */
export function followToAnswer(context: Context, ids: string[], options: WaitOptions): Promise<Message[]> {
  const isAwaited = ({ progress }: Message): boolean =>
    mayYetBeAnswered({ status: progress.status, outcome: outcomeOf(progress) });
  return followWhile(context, ids, isAwaited, { ...options, roundMs: FOLLOW_TURN_MS });
}

async function followWhile(
  context: Context,
  ids: string[],
  isAwaited: (message: Message) => boolean,
  { waitMs = 0, signal, onLook, roundMs = FOLLOW_MS }: WaitOptions,
): Promise<Message[]> {
  const { db, messages } = context.ledger;
  const current = (): Message[] => ids.map((id) => messages.get(id));
  const awaited = (): Message[] => current().filter(isAwaited);
  if (waitMs > 0) {
    const deadline = systemClock.tick() + waitMs;
    const isDone = (): boolean => {
      onLook?.(current());
      return systemClock.tick() >= deadline || Boolean(signal?.aborted) || awaited().length === 0;
    };
    const sockets = new Set(awaited().flatMap(({ socket, progress }) => (progress.remote ? [] : socket)));
    await Promise.all([
      ...[...sockets].map((socket) =>
        followLocal(context, () => awaited().filter((message) => message.socket === socket), isDone, roundMs),
      ),
      followRemote(context, () => awaited().filter(({ progress }) => progress.remote), isDone),
    ]);
  }

  // A pending message that has left the queue is either about to be echoed or lost. A few more looks tell which.
  const limit = systemClock.tick() + MISSING_LIMIT_MS;
  const isMissing = ({ progress }: Message): boolean =>
    progress.status === 'pending' && progress.copy?.recent?.missingSince !== undefined;
  for (;;) {
    await refresh(
      context,
      current().filter(({ progress }) => !isFinished(progress)),
    );
    if (db.readOnly || systemClock.tick() > limit || !current().some(isMissing)) return current();
    await sleep(FOLLOW_MS);
  }
}

/** Looks again, and waits for whoever is sending the message now. Their lease bounds the wait. */
export async function afterSending(context: Context, id: string): Promise<Message> {
  const deadline = systemClock.tick() + SENDING_LIMIT_MS;
  for (;;) {
    const [message] = (await follow(context, [id])) as [Message];
    if (message.progress.status !== 'sending' || systemClock.tick() > deadline) return message;
    await sleep(50);
  }
}

async function followLocal(
  context: Context,
  open: () => Message[],
  isDone: () => boolean,
  roundMs: number,
): Promise<void> {
  const [first] = open();
  // Behind another courier it still watches what was typed: only the sender has watched that without a gap.
  const onStandby = (): Promise<void> =>
    refresh(
      context,
      open().filter(({ progress }) => progress.copy?.tracking),
    );
  if (first) await serveLocalMail(context, context.serverAt(first.socket), { roundMs, isDone, onStandby });
}

async function followRemote(context: Context, open: () => Message[], isDone: () => boolean): Promise<void> {
  const start = systemClock.tick();
  for (let nextLook = start; !isDone() && open().length > 0; ) {
    if (systemClock.tick() < nextLook) await sleep(FOLLOW_MS);
    else {
      await refresh(context, open());
      const pauseMs = Math.max(FOLLOW_REMOTE_MS, (systemClock.tick() - start) / 10);
      nextLook = systemClock.tick() + Math.min(pauseMs, LONGEST_REMOTE_PAUSE_MS);
    }
  }
}
