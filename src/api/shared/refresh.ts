import { recheck } from '../../courier/survey.ts';
import { hostOf } from '../../delivery/address.ts';
import type { Message } from '../../delivery/message.ts';
import { groupBy } from '../../system/collections.ts';
import { type Failure, keepFailure } from '../../system/errors.ts';
import type { Context } from './context.ts';
import { loadHosts } from './hosts.ts';

/**
 * Looks for new evidence at the recipients of these messages. Where tmux or a host cannot be reached, receipts stay
 * as they are: the ledger can still be read. `onFailure` is then told which socket it was.
 */
export async function refresh(
  { config, ledger, serverAt }: Context,
  messages: Message[],
  onFailure?: (socket: string, failure: Failure) => void,
): Promise<void> {
  async function refreshAt(socket: string, mail: Message[]): Promise<void> {
    const host = hostOf(socket);
    const { fleet, sender } = serverAt(socket);
    if (!host) await recheck(fleet, sender, mail);
    else if (config.hosts) await (await loadHosts()).syncHost(config, ledger, host, mail);
  }
  const bySocket = [...groupBy(messages, ({ socket }) => socket)];
  await Promise.all(
    bySocket.map(([socket, mail]) =>
      refreshAt(socket, mail).catch((error) => {
        const failure = keepFailure(error);
        onFailure?.(socket, failure);
      }),
    ),
  );
}
