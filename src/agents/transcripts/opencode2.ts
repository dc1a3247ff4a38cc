import type { ShownFailureKind } from '../reading.ts';
import {
  end,
  endFor,
  failed,
  isOutputLimit,
  lastReport,
  mark,
  prompt,
  type TranscriptEvent,
  taskStarted,
  toolCall,
  words,
} from './events.ts';
import { listAt, stringAt, textIn, valueAt } from './record.ts';

// OpenCode 2 keeps other tables in the same file as version 1, so a path marks its sessions: `opencode.db#v2:ses_1`.

export const V2 = 'v2:';

export const SESSIONS_V2 = `
  SELECT '${V2}' || id AS id, directory, coalesce(title, '') AS title, time_created AS openedAt
  FROM session_v2 WHERE parent_id IS NULL AND time_updated >= ?`;

/** A message that waits is in another table until it is taken. A reply that a crash left open never completes. */
export const ROWS_V2 = `
  SELECT
    m.seq AS position,
    json_set(m.data, '$.type', m.type, '$.undone', m.seq >= (
      SELECT first.seq FROM session_v2 s JOIN session_message first ON first.id = s.revert ->> '$.messageID'
      WHERE s.id = m.session_id
    )) AS line,
    CASE m.type
      WHEN 'assistant' THEN m.data ->> '$.time.completed' IS NOT NULL
      WHEN 'compaction' THEN m.data ->> '$.status' != 'running'
      ELSE 1
    END OR EXISTS (
      SELECT 1 FROM session_message later
      WHERE later.session_id = m.session_id AND later.seq > m.seq AND later.type IN ('user', 'assistant', 'idle')
    ) AS isSettled
  FROM session_message m WHERE m.session_id = substr(?1, ${V2.length + 1})`;

/** The records that may give no event. */
export const KNOWN_V2 = /^(assistant|idle|synthetic|system|skill|shell|\w+-switched)$/;

/** By an error's type. The words of any other tell its kind. */
const FAILURES: Record<string, ShownFailureKind> = {
  'provider.auth': 'auth',
  'provider.content-filter': 'cut',
};

export function eventsOfV2(record: unknown): TranscriptEvent[] {
  const events = eventsOf(record, valueAt(record, 'time.created'));
  if (!valueAt(record, 'undone')) return events;
  return [...events.filter(({ is }) => is !== 'end'), { is: 'rewind', at: undefined }];
}

function eventsOf(record: unknown, time: unknown): TranscriptEvent[] {
  switch (stringAt(record, 'type')) {
    case 'user':
      return prompt('unmarked', stringAt(record, 'text'), time);
    case 'assistant':
      return replyIn(record, time);
    case 'synthetic': {
      const task = stringAt(record, 'metadata.shellID') || stringAt(record, 'metadata.childID');
      return task ? lastReport([task], time) : [];
    }
    case 'compaction': {
      const isAsked = valueAt(record, 'reason') === 'manual';
      const began = isAsked ? prompt('command', '/compact', time) : mark('compaction', time);
      return [...began, ...errorIn(record, time)];
    }
    case 'idle':
      return valueAt(record, 'outcome') === 'interrupted' ? end('interrupted', time) : errorIn(record, time);
    default:
      return [];
  }
}

function replyIn(record: unknown, time: unknown): TranscriptEvent[] {
  const [content, endedAt] = [listAt(record, 'content'), valueAt(record, 'time.completed')];
  const tools = content.filter((part) => valueAt(part, 'type') === 'tool');
  const [text, error] = [textIn(content), errorIn(record, endedAt)];
  if (tools.length > 0)
    return [...toolCall(time, text), ...tools.flatMap((tool) => taskOf(tool, time)), ...error];
  const reason = stringAt(record, 'finish');
  // At the output limit it asks the model for the rest.
  const said = words(isOutputLimit(reason) ? 'chunk' : 'message', text, time);
  return [...said, ...(error.length > 0 ? error : endFor(reason, endedAt))];
}

/** A call that returns while its shell or subagent still runs. */
function taskOf(tool: unknown, time: unknown): TranscriptEvent[] {
  const facts = valueAt(tool, 'state.metadata');
  if (valueAt(tool, 'state.status') !== 'completed' || valueAt(facts, 'status') !== 'running') return [];
  const shell = stringAt(facts, 'shellID');
  return taskStarted(shell ? 'shell' : 'subagent', shell || stringAt(facts, 'sessionID'), time);
}

function errorIn(record: unknown, time: unknown): TranscriptEvent[] {
  const type = stringAt(record, 'error.type');
  if (!type) return [];
  if (type === 'aborted') return end('aborted', time);
  const cause = `${valueAt(record, 'error.status') ?? ''} ${stringAt(record, 'error.message') || type}`;
  if (!/^provider\.(quota|(?!rate)[\w-]+-limit)$/.test(type)) return failed(time, cause, FAILURES[type]);
  const resetsAt = Number(time) + Number(valueAt(record, 'error.retryAfterMs'));
  return failed(time, cause, 'usage-limit', resetsAt || undefined);
}
