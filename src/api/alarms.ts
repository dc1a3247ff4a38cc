import type { Log } from '../courier/courier.ts';
import { runDetached } from '../courier/detached.ts';
import { courierMail } from '../courier/mail.ts';
import type { RouteResult } from '../courier/notify.ts';
import { type RoundOptions, urgencyOn } from '../courier/rounds.ts';
import { survey } from '../courier/survey.ts';
import { isPlanned } from '../delivery/progress.ts';
import type { Alarm, Warning } from '../ledger/alarms.ts';
import type { Context } from '../machines/context.ts';
import { syncRemoteMail } from '../machines/remote/following.ts';
import { type Notice, noticesOf } from '../plans/notices.ts';
import { ignoreFailure, isDiskFull } from '../system/errors.ts';
import { type ApiContext, profileWarnings, refreshWatches } from './context.ts';
import { refresh, serveLocalMail } from './follow.ts';

// Alarms and warnings, and the courier that raises them.

interface CourierOptions {
  signal: AbortSignal;
  log: Log;
  /** Be the courier that a send leaves behind: log to a file, and end when no mail needs it. */
  detached?: boolean | undefined;
}

/** The alarms that nobody has acknowledged, oldest first. Any that have just come due are raised first. */
export async function alarms(context: Context): Promise<Alarm[]> {
  const { ledger, server } = context;
  const { messages } = ledger;
  const { socket, fleet, sender } = server;
  const remoteTurns = messages.underWay().filter(({ progress }) => progress.remote);
  await refresh(context, [...courierMail(messages, socket), ...remoteTurns]);
  const mayChange =
    messages.agentsUnderWay(socket).length > 0 ||
    messages.openOn(socket).some(({ progress }) => isPlanned(progress));
  const seen = mayChange ? await survey(fleet, sender).catch(ignoreFailure) : undefined;
  await server.alarms.raiseDue(seen?.agents, (id) => sender.panes.turns.isSettling(id));
  return ledger.alarms.unacknowledged();
}

/** One notice for each cause of these alarms. */
export function notices({ ledger }: Context, raised: Alarm[]): Notice[] {
  return noticesOf(raised, ledger, Date.now());
}

/** Sends a notice by every route that the config has, once, and says how each fared. */
export async function testAlarms({ server }: Context): Promise<RouteResult[]> {
  const { routes } = server.alarms;
  const news = {
    cause: 'test',
    detail: 'This is a test of the alarms. Nothing is wrong.',
    at: Date.now(),
  } as const;
  const results = await Promise.all([routes.tell(news), routes.post(news), routes.runHook(news)]);
  return results.flatMap((result) => result ?? []);
}

/** Acknowledges the alarms of one message, or with no id all of them. Returns them. */
export function acknowledge(context: ApiContext, id?: string): Alarm[] {
  const { ledger } = context;
  const acknowledged = ledger.alarms.acknowledge(id === undefined ? id : ledger.messages.get(id).id);
  refreshWatches(context);
  return acknowledged;
}

/** The warnings that stand, oldest first. */
export function warnings(context: ApiContext): Warning[] {
  return [...context.ledger.warnings.all(), ...profileWarnings(context)];
}

/** Acknowledges the warning of one kind, or with none all of them. Returns them. */
export function acknowledgeWarnings(context: ApiContext, kind?: Warning['kind']): Warning[] {
  const acknowledged = context.ledger.warnings.clear(kind);
  for (const each of context.profileWarnings.values())
    if (each.warning.kind === kind) each.isAcknowledged = true;
  refreshWatches(context);
  return acknowledged;
}

/** Acts as the courier, for this server's mail and that of the hosts, until the signal. */
export async function courier(context: Context, { signal, log, detached }: CourierOptions): Promise<void> {
  const { config, ledger, server } = context;
  async function serve(options: RoundOptions): Promise<void> {
    const ending = new AbortController();
    const syncing = syncRemoteMail(context, ending.signal, options.log);
    const isUrgent = urgencyOn(ledger, server.socket);
    await serveLocalMail(context, server, { ...options, signal, isUrgent }).finally(() => ending.abort());
    await syncing;
  }
  if (isDiskFull(ledger.db.writeFailure)) return giveWay(context, ledger.db.writeFailure);
  if (detached)
    return runDetached(ledger, server.socket, server.alarms, serve).catch((error) => giveWay(context, error));
  // Fails at once where tmux is missing, and there is nothing else to serve.
  if (!config.hosts) await server.fleet.listAgents();
  ledger.followPath(log);
  await serve({ log });
}

/** A courier that starts on a full disk raises what alarms it can, and fails. Its loop or service tries again. */
async function giveWay({ server }: Context, error: unknown): Promise<never> {
  if (isDiskFull(error)) await Promise.all([server.alarms.announceFullDisk(), server.alarms.raiseDue()]);
  throw error;
}

/** The process that is this server's courier, if any. */
export function courierPid({ ledger, server }: Context): number | undefined {
  return ledger.roles.holderPid('courier', server.socket);
}
