import { Courier } from '../courier/courier.ts';
import { ensureCourier } from '../courier/detach.ts';
import { survey } from '../courier/survey.ts';
import { previewOf } from '../delivery/reply.ts';
import type { Survey } from '../fleet/fleet.ts';
import type { HostsView } from '../machines/index.ts';
import { type MailOverview, type Overview, reusing, Watcher } from '../machines/watcher.ts';
import type { Context } from './shared/context.ts';
import { loadHosts } from './shared/hosts.ts';
import { profileWarnings } from './shared/profile-warnings.ts';
import { noteGreenShown, receiptFor } from './shared/receipts.ts';
import { serveRemoteMail } from './shared/serve.ts';
import { withAnswer } from './with-answer.ts';

const RECENT_RECEIPTS = 200;
/** The most that one sweep spends on reading tasks before it shows the states. 200 agents take a few sweeps. */
const DESCRIBE_MS = 100;

type Listener = (overview: Overview) => void;

interface WatchOptions {
  /** Also act as the courier meanwhile, and leave a detached one behind if mail is open at the end. */
  asCourier?: boolean;
  /** Whether the hosts send their screens too. */
  remoteFrames?: boolean;
}

/** Calls back after the first look and after each change, here or on a host. Returns the function that stops it. */
export function watch(
  context: Context,
  listener: Listener,
  { asCourier, remoteFrames = false }: WatchOptions = {},
): () => Promise<void> {
  const { config, ledger, server, watches } = context;
  ledger.followPath();
  const ending = new AbortController();
  const { signal } = ending;
  const courier = asCourier ? new Courier(server.sender, ledger.leases, server.alarms) : undefined;
  const stopRemoteMail = asCourier ? serveRemoteMail(context) : undefined;
  async function sweep(): Promise<Survey> {
    ledger.db.reopenIfReplaced();
    const seen = await survey(server.fleet, server.sender).catch((error) =>
      courier && !signal.aborted ? courier.failRound(error) : Promise.reject(error),
    );
    if (!signal.aborted) courier?.round(seen);
    return server.fleet.describe(seen, DESCRIBE_MS);
  }
  const merged = config.hosts && mergeViews(listener, signal);
  const watcher = new Watcher({ survey: sweep, mail: mailReader(context) }, merged?.onLocal ?? listener);
  const hosts =
    merged &&
    loadHosts().then(({ watchHosts }) =>
      watchHosts(config, ledger.home, merged.onRemote, { signal, frames: remoteFrames }),
    );

  async function end(): Promise<void> {
    ending.abort();
    await Promise.all([watcher.stop().then(() => courier?.resign()), hosts, stopRemoteMail?.()]);
    if (asCourier) ensureCourier(ledger, server.socket);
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

/** Reads the ledger again only after a write to it. */
function mailReader(context: Context): () => MailOverview {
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

function storedMail(context: Context, before: MailOverview | undefined): Omit<MailOverview, 'courier'> {
  const { messages, alarms, warnings } = context.ledger;
  const recent = messages.openAndRecent(RECENT_RECEIPTS);
  noteGreenShown(
    context.ledger,
    recent.filter(({ id, progress }) => progress.status === 'delivered' && context.sentHere.delete(id)),
  );
  const known = new Map(before?.receipts.map(({ id, answerPreview }) => [id, answerPreview]));
  const receipts = recent.map((message) => {
    const receipt = receiptFor(context, message);
    return { ...receipt, answerPreview: known.get(receipt.id) ?? previewOf(withAnswer(context, receipt)) };
  });
  return { receipts, alarms: alarms.unacknowledged(), warnings: warnings.all() };
}

/** This machine and the hosts each report at their own pace. */
function mergeViews(
  listener: Listener,
  signal: AbortSignal,
): { onLocal: Listener; onRemote(view: HostsView): void } {
  let here: Overview | undefined;
  let there: HostsView = { agents: [], frames: new Map() };
  let agents: Overview['agents'] | undefined;
  function publish(): void {
    if (!here || signal.aborted) return;
    agents = reusing(agents, [...here.agents, ...there.agents], ({ key }) => key);
    listener({ ...here, agents, frames: new Map([...here.frames, ...there.frames]) });
  }
  return {
    onLocal(overview) {
      here = overview;
      publish();
    },
    onRemote(view) {
      there = view;
      publish();
    },
  };
}
