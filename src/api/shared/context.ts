import { AlarmRaiser } from '../../courier/alarms.ts';
import { hostOf } from '../../delivery/address.ts';
import { panesOf } from '../../delivery/panes.ts';
import type { Sender } from '../../delivery/sender.ts';
import type { MailLedger } from '../../delivery/store.ts';
import { Fleet } from '../../fleet/fleet.ts';
import type { Warning } from '../../ledger/warnings.ts';
import { systemClock } from '../../system/clock.ts';
import type { SocketChoice } from '../../system/tmux/socket.ts';
import { Tmux } from '../../system/tmux/tmux.ts';
import type { Settings } from './settings.ts';

/** What an operation starts from. It hands the folders below only the parts that they use. */
export interface Context extends Settings {
  ledger: MailLedger;
  /** The tmux server that the caller chose. */
  server: Server;
  /** A message's own tmux server, so that an id works from anywhere. For remote mail it is the chosen one. */
  serverAt(socket: string): Server;
  /** Every server that has been used. */
  servers: ReadonlyMap<string, Server>;
  /** The open messages that were sent through this API, so that its watch shows them to their sender. */
  sentHere: Set<string>;
  /** The warnings of bad profile files, by their words. Each process finds them anew, so they are not stored. */
  profileWarnings: Map<string, { warning: Warning; isAcknowledged: boolean }>;
  /** The caller's conversation, where its client names it. */
  thread?: string | undefined;
  /** The watches that are running. */
  watches: Set<Watching>;
}

export interface Server {
  socket: string;
  tmux: Tmux;
  fleet: Fleet;
  sender: Sender;
  alarms: AlarmRaiser;
}

interface Watching {
  /** Shows a change to the ledger at once, and looks at the panes again soon. */
  refresh(): void;
  stop(): Promise<void>;
}

export function createContext(choice: SocketChoice, settings: Settings, ledger: MailLedger): Context {
  const server = createServer(choice, settings, ledger);
  const servers = new Map([[server.socket, server]]);
  function serverAt(socketPath: string): Server {
    if (hostOf(socketPath)) return server;
    const other = servers.get(socketPath) ?? createServer({ socketPath }, settings, ledger);
    servers.set(socketPath, other);
    return other;
  }
  return {
    ...settings,
    profileWarnings: new Map(),
    ledger,
    server,
    serverAt,
    servers,
    sentHere: new Set(),
    watches: new Set(),
  };
}

function createServer(choice: SocketChoice, { config, profiles }: Settings, ledger: MailLedger): Server {
  const tmux = new Tmux(choice);
  const fleet = new Fleet(tmux, ledger, profiles);
  const sender = {
    socket: tmux.socket,
    clock: systemClock,
    panes: panesOf(tmux, fleet, profiles),
    profiles,
    store: ledger,
  };
  return { socket: tmux.socket, tmux, fleet, sender, alarms: new AlarmRaiser(config, ledger, tmux) };
}
