import { isFailure, orElse } from '../system/errors.ts';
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

export interface DuePost {
  news: News;
  /** After the try: with the least wait that the service asks for, or with none if there is to be no other try. */
  settle(waitMs: number | undefined): void;
}

interface PostRow {
  id: number;
  news: string;
  tries: number;
}

/** The notices that the webhook has yet to take. Each tmux server's courier posts its own, by its own config. */
export class Posts extends Table {
  /** Those that a full disk had no room for. */
  readonly #unstored = new Set<{ news: News; at: number; nextAt: number; tries: number }>();

  add(socket: string, news: News): void {
    const sql = 'INSERT INTO posts (socket, news, at, nextAt) VALUES (?1, ?2, ?3, ?3)';
    this.db.run(sql, socket, JSON.stringify(news), Date.now());
  }

  remember(news: News): void {
    this.#unstored.add({ news, at: Date.now(), nextAt: 0, tries: 0 });
  }

  areWaiting(socket: string): boolean {
    const sql = 'SELECT 1 FROM posts WHERE socket = ? AND nextAt < at + ?2 AND at > ?3 - ?2';
    return this.#unstored.size > 0 || this.db.one(sql, socket, LIFE_MS, Date.now()) !== undefined;
  }

  takeDue(socket: string): DuePost[] {
    const stored = this.db.readOnly ? [] : orElse([], isFailure, () => this.#takeStored(socket, Date.now()));
    return [...stored, ...this.#takeUnstored(Date.now())];
  }

  /** The next try is stored before this one is made, so a process that dies in it loses nothing. */
  #takeStored(socket: string, now: number): DuePost[] {
    const sql = 'SELECT * FROM posts WHERE socket = ? AND nextAt <= ?2 AND at > ?2 - ?3 ORDER BY id';
    return this.db.all<PostRow>(sql, socket, now, LIFE_MS).flatMap(({ id, news, tries }) => {
      const take = 'UPDATE posts SET tries = tries + 1, nextAt = ? WHERE id = ? AND tries = ?';
      const postpone = 'UPDATE posts SET nextAt = max(nextAt, ?) WHERE id = ?';
      const settle: DuePost['settle'] = (waitMs) =>
        orElse(0, isFailure, () =>
          waitMs === undefined
            ? this.db.run('DELETE FROM posts WHERE id = ?', id)
            : this.db.run(postpone, Date.now() + Math.ceil(waitMs), id),
        );
      return this.db.run(take, now + pauseAfter(tries), id, tries) > 0
        ? { news: JSON.parse(news), settle }
        : [];
    });
  }

  #takeUnstored(now: number): DuePost[] {
    return [...this.#unstored].flatMap((post) => {
      if (now - post.at >= LIFE_MS) this.#unstored.delete(post);
      if (now < post.nextAt || !this.#unstored.has(post)) return [];
      post.nextAt = now + pauseAfter(post.tries++);
      const settle: DuePost['settle'] = (waitMs) => {
        if (waitMs === undefined) this.#unstored.delete(post);
        else post.nextAt = Math.max(post.nextAt, Date.now() + waitMs);
      };
      return { news: post.news, settle };
    });
  }
}

function pauseAfter(tries: number): number {
  return PAUSES_MS[tries] ?? Math.max(...PAUSES_MS);
}
