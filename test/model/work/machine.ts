import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import * as classifier from '../../../src/agents/classify.ts';
import { MailLedger } from '../../../src/delivery/store.ts';
import * as checks from '../../../src/plans/check.ts';
import * as processes from '../../../src/system/processes/processes.ts';
import { systemClock } from '../../../src/system/time.ts';
import type { World } from './world.ts';

/** The machine of a run: a real ledger and real files, under a fake clock, process table, classifier and shell. */
export class Machine {
  readonly home = mkdtempSync(join(tmpdir(), 'readback-model-'));
  readonly ledger = new MailLedger(this.home);

  constructor() {
    const { db } = this.ledger;
    db.all('PRAGMA synchronous = OFF');
    db.unsynced = (work) => db.transaction(work);
  }

  /** Runs `work` on an empty ledger, with the fakes in place. */
  async host<Result>(world: World, work: () => Promise<Result>) {
    const { db } = this.ledger;
    const tables = db.all<{ name: string }>("SELECT name FROM sqlite_schema WHERE type = 'table'");
    db.transaction(() => {
      for (const { name } of tables) db.run(`DELETE FROM ${name}`);
    });
    const undo = [
      replace(Date, { now: () => world.now }),
      replace(performance, { now: () => world.tick }),
      replace(systemClock, { tick: () => world.tick }),
      replace(processes, processesOf(world)),
      replace(classifier, { classifyAs: (_profile, frame) => frame.plain }),
      replace(checks, { runCheck: (check) => world.check(check) }),
    ];
    // A courier that dies never clears the timer that renews its lease.
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    try {
      return await work();
    } finally {
      vi.useRealTimers();
      for (const each of undo) each();
    }
  }

  close() {
    this.ledger.db.close();
    rmSync(this.home, { recursive: true });
  }
}

/** Returns its undoing. A spy would keep the arguments of a million calls. */
export function replace(target: object, fields: object) {
  const before = Object.keys(fields).map(
    (name) => [name, Object.getOwnPropertyDescriptor(target, name)] as const,
  );
  for (const [name, value] of Object.entries(fields))
    Object.defineProperty(target, name, { value, configurable: true, enumerable: true });
  return () => {
    for (const [name, descriptor] of before) {
      if (descriptor) Object.defineProperty(target, name, descriptor);
      else delete target[name];
    }
  };
}

function processesOf(world: World) {
  const tools = (pids: number[]) =>
    world.agents.flatMap(({ tools }) => tools.filter(({ pid }) => pids.includes(pid)));
  const table = {
    info(pid: number) {
      const found = world.agents.find((agent) => agent.pid === pid) ?? tools([pid])[0];
      return found && { pid, group: pid, started: String(found.startedAt) };
    },
    children: (pid: number) =>
      world.agents.find((agent) => agent.pid === pid)?.tools.map(({ pid }) => pid) ?? [],
  };
  return {
    recentTableWith: () => table,
    startTime: ({ started }) => Number(started),
    environmentOf: () => ({ HOME: '/' }),
    listensOnPort: (pids) => tools(pids).some(({ does }) => does === 'server'),
    cpuMsOf: (pids) =>
      tools(pids).reduce(
        (sum, { does, startedAt }) => sum + (does === 'tests' ? world.now - startedAt : 0),
        0,
      ),
  };
}
