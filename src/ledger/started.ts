import { Table } from './database.ts';
import type { Leases } from './leases.ts';

/** How a started agent went. `lost`: with its tmux server. `failed`: a restart did not bring it back. */
export const ENDS = ['quit', 'crashed', 'lost', 'failed'] as const;
export type End = (typeof ENDS)[number];

/** An agent that `readback start` opened. Its environment may hold keys, and is never stored. */
export interface StartedAgent {
  socket: string;
  name: string;
  /** Also marks its pane. It stays the same through every restart. */
  startedAt: number;
  /** A line for the login shell. */
  command: string;
  cwd: string;
  /** The git worktree that it has moved into, as Claude does with one that it makes. */
  movedTo: string | null;
  /** Empty until it is seen, where the command is a script that hides it. */
  kind: string;
  /** The server, id and first process of the pane that readback made. Null until there is one. */
  place: string | null;
  /** The key of its latest process. */
  agent: string | null;
  sessionId: string | null;
  sessionPath: string | null;
  /** The key of the last process that was seen in that session, once something has been said in it. */
  sessionAgent: string | null;
  /** Null while it runs, or is on its way. */
  ended: End | null;
  /** When it was last launched, or was seen to have ended. */
  since: number;
  /** How often in a row the courier has brought it back. */
  revivals: number;
}

export class StartedAgents extends Table {
  on(socket: string): StartedAgent[] {
    return this.db.all('SELECT * FROM started WHERE socket = ? ORDER BY startedAt', socket);
  }

  find(socket: string, name: string): StartedAgent | undefined {
    return this.db.one('SELECT * FROM started WHERE socket = ? AND name = ?', socket, name);
  }

  /** Whether a started agent of this name runs, or went in a way that a restart can mend. */
  mayComeBack(socket: string, name: string): boolean {
    const ended = this.find(socket, name)?.ended;
    return ended === null || ended === 'crashed' || ended === 'lost';
  }

  put(agent: StartedAgent): void {
    const columns = Object.keys(agent);
    const sql = `REPLACE INTO started (${columns.join(', ')}) VALUES (${columns.map(() => '?').join(', ')})`;
    this.db.run(sql, ...Object.values(agent));
  }

  /** Changes nothing if another process has restarted or stopped it since `agent` was read. */
  update({ socket, startedAt, place }: StartedAgent, changes: Partial<StartedAgent>): void {
    const columns = Object.keys(changes).map((column) => `${column} = ?`);
    const sql = `UPDATE OR REPLACE started SET ${columns.join(', ')} WHERE socket = ? AND startedAt = ? AND place IS ?`;
    if (!this.db.readOnly) this.db.run(sql, ...Object.values(changes), socket, startedAt, place);
  }

  remove({ socket, name }: Pick<StartedAgent, 'socket' | 'name'>): void {
    this.db.run('DELETE FROM started WHERE socket = ? AND name = ?', socket, name);
  }
}

/** Held by the process that is starting an agent, until it has seen it ready. */
export function launchLease({ socket, name }: Pick<StartedAgent, 'socket' | 'name'>): string {
  return `launch ${socket} ${name}`;
}

export function isLaunching(leases: Leases, agent: Pick<StartedAgent, 'socket' | 'name'>): boolean {
  return leases.holderPid(launchLease(agent)) !== undefined;
}
