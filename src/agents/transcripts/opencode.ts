import { basename, dirname, join, resolve } from 'node:path';
import type { Description } from '../format/transcript.ts';
import type { ShownFailureKind } from '../reading.ts';
import {
  end,
  endFor,
  failed,
  lastReport,
  mark,
  prompt,
  type TranscriptEvent,
  taskEnded,
  taskStarted,
  toolCall,
  wakeupSet,
  words,
} from './events.ts';
import {
  type MachineLookup,
  NOT_FOUND,
  type TranscriptFormat,
  type TranscriptLocation,
  type TranscriptLookup,
  UNREADABLE,
} from './format.ts';
import { eventsOfV2, KNOWN_V2, ROWS_V2, SESSIONS_V2, V2 } from './opencode2.ts';
import { allIn, listAt, stringAt, textIn, valueAt } from './record.ts';

const SESSIONS =
  'SELECT id, directory, title, time_created AS openedAt FROM session WHERE parent_id IS NULL AND time_updated >= ?';

/**
 * A message that waits in the queue has its row already. It is taken once an answer to it, or to a later one, has
 * begun. Its position is its time, since `/undo` deletes rows, whose numbers are then used again. It
 * does so at the next prompt, and until then they are only `undone`. Kilo makes a summary in pieces, under rows that it
 * then deletes, and gives one that fails no time of completion.
 */
const ROWS = `
  SELECT
    m.time_created AS position,
    json_object('message', json(m.data), 'parts', (
      SELECT json_group_array(json(data)) FROM (SELECT data FROM part WHERE message_id = m.id ORDER BY id)
    ), 'undone', m.time_created >= (
      SELECT first.time_created FROM session JOIN message first ON first.id = session.revert ->> '$.messageID'
      WHERE session.id = ?1
    )) AS line,
    m.data ->> '$.time.completed' IS NOT NULL OR m.data ->> '$.finish' IS 'error' OR EXISTS (
      SELECT 1 FROM message answer JOIN message prompt ON prompt.id = answer.data ->> '$.parentID'
      WHERE answer.session_id = ?1 AND answer.time_created >= m.time_created AND answer.id != m.id
        AND (m.data ->> '$.role' = 'assistant' OR prompt.time_created >= m.time_created)
        AND NOT (m.data ->> '$.summary' IS 1 AND answer.data ->> '$.summary' IS 1)
    ) AS isSettled
  FROM message m WHERE m.session_id = ?1`;

/** Its sessions are on a server that it was pointed at. */
const REMOTE = / --server[ =]/;
const CUT_TOOL = /^(Error: )?(The user (rejected permission|dismissed this question)|Tool execution aborted)/;
const TASK_END = /^<task id="([^"]+)" state="(?!running)/gm;
/** By an error's name. */
const FAILURES: Record<string, ShownFailureKind> = {
  ContentFilterError: 'cut',
  MessageOutputLengthError: 'cut',
  ContextOverflowError: 'context',
  ProviderAuthError: 'auth',
};

interface SessionRow {
  id: string;
  directory: string;
  title: string;
  openedAt: number;
}

/** Where its database is. A fork such as Kilo keeps the same tables under another name. */
type Place = Pick<Description, 'database' | 'title'>;

export function opencodeFormat(place: Place): TranscriptFormat {
  return {
    locate: (agent) => locate(place, agent),
    isShared: () => true,
    rows: (session) => (session.startsWith(V2) ? ROWS_V2 : ROWS),
    daemonsOf: (path, machine) => (path.includes(`#${V2}`) ? serviceOf(path, machine) : []),
    decoder: () => (record) => (valueAt(record, 'message') ? eventsOf(record) : eventsOfV2(record)),
    knows: (record) =>
      KNOWN_V2.test(stringAt(record, 'type')) ||
      valueAt(record, 'message.role') === 'assistant' ||
      listAt(record, 'parts').some(
        (part) => valueAt(part, 'synthetic') || valueAt(part, 'type') === 'compaction',
      ),
  };
}

/**
 * Its open file is found wherever XDG_DATA_HOME or the release channel put it. Version 2 leaves that file to its
 * server, and holds only the log beside it.
 */
function locate({ database = '', title: prefix }: Place, agent: TranscriptLookup): TranscriptLocation {
  const named = agent.env[`${database.toUpperCase()}_DB`];
  const isUsual = (name: string): boolean => name.startsWith(database) && name.endsWith('.db');
  const open = agent.openFiles(agent.pids);
  const held = open.find((path) => (named ? basename(path) === basename(named) : isUsual(basename(path))));
  const log = open.find((path) => path.endsWith(`/log/${database}.log`) && !REMOTE.test(agent.argv));
  const root = held ?? (log && resolve(dirname(log), '..', named || `${database}.db`));
  if (!root) return NOT_FOUND;
  const found = (held ? [SESSIONS, SESSIONS_V2] : [SESSIONS_V2]).map((sql) =>
    agent.query<SessionRow>(root, sql, agent.startedAt),
  );
  if (!found.some(Boolean)) return held || serviceOf(root, agent).length > 0 ? UNREADABLE : NOT_FOUND;
  const rows = found.flatMap((each) => each ?? []);
  const shown = prefix?.test(agent.title) ? agent.title.replace(prefix, '') : '';
  const sessions = rows.map(({ id, directory, title, openedAt }) => ({
    path: `${root}#${id}`,
    cwd: directory,
    openedAt,
    hasTitle: shown ? isShortFor(shown, title) : undefined,
  }));
  return { kind: 'shared', root, cwd: agent.cwd, sessions, opensLate: true };
}

