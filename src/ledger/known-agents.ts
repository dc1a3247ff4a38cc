import type { State } from '../agents/reading.ts';
import type { FailureKind, Outcome, Wait } from '../turns/turn.ts';
import { Table } from './database.ts';

export interface TurnNotes {
  lastTurn: Outcome | null;
  lastTurnDetail: string | null;
  lastTurnAt: number | null;
  failure: FailureKind | null;
  waitsFor: Wait | null;
  resumesAt: number | null;
  /** The answer ends with a question. */
  answerAsks: 0 | 1;
  /** When a turn last ended. It stays while the next one runs. */
  turnEndedAt: number | null;
  /** The end of the conversation on its screen, when the turn was looked up. */
  turnDigest: string | null;
  /** When to look the turn up once more. */
  turnDueAt: number | null;
}

/** What the ledger remembers of an agent, so that a one-shot command knows ages, and who has gone. */
export interface KnownAgent extends TurnNotes {
  key: string;
  socket: string;
  name: string;
  /** The name is from `readback name`. */
  isNameGiven: 0 | 1;
  /** Its session, window, folder and kind, by which a restarted agent gets that name back. */
  slot: string | null;
  pane: string;
  kind: string;
  session: string;
  window: string;
  cwd: string;
  pid: number;
  state: State;
  since: number;
  sinceKnown: 0 | 1;
  /** A draft may hold a secret. Its digest is enough to see it change. */
  draftDigest: string | null;
  draftSince: number | null;
  seenAt: number;
  /** Turns that had ended by then have been looked at. */
  readAt: number | null;
}

export class KnownAgents extends Table {
  on(socket: string): KnownAgent[] {
    const sql = 'SELECT * FROM agents WHERE socket = ? ORDER BY since';
    const rows = this.db.all<KnownAgent & { limitDigest: unknown; limitAt: unknown }>(sql, socket);
    return rows.map(({ limitDigest: _digest, limitAt: _at, ...entry }) => entry);
  }

  /** Leaves `readAt` alone: a watcher's copy may be older than another process's `peek`. */
  put({ readAt: _readAt, ...entry }: KnownAgent): void {
    const columns = Object.keys(entry);
    const sql = `INSERT INTO agents (${columns.join(', ')}) VALUES (${columns.map(() => '?').join(', ')})
      ON CONFLICT (key) DO UPDATE SET ${columns.map((column) => `${column} = excluded.${column}`).join(', ')}`;
    this.db.run(sql, ...Object.values(entry));
    // The same notice under the same prompt, after this turn, is a new limit.
    if (entry.state === 'busy') this.noteLimit(entry.key, null, null);
  }

  markRead(key: string, upTo: number): void {
    this.db.run('UPDATE agents SET readAt = ?1 WHERE key = ?2 AND ifnull(readAt, 0) < ?1', upTo, key);
  }

  /** When the notice of a usage limit with this digest appeared. */
  limitShownAt(key: string, digest: string): number | undefined {
    const sql = 'SELECT limitAt FROM agents WHERE key = ? AND limitDigest = ?';
    return this.db.one<{ limitAt: number }>(sql, key, digest)?.limitAt;
  }

  noteLimit(key: string, digest: string | null, shownAt: number | null): void {
    this.db.run('UPDATE agents SET limitDigest = ?, limitAt = ? WHERE key = ?', digest, shownAt, key);
  }

  /** Zero for a server that was never surveyed. */
  surveyedAt(socket: string): number {
    return this.db.one<{ at: number }>('SELECT at FROM surveys WHERE socket = ?', socket)?.at ?? 0;
  }

  noteSurvey(socket: string, at: number): void {
    this.db.run('REPLACE INTO surveys (socket, at) VALUES (?, ?)', socket, at);
  }

  remove(key: string): void {
    this.db.run('DELETE FROM agents WHERE key = ?', key);
    this.db.run('DELETE FROM openings WHERE agent = ?', key);
  }
}
