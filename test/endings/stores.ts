import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { ROWS_V2, V2 } from '../../src/agents/transcripts/opencode2.ts';
import { profileOf } from '../rig/profiles.ts';

/** A record that is new, or differs from the one that stood at its position. A null `record` was removed. */
export interface Change {
  file: string;
  position: number;
  record: unknown;
  /** Of a row in SQLite: whether readback's query would hand it on yet, and the keys that its JSON lacks. */
  isSettled?: boolean;
  ids?: { message: string; parts: string[] };
}

interface Store {
  /** Folders under its home. */
  folders: string[];
  transcript: RegExp;
  status?: RegExp;
}

const STORES: Record<string, Store> = {
  claude: {
    folders: ['.claude/projects', '.claude/sessions'],
    transcript: /\.jsonl$/,
    status: /sessions\/\d+\.json$/,
  },
  codex: { folders: ['.codex/sessions'], transcript: /\.jsonl$/ },
  grok: { folders: ['.grok/sessions'], transcript: /updates\.jsonl$/, status: /summary\.json$/ },
  gemini: { folders: ['.gemini/tmp'], transcript: /chats\/.*\.jsonl$/ },
  opencode: { folders: ['.local/share/opencode'], transcript: /opencode\.db$/ },
  copilot: { folders: ['.copilot/session-state'], transcript: /events\.jsonl$/ },
  pi: { folders: ['.pi/agent/sessions'], transcript: /\.jsonl$/ },
  qwen: {
    folders: ['.qwen/projects', '.qwen/sessions'],
    transcript: /(chats|subagents)\/.*\.jsonl$/,
    status: /(sessions\/\d+|\.runtime|\.meta)\.json$/,
  },
  kimi: { folders: ['.kimi-code/sessions'], transcript: /wire\.jsonl$/, status: /(state|tasks\/.*)\.json$/ },
  omp: { folders: ['.omp/agent/sessions'], transcript: /\.jsonl$/ },
  kilo: { folders: ['.local/share/kilo'], transcript: /kilo\.db$/ },
  cline: {
    folders: ['.cline/data/sessions'],
    transcript: /\.messages\.json$/,
    status: /(?<!\.messages)\.json$/,
  },
};

/** readback's query of opencode's and Kilo's tables, with the rows' ids. */
const ROWS = `
  SELECT own.*, m.id, (SELECT json_group_array(id) FROM (SELECT id FROM part WHERE message_id = m.id ORDER BY id)) AS parts
  FROM (${profileOf('kilo').transcript.rows('')}) own
  JOIN message m ON m.session_id = ?1 AND m.time_created = own.position AND json(m.data) = own.line -> '$.message'
  ORDER BY position`;

type Contents = { records: Change[]; status: Record<string, unknown> };

function readDatabase(path: string, name: string): Contents {
  const database = new DatabaseSync(path, { readOnly: true, timeout: 50 });
  try {
    if (database.prepare("SELECT 1 FROM sqlite_master WHERE name = 'session_v2'").get())
      return readVersion2(database, name);
    const sessions = database.prepare('SELECT id, parent_id, title, time_compacting FROM session').all();
    const records = sessions.flatMap((session) =>
      database
        .prepare(ROWS)
        .all(session.id)
        .map(({ position, id, parts, line, isSettled }) => ({
          file: `${name}#${session.id}`,
          position,
          isSettled: Boolean(isSettled),
          ids: { message: id, parts: JSON.parse(parts) },
          record: JSON.parse(line),
        })),
    );
    return { records, status: Object.fromEntries(sessions.map((row) => [`${name}#${row.id}`, { ...row }])) };
  } finally {
    database.close();
  }
}

function readVersion2(database: DatabaseSync, name: string): Contents {
  const sessions = database.prepare(`SELECT '${V2}' || id AS id FROM session_v2`).all();
  const records = sessions.flatMap(({ id }) =>
    database
      .prepare(`${ROWS_V2} ORDER BY position`)
      .all(id)
      .map(({ position, line, isSettled }) => ({
        file: `${name}#${id}`,
        position,
        isSettled: Boolean(isSettled),
        record: JSON.parse(line),
      })),
  );
  return { records, status: {} };
}

function read(path: string, file: string, store: Store): Contents {
  if (path.endsWith('.db')) return readDatabase(path, file);
  const text = readFileSync(path, 'utf8');
  if (!store.transcript.test(path)) return { records: [], status: { [file]: JSON.parse(text) } };
  const records = path.endsWith('.jsonl')
    ? text
        .split('\n')
        .slice(0, -1)
        .filter(Boolean)
        .map((line) => JSON.parse(line))
    : JSON.parse(text).messages;
  return { records: records.map((record, position) => ({ file, position, record })), status: {} };
}

function versionOf(path: string) {
  return [path, `${path}-wal`]
    .map((file) => statSync(file, { throwIfNoEntry: false }))
    .map((stats) => `${stats?.mtimeMs} ${stats?.size}`)
    .join();
}

/** Returns a function that gives what an agent has written since the last call. */
export function watchStore(kind: string, home: string) {
  const store = STORES[kind];
  const known = new Map<
    string,
    { version: string; records: Map<string, Change>; status: Contents['status'] }
  >();
  const differs = (one: unknown, other: unknown) => JSON.stringify(one) !== JSON.stringify(other);

  function paths() {
    return store.folders
      .map((folder) => join(home, folder))
      .filter(existsSync)
      .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name))))
      .filter((path) => store.transcript.test(path) || store.status?.test(path));
  }

  function addNews(path: string, news: Contents) {
    const [version, old] = [versionOf(path), known.get(path)];
    if (version === old?.version) return;
    const { records: list, status } = read(path, relative(home, path), store);
    const records = new Map(list.map((each) => [`${each.file} ${each.ids?.message ?? each.position}`, each]));
    for (const [key, each] of records) if (differs(each, old?.records.get(key))) news.records.push(each);
    for (const [key, each] of old?.records ?? [])
      if (!records.has(key)) news.records.push({ ...each, record: null });
    for (const [file, each] of Object.entries(status))
      if (differs(each, old?.status[file])) news.status[file] = each;
    known.set(path, { version, records, status });
  }

  return () => {
    const news: Contents = { records: [], status: {} };
    try {
      for (const path of paths()) addNews(path, news);
    } catch (error) {
      // A file that is half written, just moved or locked is read at the next look.
      const isPassing =
        error instanceof SyntaxError ||
        error.code === 'ENOENT' ||
        /locked|no such table|unable to open/.test(error.message);
      if (!isPassing) throw error;
    }
    return { ...news, allStatus: Object.assign({}, ...[...known.values()].map(({ status }) => status)) };
  };
}