/** Version 2's background service, which runs the turns and tools of every pane under one home. */
function serviceOf(path: string, machine: MachineLookup): number[] {
  const file = join(dirname(path), '../../state/opencode/service.json');
  const pid = Number(valueAt(machine.readJson(file), 'pid'));
  return pid && machine.openFiles([pid]).includes(path.replace(/#[^/]*$/, '')) ? [pid] : [];
}

function eventsOf(record: unknown): TranscriptEvent[] {
  const [message, parts] = [valueAt(record, 'message'), listAt(record, 'parts')];
  const isUndone = Boolean(valueAt(record, 'undone'));
  const said = saidIn(message, parts, isUndone);
  if (isUndone) return [...said, { is: 'rewind', at: undefined }];
  return valueAt(message, 'role') === 'assistant' ? [...said, ...endOfReply(message, parts)] : said;
}

function saidIn(message: unknown, parts: unknown[], isUndone: boolean): TranscriptEvent[] {
  const [role, time] = [valueAt(message, 'role'), valueAt(message, 'time.created')];
  const partOf = (type: string): unknown => parts.find((part) => valueAt(part, 'type') === type);
  // An attached file's contents are a synthetic part.
  const text = textIn(parts.filter((part) => !valueAt(part, 'synthetic') && !valueAt(part, 'ignored')));
  if (role === 'user') {
    const isCompact = valueAt(partOf('compaction'), 'auto') === false;
    if (partOf('compaction') && !isCompact) return mark('compaction', time);
    const wakeups = parts.flatMap((part) => stringAt(part, 'metadata.wakeupID') || []);
    const reported = text ? [] : [...allIn(textIn(parts), TASK_END), ...wakeups];
    if (reported.length > 0) return lastReport(reported, time);
    return prompt(isCompact && !isUndone ? 'command' : 'unmarked', isCompact ? '/compact' : text, time);
  }
  if (role !== 'assistant' || valueAt(message, 'summary') === true) return [];
  if (!partOf('tool')) return words('message', text, time);
  return [...toolCall(time, text), ...parts.flatMap((part) => tasksOf(part, time))];
}

/** The tools by which Kilo works in the background. */
function tasksOf(part: unknown, time: unknown): TranscriptEvent[] {
  const [tool, facts] = [valueAt(part, 'tool'), valueAt(part, 'state.metadata')];
  if (valueAt(part, 'state.status') !== 'completed') return [];
  if (tool === 'schedule_wakeup' && valueAt(facts, 'dueAt'))
    return wakeupSet(stringAt(facts, 'id'), valueAt(facts, 'dueAt'), time);
  if (tool === 'cancel_wakeup') return taskEnded('stopped', stringAt(part, 'state.input.id'), time);
  if (tool !== 'background_process')
    return valueAt(facts, 'background') ? taskStarted('subagent', stringAt(facts, 'jobId'), time) : [];
  const shell = stringAt(facts, 'processID');
  if (/^(exited|failed|stop)/.test(stringAt(facts, 'status'))) return taskEnded('done', shell, time);
  return /start$/.test(stringAt(part, 'state.input.action')) ? taskStarted('shell', shell, time) : [];
}

function endOfReply(message: unknown, parts: unknown[]): TranscriptEvent[] {
  const time = valueAt(message, 'time.completed');
  const error = stringAt(message, 'error.name');
  if (error === 'MessageAbortedError') return end('aborted', time);
  if (error) {
    const cause = stringAt(message, 'error.data.message') || error;
    return failed(time, `${valueAt(message, 'error.data.statusCode') ?? ''} ${cause}`, FAILURES[error]);
  }
  const tools = parts.filter((part) => valueAt(part, 'type') === 'tool');
  if (tools.some((tool) => CUT_TOOL.test(stringAt(tool, 'state.error')))) return end('aborted', time);
  const reason = stringAt(message, 'finish');
  // It asks the model again after a reason that it does not know.
  const goesOn = tools.length > 0 || reason === 'unknown' || valueAt(message, 'summary') === true;
  return goesOn ? [] : endFor(reason, time);
}

function isShortFor(shown: string, title: string): boolean {
  const start = /^(.+)(?:…|\.\.\.)$/.exec(shown)?.[1];
  return shown === title || (start !== undefined && title.startsWith(start));
}
