import { Table } from './database.ts';

export interface Paused {
  at: number;
  by: string;
}

/** While this machine is paused, its courier types nothing, and recovers nothing. */
export class Pause extends Table {
  current(): Paused | undefined {
    return this.db.one('SELECT at, "by" FROM pause');
  }

  /** A pause that is on already keeps its time. */
  begin({ at, by }: Paused): void {
    this.db.run('INSERT INTO pause SELECT ?, ? WHERE NOT EXISTS (SELECT 1 FROM pause)', at, by);
  }

  end(): void {
    this.db.run('DELETE FROM pause');
  }
}
