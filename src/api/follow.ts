import { setTimeout as sleep } from 'node:timers/promises';
import { Courier } from '../courier/courier.ts';
import { Reviver } from '../courier/revive.ts';
import { type RoundOptions, runRounds } from '../courier/rounds.ts';
import { survey } from '../courier/survey.ts';
import { hostOf } from '../delivery/address.ts';
import type { Message } from '../delivery/message.ts';
import { isOpen, outcomeOf } from '../delivery/progress.ts';
import { mayYetBeAnswered } from '../delivery/reply.ts';
import { ownTurnOf } from '../delivery/work.ts';
import type { Context, Server } from '../machines/context.ts';
import { siteOf } from '../machines/local/starting.ts';
import { machineOf } from '../machines/machine.ts';
import { lookAgain } from '../machines/mailer.ts';
import { groupBy } from '../system/collections.ts';
import { type Failure, keepFailure } from '../system/errors.ts';
import { systemClock } from '../system/time.ts';
import { isUnderWay } from '../turns/turn.ts';

// How the API keeps up with messages that were sent: one look, or a wait.

const FOLLOW_MS = 100;
/** A turn can last for hours, and each round looks at every pane. */
const FOLLOW_TURN_MS = 200;
/** Each look at a host starts ssh here, and readback there. */
const FOLLOW_REMOTE_MS = 1000;
/** An `ask` may last for hours, so its pauses grow with the wait. */
const LONGEST_REMOTE_PAUSE_MS = 30_000;

/**
 * Two processes can put the end of one turn this far apart, where one has a transcript and the other only the screen.
 * An answer from the screen is stored after a second of rest, by when every watcher has seen the end.
 */
const SLACK_MS = 1000;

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

/**
 * Looks for new evidence at the recipients of these messages. Where tmux or a host cannot be reached, receipts stay
 * as they are: the ledger can still be read. `onFailure` is then told which socket it was.
 */
export async function refresh(
  context: Context,
  messages: Message[],
  onFailure?: (socket: string, failure: Failure) => void,
): Promise<void> {
  const looks = [...groupBy(messages, ({ socket }) => socket)].map(async ([socket, mail]) => {
    const failure = await machineOf(context, socket).mail.refresh(mail).catch(keepFailure);
    if (failure) onFailure?.(socket, failure);
  });
  await Promise.all(looks);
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

/** The caller is being told how these messages' turns ended. Later turns of their agents stay unread. */
export function markTurnsRead({ ledger, serverAt }: Context, messages: Message[]): void {
  for (const { id, agent, socket, progress } of messages) {
    if (progress.status !== 'delivered' || isUnderWay(progress.outcome) || hostOf(socket)) continue;
    const [last] = ledger.messages.lastTyped(agent, 1);
    // The turn of a later message may have ended within the slack.
    const isFollowed = last !== undefined && last.id !== id;
    const slackMs = isFollowed || progress.answer?.source === 'screen' ? 0 : SLACK_MS;
    serverAt(socket).fleet.markRead(agent, Math.min(Date.now(), progress.outcomeAt + slackMs));
  }
}

/** Acts as the courier of a server's own mail, whenever this process is the one elected. */
export function serveLocalMail(context: Context, server: Server, options: RoundOptions): Promise<void> {
  const { config, ledger } = context;
  const { fleet, sender, alarms } = server;
  const courier = new Courier(sender, config, alarms, new Reviver(siteOf(context, server)), options.log);
  const isDone = (): boolean => {
    ledger.db.reopenIfReplaced();
    // A process that does not follow the path can no longer be reached through the ledger.
    return ledger.db.isReplaced || Boolean(options.isDone?.());
  };
  return runRounds(courier, sender.panes.turns, () => survey(fleet, sender), {
    ...options,
    isDone,
  });
}

async function followWhile(
  context: Context,
  ids: string[],
  isAwaited: (message: Message) => boolean,
  { waitMs = 0, signal, onLook, roundMs = FOLLOW_MS }: WaitOptions,
): Promise<Message[]> {
  const current = (): Message[] => ids.map((id) => context.ledger.messages.get(id));
  const awaited = (): Message[] => current().filter(isAwaited);
  if (waitMs > 0) {
    const deadline = systemClock.tick() + waitMs;
    const isDone = (): boolean => {
      onLook?.(current());
      return systemClock.tick() >= deadline || Boolean(signal?.aborted) || awaited().length === 0;
    };
    const sockets = new Set(awaited().flatMap(({ socket, progress }) => (progress.remote ? [] : socket)));
    const local = [...sockets].map((socket) => {
      const server = context.serverAt(socket);
      const needsLook = (message: Message): boolean => {
        const { awaited, record } = message.progress.paste ?? {};
        const isRecording = record && isUnderWay(ownTurnOf(message)?.outcome ?? null);
        return Boolean(awaited || (isRecording && server.sender.panes.turns.needsLook(message.id)));
      };
      // Behind another courier it still watches what was typed, which only the sender has watched without a gap. It also
      // looks when a transcript records the end, rather than wait for the courier's word.
      const onStandby = (): Promise<void> =>
        refresh(
          context,
          awaited().filter((message) => message.socket === socket && needsLook(message)),
        );
      return serveLocalMail(context, server, { roundMs, isDone, onStandby });
    });
    const remote = followRemote(context, () => awaited().filter(({ progress }) => progress.remote), isDone);
    await Promise.all([...local, remote]);
  }
  return lookAgain(context.ledger, ids, (mail) => refresh(context, mail));
}

export async function followRemote(
  context: Context,
  open: () => Message[],
  isDone: () => boolean,
): Promise<void> {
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
