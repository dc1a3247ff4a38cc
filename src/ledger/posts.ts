import type { AlarmCause } from './alarms.ts';
import { Table } from './database.ts';

/** The pause after each try. The first is longer than a try can take, and the last repeats. */
const PAUSES_MS = [15_000, 30_000, 60_000, 120_000, 300_000];
const LIFE_MS = 3_600_000;

/** What goes to a person, as the `json` webhook gets it. */
export interface News {
  cause: AlarmCause | 'stuck' | 'plan-ended' | 'disk-full' | 'courier' | 'test';
  /** The whole of it, in words that stand alone. */
  detail: string;
  at: number;
  /** The message and the agent that it is about, if any. */
  id?: string;
  to?: string;
  /** The command with which `detail` ends. */
  remedy?: string;
}

interface PostRow {
  id: number;
  news: string;
  tries: number;
}

/** The notices that the webhook has yet to take. Each tmux server's courier posts its own, by its own config. */
export class Posts extends Table {
  add(socket: string, news: News): void {
    const sql = 'INSERT INTO posts (socket, news, at, nextAt) VALUES (?1, ?2, ?3, ?3)';
    this.db.run(sql, socket, JSON.stringify(news), Date.now());
  }

  areWaiting(socket: string): boolean {
    const sql = 'SELECT 1 FROM posts WHERE socket = ? AND nextAt < at + ?2 AND at > ?3 - ?2';
    return this.db.one(sql, socket, LIFE_MS, Date.now()) !== undefined;
  }

  /** The next try is stored before this one is made, so a process that dies in it loses nothing. */
  takeDue(socket: string): { id: number; news: News }[] {
    const now = Date.now();
    const sql = 'SELECT * FROM posts WHERE socket = ? AND nextAt <= ?2 AND at > ?2 - ?3 ORDER BY id';
    return this.db.all<PostRow>(sql, socket, now, LIFE_MS).flatMap(({ id, news, tries }) => {
      const nextAt = now + (PAUSES_MS[tries] ?? Math.max(...PAUSES_MS));
      const take = 'UPDATE posts SET tries = tries + 1, nextAt = ? WHERE id = ? AND tries = ?';
      return this.db.run(take, nextAt, id, tries) > 0 ? { id, news: JSON.parse(news) } : [];
    });
  }

  postpone(id: number, ms: number): void {
    this.db.run('UPDATE posts SET nextAt = max(nextAt, ?) WHERE id = ?', Date.now() + Math.ceil(ms), id);
  }

  remove(id: number): void {
    this.db.run('DELETE FROM posts WHERE id = ?', id);
  }
}
