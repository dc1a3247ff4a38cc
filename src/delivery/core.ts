import type { Config } from '../config/schema.ts';
import { Failure } from '../errors.ts';
import type { Agent } from '../fleet/agent.ts';
import { Fleet } from '../fleet/fleet.ts';
import { hostOf } from '../hosts/address.ts';
import { stateFolder } from '../ledger/home.ts';
import { Ledger } from '../ledger/ledger.ts';
import type { Message } from '../ledger/message.ts';
import { type Keyboard, keyboardFor } from '../tmux/keyboard.ts';
import type { SocketChoice } from '../tmux/socket.ts';
import { Tmux } from '../tmux/tmux.ts';
import { ReadCodes } from './read-codes.ts';
import { Witness } from './witness.ts';

/** One tmux server and the ledger: what the CLI, the deck and every other entry work through. */
export class Core {
  readonly config: Config;
  readonly tmux: Tmux;
  readonly ledger: Ledger;
  readonly fleet: Fleet;
  readonly keyboard: Keyboard;
  readonly witness: Witness;
  readonly readCodes: ReadCodes;
  readonly #neighbours = new Map<string, Core>();

  constructor(socket: SocketChoice, config: Config, ledger: Ledger = new Ledger(stateFolder())) {
    this.config = config;
    this.tmux = new Tmux(socket);
    this.ledger = ledger;
    this.fleet = new Fleet(this.tmux, ledger);
    this.keyboard = keyboardFor(this.tmux);
    this.witness = new Witness(ledger);
    this.readCodes = new ReadCodes(ledger);
  }

  /** The core for a message's own tmux server, so that an id works from anywhere. Remote mail has none. */
  at(socketPath: string): Core {
    if (socketPath === this.tmux.socket || hostOf(socketPath)) return this;
    const core = this.#neighbours.get(socketPath) ?? new Core({ socketPath }, this.config, this.ledger);
    this.#neighbours.set(socketPath, core);
    return core;
  }

  /** This server's undelivered messages, oldest first. */
  openMail(): Message[] {
    return this.ledger.messages.open().filter(({ socket }) => socket === this.tmux.socket);
  }

  /** The undelivered messages to other hosts, oldest first. */
  remoteMail(): Message[] {
    return this.ledger.messages.open().filter(({ options }) => options.remote);
  }

  /** What this server's courier answers for: its own mail, and that of the hosts. */
  mailInCare(): Message[] {
    return [...this.openMail(), ...this.remoteMail()];
  }

  /** Who is here, for a command that may be meant for a host, and so must work where there is no tmux. */
  async localAgents(): Promise<Agent[]> {
    try {
      return (await this.fleet.roll()).agents;
    } catch (error) {
      if (error instanceof Failure && error.code === 'no-tmux') return [];
      throw error;
    }
  }

  close(): void {
    this.ledger.db.close();
  }
}
