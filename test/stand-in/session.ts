import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

/** The files that Claude Code keeps of a session, as in test/endings/fixtures/claude. */
export function openSession(resumed: string | undefined) {
  const [sessionId, cwd] = [resumed ?? randomUUID(), process.cwd()];
  const root = process.env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude');
  const path = join(root, 'projects', cwd.replace(/[^a-zA-Z0-9]/g, '-'), `${sessionId}.jsonl`);
  const statusPath = join(root, 'sessions', `${process.pid}.json`);
  if (resumed && !existsSync(path)) {
    console.error(`No conversation found with session ID: ${resumed}`);
    process.exit(1);
  }
  for (const file of [path, statusPath]) mkdirSync(dirname(file), { recursive: true });
  const startedAt = Date.now();
  let parentUuid: string | null = null;

  function status(status: 'idle' | 'busy' | 'shell') {
    const statusUpdatedAt = Date.now();
    const session = { pid: process.pid, sessionId, cwd, startedAt, kind: 'interactive' };
    writeFileSync(statusPath, JSON.stringify({ ...session, status, statusUpdatedAt }));
  }

  function write(record: object) {
    const [uuid, timestamp] = [randomUUID(), new Date(Date.now()).toISOString()];
    const line = { parentUuid, isSidechain: false, ...record, uuid, timestamp, sessionId, cwd };
    appendFileSync(path, `${JSON.stringify(line)}\n`);
    parentUuid = uuid;
  }

  function assistant(block: object, stop_reason: string | null, fields: object = {}) {
    const model = 'isApiErrorMessage' in fields ? '<synthetic>' : 'stand-in';
    const message = { id: randomUUID(), role: 'assistant', model, content: [block], stop_reason };
    write({ type: 'assistant', message, ...fields });
  }

  status('idle');
  return {
    id: sessionId,
    status,
    write,
    assistant,
    user: (content: unknown, fields: object = {}) =>
      write({ type: 'user', message: { role: 'user', content }, ...fields }),
    system: (subtype: string, fields: object = {}) => write({ type: 'system', subtype, ...fields }),
    error: (text: string, fields: object, stopReason = 'stop_sequence') =>
      assistant({ type: 'text', text }, stopReason, { isApiErrorMessage: true, ...fields }),
  };
}

export type Session = ReturnType<typeof openSession>;
