import { Courier } from '../courier/courier.ts';
import { ensureCourier } from '../courier/detach.ts';
import { Reviver } from '../courier/revive.ts';
import { hostOf } from '../delivery/address.ts';
import type { Context } from '../machines/context.ts';
import { siteOf } from '../machines/local/starting.ts';
import type { Waited, WaitRequest } from '../machines/local/watching.ts';
import { byMachine, type Machine } from '../machines/machine.ts';
import { answerPreviewOf, noteGreenShown, receiptFor } from '../machines/receipts.ts';
import { hostNames } from '../machines/remote/call.ts';
import { syncRemoteMail } from '../machines/remote/following.ts';
import { type HostView, watchHost } from '../machines/remote/watch.ts';
import { resolveAgents } from '../machines/targets.ts';
import {
  type Listener,
  type MailOverview,
  type Overview,
  reusing,
  sweep,
  Watcher,
} from '../machines/watcher.ts';
import { isFailure } from '../system/errors.ts';
import { type ApiContext, profileWarnings } from './context.ts';
import { checkTranscripts } from './transcript-checks.ts';

const RECENT_RECEIPTS = 200;

interface WatchOptions {
  /** Also act as the courier meanwhile, and leave a detached one behind if mail is open at the end. */
  asCourier?: boolean;
  /** Whether the hosts send their screens too. */
  remoteFrames?: boolean;
}

interface WaitOptions extends Omit<WaitRequest, 'keys'> {
  /** Ends the wait as a timeout would. */
  signal?: AbortSignal | undefined;
}

/** Calls back after the first look and after each change, here or on a host. Returns the function that stops it. */
export function watch(
  context: ApiContext,
  listener: Listener,
  { asCourier, remoteFrames = false }: WatchOptions = {},
): () => Promise<void> {
  const { config, ledger, server, watches } = context;
  ledger.followPath();
  const ending = new AbortController();
  const { signal } = ending;
  const courier = asCourier
    ? new Courier(server.sender, config, server.alarms, new Reviver(siteOf(context)))
    : undefined;
  const syncing = asCourier && syncRemoteMail(context, signal);
  const sources = {
    async survey() {
      const seen = await sweep(context, () => (signal.aborted ? undefined : courier));
      checkTranscripts(context, seen);
      return seen;
    },
    mail: mailReader(context),
    turns: courier && server.sender.panes.turns,
  };
  const hosts = hostNames(config);
  const merged = mergeViews(hosts, listener, signal);
  const watcher = new Watcher(sources, hosts.length > 0 ? merged.onLocal : listener);
  const links = hosts.map((host) =>
    watchHost(context, host, (view) => merged.onHost(host, view), { signal, withFrames: remoteFrames }),
  );

  async function end(): Promise<void> {
    ending.abort();
    await Promise.all([watcher.stop().then(() => courier?.resign()), ...links, syncing]);
    if (asCourier) ensureCourier(context, server.socket);
  }
  let ended: Promise<void> | undefined;
  const stop = (): Promise<void> => {
    ended ??= end().finally(() => watches.delete(watching));
    return ended;
  };
  const watching = { refresh: () => watcher.refresh(), stop };
  watches.add(watching);
  return stop;
}

/** Throws where tmux is missing or hung. A watch would only report that as trouble, and go on. */
export async function checkTmux({ server }: Context): Promise<void> {
  await server.fleet.listAgents();
}

/**
 * Waits until all the agents of a target are in one of the states, or one of them exits. Each machine waits for its
 * own. The first to fail, or with `any` to succeed, ends them all.
 */
export async function wait(
  context: Context,
  target: string,
  { signal: given, ...request }: WaitOptions,
): Promise<Waited> {
  const { agents } = await resolveAgents(context, target);
  const over = new AbortController();
  const signal = given ? AbortSignal.any([over.signal, given]) : over.signal;
  let first: Waited | undefined;
  const waits = byMachine(context, agents, ({ key }) => key).map(async ([machine, awaited]) => {
    const keys = awaited.map(({ key }) => key);
    const waited = await forwardUnsent(context, machine)
      .then(() => machine.wait({ ...request, keys }, { signal }))
      .catch((error) => {
        if (!signal.aborted || !isFailure(error)) throw error;
        return { reached: false, agents: awaited };
      });
    if (request.any && waited.reached) first ??= waited;
    const hasExited = !waited.reached && waited.agents.some(({ state }) => state === 'exited');
    if (first || (hasExited && !request.any)) over.abort();
    return waited;
  });
  try {
    const all = await Promise.all(waits);
    if (first) return first;
    return { reached: all.every(({ reached }) => reached), agents: all.flatMap((each) => each.agents) };
  } finally {
    over.abort();
    await Promise.allSettled(waits);
  }
}

/** An agent is not done with mail that has yet to reach its host. */
function forwardUnsent({ ledger }: Context, { host, mail }: Machine): Promise<void> {
  const unsent = ledger.messages.openRemote().filter(({ progress }) => !progress.remote?.seen);
  const theirs = unsent.filter(({ socket }) => hostOf(socket) === host);
  return mail.refresh(theirs);
}

/** Reads the ledger again only after a write to it. */
function mailReader(context: ApiContext): () => MailOverview {
  const { db, roles } = context.ledger;
  let last: { revision: string; mail: MailOverview } | undefined;
  return () => {
    db.reopenIfReplaced();
    const courier = roles.isCourierRunning(context.server.socket);
    const revision = `${db.revision()} ${courier}`;
    if (last?.revision !== revision)
      last = { revision, mail: { ...storedMail(context, last?.mail), courier } };
    return { ...last.mail, warnings: [...last.mail.warnings, ...profileWarnings(context)] };
  };
}

function storedMail(context: ApiContext, before: MailOverview | undefined): Omit<MailOverview, 'courier'> {
  const { messages, alarms, warnings, pause } = context.ledger;
  const recent = messages.openAndRecent(RECENT_RECEIPTS);
  noteGreenShown(
    context.ledger,
    recent.filter(({ id, progress }) => progress.status === 'delivered' && context.sentHere.delete(id)),
  );
  const known = new Map(before?.receipts.map(({ id, answerPreview }) => [id, answerPreview]));
  const receipts = recent.map((message) => {
    const receipt = receiptFor(context, message);
    return { ...receipt, answerPreview: known.get(receipt.id) ?? answerPreviewOf(context, message) };
  });
  return {
    receipts,
    alarms: alarms.unacknowledged(),
    warnings: warnings.all(),
    paused: pause.current() !== undefined,
  };
}

/** This machine and the hosts each report at their own pace. */
function mergeViews(
  hosts: string[],
  listener: Listener,
  signal: AbortSignal,
): { onLocal: Listener; onHost(host: string, view: HostView): void } {
  let here: Overview | undefined;
  const there = new Map<string, HostView>();
  let agents: Overview['agents'] | undefined;
  function publish(): void {
    if (!here || signal.aborted) return;
    const views = [here, ...hosts.flatMap((host) => there.get(host) ?? [])];
    const listed = views.flatMap((view) => view.agents);
    agents = reusing(agents, listed, ({ key }) => key);
    listener({ ...here, agents, frames: new Map(views.flatMap(({ frames }) => [...frames])) });
  }
  return {
    onLocal(overview) {
      here = overview;
      publish();
    },
    onHost(host, view) {
      there.set(host, view);
      publish();
    },
  };
}
