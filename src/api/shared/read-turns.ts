import { hostOf } from '../../message/address.ts';
import type { Message } from '../../message/message.ts';
import { isUnderWay } from '../../message/turn.ts';
import type { Context } from './context.ts';

/** Where only the screen tells, two processes can put the end of one turn this far apart. */
const SLACK_MS = 1000;

/** The caller is being told how these messages' turns ended. Later turns of their agents stay unread. */
export function markTurnsRead({ serverAt }: Context, messages: Message[]): void {
  for (const { agent, socket, progress } of messages) {
    if (progress.status !== 'delivered' || isUnderWay(progress.outcome) || hostOf(socket)) continue;
    serverAt(socket).fleet.markRead(agent, Math.min(Date.now(), progress.outcomeAt + SLACK_MS));
  }
}
