import type { Log } from '../../courier/courier.ts';
import { needsCourier } from '../../courier/mail.ts';
import { hostFor } from '../../delivery/address.ts';
import type { Message } from '../../delivery/message.ts';
import { isOpen, isPlanned } from '../../delivery/progress.ts';
import type { MailLedger } from '../../delivery/store.ts';
import type { Agent } from '../../fleet/agent.ts';
import { Election } from '../../ledger/roles.ts';
import type { Frame } from '../../system/ansi/frame.ts';
import { ignoreFailure, isFailure, keepFailure, messageOf, orElse } from '../../system/errors.ts';
import { pause, systemClock } from '../../system/time.ts';
import type { Context } from '../context.ts';
import { type Changes, HEARTBEAT_MS } from '../local/watching.ts';
import { Unreachable } from '../protocol.ts';
import type { Overview } from '../watcher.ts';
import { hostNames, operationsOn } from './call.ts';
import { rowsOf, saveAgents, savedListing } from './listing.ts';
import { syncHost } from './sync.ts';

// The loops that follow the hosts, for a watch and for the courier. Each host has its own, so a dead one holds up
// no other.

const TICK_MS = 250;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 10_000;
/** A turn or a plan may last all night. */
const WAITING_PAUSE_MS = 60_000;
/** Expired mail changes only if somebody reads it on the host. */
const EXPIRED_PAUSE_MS = 10 * 60_000;

export type HostsView = Pick<Overview, 'agents' | 'frames'>;

interface WatchOptions {
  signal: AbortSignal;
  withFrames: boolean;
}

/** Watches every host until the signal, and reports them all after each change. */
export async function watchHosts(
  context: Context,
  listener: (view: HostsView) => void,
  options: WatchOptions,
): Promise<void> {
  const { signal } = options;
  const hosts = hostNames(context.config);
  const views = new Map<string, HostsView>();
  const show = (host: string, view: HostsView): void => {
    views.set(host, view);
    const all = hosts.flatMap((each) => views.get(each) ?? []);
    listener({
      agents: all.flatMap(({ agents }) => agents),
      frames: new Map(all.flatMap(({ frames }) => [...frames])),
    });
  };

  async function follow(host: string): Promise<void> {
    for (let tries = 0; !signal.aborted; tries += 1) {
      const onView = (view: HostsView): void => {
        tries = 0;
        show(host, view);
      };
      const failure = await watchOverOneLink(context, host, onView, options).catch(keepFailure);
      if (signal.aborted) return;
      show(host, {
        agents: rowsOf(await savedListing(context.ledger.home, host, failure)),
        frames: new Map(),
      });
      await pause(backOff(tries), signal);
    }
  }
  await Promise.all(hosts.map(follow));
}

async function watchOverOneLink(
  { config, ledger: { home } }: Context,
  host: string,
  onView: (view: HostsView) => void,
  { signal, withFrames }: WatchOptions,
): Promise<never> {
  const frames = new Map<string, Frame>();
  let agents: Agent[] | undefined;
  let [heardAt, savedAt] = [0, -Infinity];
  function onUpdate(changes: Changes): void {
    agents = changes.agents ?? agents;
    if (!agents) return;
    heardAt = Date.now();
    if (systemClock.tick() - savedAt >= HEARTBEAT_MS) {
      saveAgents(home, host, agents);
      savedAt = systemClock.tick();
    }
    const live = new Set(agents.flatMap(({ key, state }) => (state === 'exited' ? [] : key)));
    for (const [key, frame] of changes.frames) frames.set(key, frame);
    for (const key of frames.keys()) if (!live.has(key)) frames.delete(key);
    onView({ agents, frames });
  }
  try {
    await operationsOn(config, host).watch({ withFrames }, { signal, onUpdate });
    throw new Unreachable(host, 'its readback ended');
  } finally {
    if (agents) saveAgents(home, host, agents, heardAt);
  }
}

/**
 * The courier's part in remote mail: keeps it in step until the signal. It needs no tmux server, so one process
 * does it for the whole ledger.
 */
export async function syncRemoteMail(
  context: Context,
  signal: AbortSignal,
  log: Log = () => {},
): Promise<void> {
  const { config, ledger, server } = context;
  if (!config.hosts || ledger.db.readOnly) return;
  const remoteMail = remoteMailReader(ledger);
  const election = new Election(ledger.leases, 'remote-sync', '');
  let isElected = false;

  async function keepRole(): Promise<void> {
    for (; !signal.aborted; await pause(TICK_MS, signal)) {
      const wasElected = isElected;
      isElected = orElse(false, isFailure, () => remoteMail().length > 0 && election.isElected());
      // The last message may have just failed, and is then no longer followed.
      const raised = isElected || wasElected ? await server.alarms.raiseDue().catch(ignoreFailure) : [];
      for (const { detail } of raised ?? []) log(`alarm: ${detail}`);
    }
  }

  async function follow(host: string): Promise<void> {
    let [revision, complaint, tries, askedAt] = ['', '', 0, -Infinity];
    for (; !signal.aborted; await pause(TICK_MS, signal)) {
      const mail = isElected
        ? orElse([], isFailure, remoteMail).filter((each) => hostFor(each) === host)
        : [];
      const latest = stageOf(mail, Date.now());
      if (latest !== revision) [revision, tries] = [latest, 0];
      const pauseMs = orElse(backOff(tries), isFailure, () => pauseFor(ledger, mail, tries));
      if (mail.length === 0 || systemClock.tick() - askedAt < pauseMs) continue;
      const trouble = await syncHost(context, host, mail, { signal }).then(() => '', messageOf);
      if (trouble !== complaint && !signal.aborted) log(trouble || `${host} answers again`);
      [complaint, tries, askedAt] = [trouble, tries + 1, systemClock.tick()];
    }
  }

  await Promise.all([keepRole(), ...hostNames(config).map(follow)]);
  orElse(undefined, isFailure, () => election.withdraw());
}

/** Returns a function that gives the mail to ask the hosts about: what is open, and what is under way. */
function remoteMailReader({ db, messages }: MailLedger): () => Message[] {
  let underWay = { revision: '', mail: [] as Message[] };
  return () => {
    const revision = db.revision();
    if (underWay.revision !== revision)
      underWay = { revision, mail: messages.underWay().filter(({ progress }) => progress.remote) };
    return [...underWay.mail, ...messages.openRemote()];
  };
}

/** Changes whenever the host should be asked again soon: a message has moved, or one of its times has come. */
function stageOf(mail: Message[], now: number): string {
  return mail
    .map(({ id, updatedAt, options: { at = 0, due = 0 } }) => `${id} ${updatedAt} ${now >= at} ${now >= due}`)
    .join();
}

/** The pause after this many looks at one host that brought nothing. */
function pauseFor(ledger: MailLedger, mail: Message[], tries: number): number {
  const onItsWay = mail.filter(({ progress }) => isOpen(progress.status) && !isPlanned(progress));
  const isWithdrawn = mail.some(({ progress }) => isOpen(progress.status) && progress.remote?.withdrawn);
  if (isWithdrawn || needsCourier(ledger, onItsWay)) return backOff(tries);
  return onItsWay.length < mail.length ? backOff(tries, WAITING_PAUSE_MS) : EXPIRED_PAUSE_MS;
}

/** The pause after this many tries that brought nothing. */
function backOff(tries: number, longestMs: number = LONGEST_PAUSE_MS): number {
  return Math.min(FIRST_PAUSE_MS * 1.5 ** tries, longestMs);
}
