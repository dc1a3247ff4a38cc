import { join } from 'node:path';
import { end, prompt, TOOL_CALL, type TranscriptEvent, words } from './events.ts';
import {
  folderFrom,
  NOT_FOUND,
  type Session,
  type TranscriptFormat,
  type TranscriptLookup,
} from './format.ts';
import { parseRecord, stringAt, textIn, timeOf, valueAt } from './record.ts';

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
      return { kind: 'process', paths: rolloutsAmong(agent, files) };
    const root = folderFrom(agent, agent.env.CODEX_HOME) ?? join(agent.home, '.codex');
    const daemon = Number(valueAt(agent.readJson(join(root, 'app-server-daemon', 'daemon.pid')), 'pid'));
    const held = daemon && !NOT_A_CLIENT.test(agent.argv) ? agent.openFiles([daemon]) : [];
    if (!held.some((path) => ROLLOUT.test(path) || THREAD_LOCK.test(path))) return NOT_FOUND;
    const sessions = rolloutsAmong(agent, held)
      .filter((path) => agent.writtenAt(path) >= agent.startedAt)
      .map((path) => sessionFrom(path, agent.head(path)));
    const cwd = folderFrom(agent, / (?:-C|--cd)[ =](\S+)/.exec(agent.argv)?.[1]) ?? agent.cwd;
    return { kind: 'shared', root, cwd, sessions };
  },

  isShared: (head) => !head.includes('"source":"cli"'),

  decoder: () => eventsOf,

  knows: (record) =>
    KNOWN.test(stringAt(record, 'type')) ||
    KNOWN_EVENT.test(stringAt(record, 'payload.type')) ||
    /^(Reasoning|CommandExecution|FileChange|McpToolCall)$/.test(stringAt(record, 'payload.item.type')),
};

function eventsOf(record: unknown): TranscriptEvent[] {
  const [type, time] = [stringAt(record, 'payload.type'), valueAt(record, 'timestamp')];
  // A `response_item` repeats each message, so words are read from the event alone.
  if (valueAt(record, 'type') === 'response_item') return type.endsWith('_call') ? [TOOL_CALL] : [];
  if (valueAt(record, 'type') !== 'event_msg') return [];
  if (type === 'item_completed') {
    const [item, text] = [
      valueAt(record, 'payload.item.type'),
      textIn(valueAt(record, 'payload.item.content')),
    ];
    // `task_started` has begun the turn, even for its first prompt.
    if (item === 'UserMessage') return prompt('joined', text, time);
    return item === 'AgentMessage' ? words('message', text, time) : [];
  }
  if (type === 'task_started') return [{ is: 'start', at: timeOf(time) }];
  if (type === 'thread_rolled_back') return [{ is: 'rewind', at: timeOf(time) }];
  // It also writes this at times when its pane is killed just as a turn begins.
  if (type === 'turn_aborted') return end('aborted', time);
  if (type !== 'task_complete') return [];
  if (!valueAt(record, 'payload.error')) return end('answered', time);
  // For HTTP 400 it is the server's whole body.
  const message = stringAt(record, 'payload.error.message');
  return end('failed', time, stringAt(parseRecord(message), 'error.message') || message);
}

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
