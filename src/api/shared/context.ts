import { systemClock } from '../../clock.ts';
import type { Config } from '../../config/schema.ts';
import { AlarmRaiser } from '../../courier/alarms.ts';
import { Fleet } from '../../fleet/fleet.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { hostOf } from '../../message/address.ts';
import { panesOf } from '../../send/panes.ts';
import type { Sender } from '../../send/sender.ts';
import type { SocketChoice } from '../../tmux/socket.ts';
import { Tmux } from '../../tmux/tmux.ts';

/** What an operation starts from. It hands the folders below only the parts that they use. */
export interface Context {
  config: Config;
  ledger: Ledger;
  /** The tmux server that the caller chose. */
  server: Server;
  /** A message's own tmux server, so that an id works from anywhere. For remote mail it is the chosen one. */
  serverAt(socket: string): Server;
  /** Every server that has been used. */
  servers: ReadonlyMap<string, Server>;
  /** The open messages that were sent through this API, so that its watch shows them to their sender. */
  sentHere: Set<string>;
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

export function createContext(choice: SocketChoice, config: Config, ledger: Ledger): Context {
  const server = createServer(choice, config, ledger);
  const servers = new Map([[server.socket, server]]);
  function serverAt(socketPath: string): Server {
    if (hostOf(socketPath)) return server;
    const other = servers.get(socketPath) ?? createServer({ socketPath }, config, ledger);
    servers.set(socketPath, other);
    return other;
  }
  return { config, ledger, server, serverAt, servers, sentHere: new Set(), watches: new Set() };
}

function createServer(choice: SocketChoice, config: Config, ledger: Ledger): Server {
  const tmux = new Tmux(choice);
  const fleet = new Fleet(tmux, ledger);
  const sender = { socket: tmux.socket, clock: systemClock, panes: panesOf(tmux, fleet), store: ledger };
  return { socket: tmux.socket, tmux, fleet, sender, alarms: new AlarmRaiser(config, ledger, tmux) };
}
