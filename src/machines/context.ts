import { AlarmRaiser } from '../courier/alarms.ts';
import { hostOf } from '../delivery/address.ts';
import { panesOf, type Sender } from '../delivery/sender.ts';
import type { MailLedger } from '../delivery/store.ts';
import type { Agent } from '../fleet/agent.ts';
import { Fleet } from '../fleet/fleet.ts';
import { Profiles } from '../fleet/profiles.ts';
import type { KnownAgent } from '../ledger/known-agents.ts';
import { followConfig, type LoadedConfig, loadConfig } from '../system/config/load.ts';
import type { Config } from '../system/config/schema.ts';
import { codeOf, ignoreFailure } from '../system/errors.ts';
import { systemClock } from '../system/time.ts';
import { type SocketChoice, Tmux } from '../system/tmux/tmux.ts';

/** What an operation on this machine starts from. It hands the folders below only the parts that they use. */
export interface Context extends Settings {
  ledger: MailLedger;
  /** The tmux server that the caller chose. */
  server: Server;
  /** A message's own tmux server, so that an id works from anywhere. For remote mail it is the chosen one. */
  serverAt(socket: string): Server;
  /** The caller's conversation, where its client names it. */
  thread?: string | undefined;
}

interface Settings extends LoadedConfig {
  profiles: Profiles;
  changedConfig?: () => Promise<Config | undefined>;
}

export interface Server {
  socket: string;
  tmux: Tmux;
  fleet: Fleet;
  sender: Sender;
  alarms: AlarmRaiser;
}

/** Loads the user's profiles, and the config that may name them. */
export async function loadSettings(profiles: Profiles = new Profiles()): Promise<Settings> {
  await profiles.load();
  // A mistake in a profile must not also spoil the config that names its kind.
  const kinds = new Set([...profiles.kinds, ...profiles.files().flatMap(({ kind }) => kind ?? [])]);
  const changedConfig = followConfig([...kinds]);
  const loaded = await loadConfig([...kinds]);
  if (loaded.config.agents) profiles.useKeys(loaded.config.agents);
  return { ...loaded, profiles, changedConfig };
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
  return { ...settings, ledger, server, serverAt };
}

function createServer(choice: SocketChoice, settings: Settings, ledger: MailLedger): Server {
  const { config, profiles, changedConfig } = settings;
  const tmux = new Tmux(choice);
  const fleet = new Fleet(tmux, ledger, profiles);
  const sender = {
    socket: tmux.socket,
    clock: systemClock,
    panes: panesOf(tmux, fleet, profiles, config.stall_after),
    profiles,
    store: ledger,
  };
  const alarms = new AlarmRaiser(config, ledger, tmux, changedConfig);
  return { socket: tmux.socket, tmux, fleet, sender, alarms };
}

/** Who is here, for a command that may be meant for a host, and so must work where there is no tmux. */
export async function localAgents(fleet: Fleet): Promise<Agent[]> {
  try {
    return (await fleet.listAgents()).agents;
  } catch (error) {
    if (codeOf(error) === 'no-tmux') return [];
    throw error;
  }
}

/** The agents of a server: as they are or, where a sandbox hides tmux, as they were last seen. */
export async function liveOrKnownAgents(
  { knownAgents }: MailLedger,
  { fleet, socket }: Server,
): Promise<{ agents: (Agent | KnownAgent)[]; areLive: boolean }> {
  const known = knownAgents.on(socket);
  const listed = await fleet.listAgents().catch(ignoreFailure);
  const areLive = listed?.noServer === null && listed.agents.some(({ state }) => state !== 'exited');
  return { agents: areLive ? listed.agents : known, areLive };
}
