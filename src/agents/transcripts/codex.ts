import { join } from 'node:path';
import {
  entryFrom,
  markFrom,
  stringAt,
  TOOL_CALL,
  type TranscriptFormat,
  timeOf,
  valueAt,
} from './format.ts';
import { folderFrom, NOT_FOUND, parseRecord, type Session, type TranscriptLookup } from './store.ts';

const ROLLOUT = /\/rollout-[^/]*\.jsonl$/;
const THREAD_LOCK = /\/thread-writer-locks\/[^./]+\.lock$/;
const NOT_A_CLIENT = / (--no-daemon|--remote|app-server|mcp-server|exec)(\s|=|$)/;
const KNOWN = /^(session_meta|turn_context|response_item|compacted|world_state|token_usage_record)$/;
const KNOWN_EVENT = /^(task_started|task_complete|turn_aborted|token_count|thread_.*)$/;

export const codexTranscript: TranscriptFormat = {
  // The process that runs the threads holds their transcripts open. By default that is one daemon for every pane.
  locate(agent) {
    const files = agent.openFiles(agent.pids);
    if (files.some((path) => ROLLOUT.test(path) || THREAD_LOCK.test(path)))
      return { tie: 'process', paths: rolloutsAmong(agent, files) };
    const root = folderFrom(agent, agent.env.CODEX_HOME) ?? join(agent.home, '.codex');
    const daemon = Number(valueAt(agent.readJson(join(root, 'app-server-daemon', 'daemon.pid')), 'pid'));
    const held = daemon && !NOT_A_CLIENT.test(agent.argv) ? agent.openFiles([daemon]) : [];
    if (!held.some((path) => ROLLOUT.test(path) || THREAD_LOCK.test(path))) return NOT_FOUND;
    const sessions = rolloutsAmong(agent, held)
      .filter((path) => agent.writtenAt(path) >= agent.startedAt)
      .map((path) => sessionFrom(path, agent.head(path)));
    const cwd = folderFrom(agent, / (?:-C|--cd)[ =](\S+)/.exec(agent.argv)?.[1]) ?? agent.cwd;
    return { tie: 'shared', root, cwd, sessions };
  },

  isShared: (head) => !head.includes('"source":"cli"'),

  // A `response_item` repeats each message, so words are read from the event alone.
  read(record) {
    if (valueAt(record, 'type') === 'response_item')
      return String(valueAt(record, 'payload.type')).endsWith('_call') ? TOOL_CALL : undefined;
    if (valueAt(record, 'type') !== 'event_msg' || valueAt(record, 'payload.type') !== 'item_completed')
      return undefined;
    const type = valueAt(record, 'payload.item.type');
    if (type !== 'UserMessage' && type !== 'AgentMessage') return undefined;
    return entryFrom(
      type === 'UserMessage' ? 'user' : 'agent',
      valueAt(record, 'payload.item.content'),
      valueAt(record, 'timestamp'),
    );
  },

  marksAnswers: true,
  // Only at times, when its pane is killed just as a turn begins.
  abortsAtExit: true,
  marksJoins: true,

  mark(record) {
    if (valueAt(record, 'type') !== 'event_msg') return undefined;
    const [type, time] = [valueAt(record, 'payload.type'), valueAt(record, 'timestamp')];
    if (type === 'task_started') return markFrom('began', time);
    if (type === 'turn_aborted') return markFrom('interrupted', time);
    if (type === 'thread_rolled_back') return markFrom('rewound', time);
    if (type !== 'task_complete')
      return valueAt(record, 'payload.item.type') === 'UserMessage' ? markFrom('joined', time) : undefined;
    if (!valueAt(record, 'payload.error')) return markFrom('answered', time);
    // For HTTP 400 it is the server's whole body.
    const message = stringAt(record, 'payload.error.message');
    return markFrom('failed', time, stringAt(parseRecord(message), 'error.message') || message);
  },

  knows: (record) =>
    KNOWN.test(stringAt(record, 'type')) ||
    KNOWN_EVENT.test(stringAt(record, 'payload.type')) ||
    /^(Reasoning|CommandExecution|FileChange|McpToolCall)$/.test(stringAt(record, 'payload.item.type')),
};

/** Whether this is the transcript of the thread that a tool's `CODEX_THREAD_ID` names. */
export function isRolloutOf(path: string, threadId: string): boolean {
  return ROLLOUT.test(path) && path.endsWith(`-${threadId}.jsonl`);
}

function rolloutsAmong(agent: TranscriptLookup, files: string[]): string[] {
  return [...new Set(files)].filter(
    (path) => ROLLOUT.test(path) && !agent.head(path).includes('"source":{"subagent"'),
  );
}

/** The first record holds the whole system prompt, so its early fields are picked from the head. */
function sessionFrom(path: string, head: string): Session {
  const payload = head.slice(head.indexOf('"payload":'));
  const field = (name: string): unknown =>
    parseRecord(new RegExp(`"${name}":("(?:[^"\\\\]|\\\\.)*")`).exec(payload)?.[1] ?? '');
  return { path, cwd: String(field('cwd')), openedAt: timeOf(field('timestamp')) };
}
