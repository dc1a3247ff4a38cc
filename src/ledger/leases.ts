import { isFailure, orElse } from '../system/errors.ts';
import { isRunning } from '../system/processes/processes.ts';
import { systemClock } from '../system/time.ts';
import { Table } from './database.ts';

/** Longer than the wait for a lease, and than any stretch of a send between two writes. */
const LEASE_MS = 30_000;
const RENEW_MS = 5000;

interface Ticket {
  ticket: number;
  pid: number;
  /** On the monotonic clock: a step in the time of day must neither end a lease nor prolong it. */
  expiresAt: number;
}

/**
 * A fair lock across processes. Each taker draws a ticket, and the lowest ticket of a living process holds the
 * lease. Waiting only reads, so that many senders do not compete for the write lock.
 */
export class Leases extends Table {
  /** A ticket is void once this has changed: the ledger was replaced, and the number may be another's. */
  get generation(): number {
    return this.db.generation;
  }

  draw(resource: string): number {
    const sql = 'INSERT INTO leases (resource, pid, expiresAt) VALUES (?, ?, ?) RETURNING ticket';
    return this.db.transaction(
      () => (this.db.one<Ticket>(sql, resource, process.pid, nextExpiry()) as Ticket).ticket,
    );
  }

  /** Keeps a ticket in the line for as long as `work` runs. */
  async whileInLine<Result>(resource: string, work: (ticket: number) => Promise<Result>): Promise<Result> {
    const ticket = this.draw(resource);
    const renewal = setInterval(() => orElse(false, isFailure, () => this.renew(ticket)), RENEW_MS);
    try {
      return await work(ticket);
    } finally {
      clearInterval(renewal);
      this.release(ticket);
    }
  }

  /** The ticket whose turn it is. Expired tickets ahead of it are revoked, so that their owners cannot resume. */
  holder(resource: string): number | undefined {
    return this.#line(resource).find((each) => isLive(each) || !this.#revoke(each))?.ticket;
  }

  holderPid(resource: string): number | undefined {
    return this.#line(resource).find(isLive)?.pid;
  }

  /** Whether the ticket's owner is still at work, holding the lease or waiting for it. */
  isLive(ticket: number): boolean {
    const row = this.db.one<Ticket>('SELECT * FROM leases WHERE ticket = ?', ticket);
    return row !== undefined && isLive(row);
  }

  /** False once the ticket has been revoked: its owner must write nothing more. */
  renew(ticket: number): boolean {
    const sql = 'UPDATE leases SET expiresAt = ? WHERE ticket = ? AND pid = ?';
    return this.db.run(sql, nextExpiry(), ticket, process.pid) > 0;
  }

  release(ticket: number): void {
    this.db.run('DELETE FROM leases WHERE ticket = ? AND pid = ?', ticket, process.pid);
  }

  #line(resource: string): Ticket[] {
    return this.db.all('SELECT * FROM leases WHERE resource = ? ORDER BY ticket', resource);
  }

  /** Fails if the owner renewed it in the meantime. */
  #revoke({ ticket, expiresAt }: Ticket): boolean {
    if (this.db.readOnly) return true;
    this.db.run('DELETE FROM leases WHERE ticket = ? AND expiresAt = ?', ticket, expiresAt);
    return !this.db.one('SELECT 1 FROM leases WHERE ticket = ?', ticket);
  }
}

function nextExpiry(): number {
  return Math.floor(systemClock.tick()) + LEASE_MS;
}

function isLive({ pid, expiresAt }: Ticket): boolean {
  const leftMs = expiresAt - systemClock.tick();
  // With more left than a lease ever has, it dates from before a reboot, and its pid may be another's by now.
  return leftMs > 0 && leftMs <= LEASE_MS && isRunning(pid);
}
