import { hostOf } from '../../delivery/address.ts';
import type { Message } from '../../delivery/message.ts';
import { isUnderWay } from '../../turns/turn.ts';
import type { Context } from './context.ts';

/**
 * Two processes can put the end of one turn this far apart, where one has a transcript and the other only the screen.
 * An answer from the screen is stored after a second of rest, by when every watcher has seen the end.
 */
const SLACK_MS = 1000;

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
