import { Courier, type Log } from '../../courier/courier.ts';
import { type RoundOptions, runRounds } from '../../courier/rounds.ts';
import { survey } from '../../courier/survey.ts';
import type { Context, Server } from './context.ts';

/** Acts as the courier of a server's own mail, whenever this process is the one elected. */
export function serveLocalMail(
  { ledger }: Context,
  { fleet, sender, alarms }: Server,
  options: RoundOptions,
): Promise<void> {
  const isDone = (isServerGone: boolean): boolean => {
    ledger.db.reopenIfReplaced();
    // A process that does not follow the path can no longer be reached through the ledger.
    return ledger.db.isReplaced || Boolean(options.isDone?.(isServerGone));
  };
  return runRounds(
    new Courier(sender, ledger.leases, alarms, options.log),
    (how) => survey(fleet, sender, how),
    {
      ...options,
      isDone,
    },
  );
}

/** Keeps the mail to other hosts in step, if the config has any. Returns the function that ends it. */
export function serveRemoteMail({ config, ledger, server }: Context, log?: Log): () => Promise<void> {
  const ending = new AbortController();
  const serving =
    config.hosts &&
    import('../../machines/remote-mail.ts').then(({ syncRemoteMail }) =>
      syncRemoteMail(config, ledger, server.alarms, { signal: ending.signal, log }),
    );
  return async () => {
    ending.abort();
    await serving;
  };
}
