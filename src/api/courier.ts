import type { Log } from '../courier/courier.ts';
import { runDetached } from '../courier/detached.ts';
import { urgencyOn } from '../courier/pace.ts';
import type { RoundOptions } from '../courier/rounds.ts';
import type { Context } from './shared/context.ts';
import { serveLocalMail, serveRemoteMail } from './shared/serve.ts';

interface CourierOptions {
  signal: AbortSignal;
  log: Log;
  /** Be the courier that a send leaves behind: log to a file, and end when no mail needs it. */
  detached?: boolean | undefined;
}

/** Acts as the courier, for this server's mail and that of the hosts, until the signal. */
export async function courier(context: Context, { signal, log, detached }: CourierOptions): Promise<void> {
  const { config, ledger, server } = context;
  async function serve(options: RoundOptions): Promise<void> {
    const stopRemoteMail = serveRemoteMail(context, options.log);
    await serveLocalMail(context, server, { ...options, signal, isUrgent: urgencyOn(ledger, server.socket) });
    await stopRemoteMail();
  }
  if (detached) return runDetached(ledger, server.socket, server.alarms, serve);
  // Fails at once where tmux is missing, and there is nothing else to serve.
  if (!config.hosts) await server.fleet.listAgents();
  ledger.followPath(log);
  await serve({ log });
}
