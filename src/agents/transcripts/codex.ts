import { join } from 'node:path';
import type { ShownFailureKind } from '../reading.ts';
import {
  end,
  failed,
  GOAL,
  mark,
  prompt,
  report,
  sentOn,
  type TranscriptEvent,
  taskEnded,
  taskStarted,
  toolCall,
  words,
} from './events.ts';
import {
  folderFrom,
  type MachineLookup,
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
const OPEN_SHELL = /^Process running with session ID (\d+)$/m;
const SUBAGENT_END = /^<subagent_notification>\s*\{"agent_(?:path|id)":"([^"]+)/;
/** By `codex_error_info`. */
const FAILURES: Record<string, ShownFailureKind> = {
  usage_limit_exceeded: 'usage-limit',
  context_window_exceeded: 'context',
  unauthorized: 'auth',
  server_overloaded: 'transient',
  internal_server_error: 'transient',
};

export const codexTranscript: TranscriptFormat = {
  // The process that runs the threads holds their transcripts open. By default that is one daemon for every pane.
  locate(agent) {
    const files = agent.openFiles(agent.pids);
    if (files.some((path) => ROLLOUT.test(path) || THREAD_LOCK.test(path)))
      return { kind: 'process', paths: rolloutsAmong(agent, files) };
    const root = folderFrom(agent, agent.env.CODEX_HOME) ?? join(agent.home, '.codex');
    const daemon = daemonAt(agent, root);
    const held = daemon && !NOT_A_CLIENT.test(agent.argv) ? agent.openFiles([daemon]) : [];
    if (!held.some((path) => ROLLOUT.test(path) || THREAD_LOCK.test(path))) return NOT_FOUND;
    const sessions = rolloutsAmong(agent, held)
      .filter((path) => agent.writtenAt(path) >= agent.startedAt)
      .map((path) => sessionFrom(path, agent.head(path)));
    const cwd = folderFrom(agent, / (?:-C|--cd)[ =](\S+)/.exec(agent.argv)?.[1]) ?? agent.cwd;
    return { kind: 'shared', root, cwd, sessions };
  },

  daemonsOf(path, machine) {
    const daemon = daemonAt(machine, path.slice(0, path.lastIndexOf('/sessions/')));
    return daemon && machine.openFiles([daemon]).includes(path) ? [daemon] : [];
  },

  isShared: (head) => !head.includes('"source":"cli"'),

  decoder() {
    const calls = new Map<unknown, unknown>();
    return (record) => {
      const [type, payload, time] = ['type', 'payload', 'timestamp'].map((key) => valueAt(record, key));
      if (type === 'response_item') return eventsOfExchange(payload, time, calls);
      return type === 'event_msg' ? eventsOfNews(payload, time) : [];
    };
  },

  knows: (record) =>
    KNOWN.test(stringAt(record, 'type')) ||
    KNOWN_EVENT.test(stringAt(record, 'payload.type')) ||
    /^(Reasoning|CommandExecution|FileChange|McpToolCall)$/.test(stringAt(record, 'payload.item.type')),
};

/** A `response_item` repeats each message, so no words are read from it. `calls` are those with no result yet. */
function eventsOfExchange(item: unknown, time: unknown, calls: Map<unknown, unknown>): TranscriptEvent[] {
  const [type, id] = [stringAt(item, 'type'), valueAt(item, 'call_id')];
  if (type.endsWith('_call')) {
    if (type === 'function_call') calls.set(id, item);
    return toolCall(time);
  }
  if (!type.endsWith('_output'))
    return taskEnded('done', SUBAGENT_END.exec(stringAt(item, 'content.0.text'))?.[1], time);
  const call = calls.get(id);
  calls.delete(id);
  return [...eventsOfResult(call, stringAt(item, 'output'), time), ...mark('progress', time)];
}

function eventsOfResult(call: unknown, output: string, time: unknown): TranscriptEvent[] {
  const name = stringAt(call, 'name');
  if (name === 'exec_command') {
    const [header = ''] = output.split('\nOutput:', 1);
    return taskStarted('shell', OPEN_SHELL.exec(header)?.[1], time);
  }
  if (name === 'spawn_agent') return taskStarted('subagent', stringAt(parseRecord(output), 'agent_id'), time);
  if (name === 'close_agent')
    return taskEnded('stopped', stringAt(parseRecord(stringAt(call, 'arguments')), 'target'), time);
  return /^(create|update)_goal$/.test(name) ? eventsOfGoal(parseRecord(output), time) : [];
}

function eventsOfGoal(holder: unknown, time: unknown): TranscriptEvent[] {
  const status = stringAt(holder, 'goal.status');
  if (status === 'active') return taskStarted('goal', GOAL, time);
  return status ? taskEnded(status === 'complete' ? 'done' : 'stopped', GOAL, time) : [];
}

function eventsOfNews(news: unknown, time: unknown): TranscriptEvent[] {
  const type = stringAt(news, 'type');
  if (type === 'item_completed') return eventsOfItem(valueAt(news, 'item'), time);
  // A thread that was begun in 0.140 keeps these forms when it is resumed.
  if (type === 'user_message') return prompt('joined', stringAt(news, 'message'), time);
  if (type === 'agent_message') return words('message', stringAt(news, 'message'), time);
  if (type === 'task_started') {
    const trigger = valueAt(news, 'turn_attribution.turn_trigger');
    if (trigger === 'goal') return report([GOAL], time);
    // A review runs as a turn inside the one that `/review` began.
    return !trigger && valueAt(news, 'turn_attribution.parent_turn_id') ? [] : mark('start', time);
  }
  if (type === 'thread_goal_updated') {
    const isSet =
      valueAt(news, 'goal.status') === 'active' &&
      !valueAt(news, 'turnId') &&
      valueAt(news, 'goal.tokensUsed') === 0;
    return [
      ...prompt('new', isSet ? `/goal ${stringAt(news, 'goal.objective')}` : '', time),
      ...eventsOfGoal(news, time),
    ];
  }
  if (type === 'thread_rolled_back') return mark('rewind', time);
  // It also writes this at times when its pane is killed just as a turn begins.
  if (type === 'turn_aborted') return end('aborted', time);
  if (type !== 'task_complete') return [];
  if (!valueAt(news, 'error')) return end('answered', time);
  // For HTTP 400 it is the server's whole body.
  const message = stringAt(news, 'error.message');
  const cause = stringAt(parseRecord(message), 'error.message') || message;
  return failed(time, cause, FAILURES[stringAt(news, 'error.codex_error_info')]);
}

function eventsOfItem(item: unknown, time: unknown): TranscriptEvent[] {
  const [type, text] = [valueAt(item, 'type'), textIn(valueAt(item, 'content'))];
  // `task_started` has begun the turn, even for its first prompt.
  if (type === 'UserMessage') return prompt('joined', text, time);
  if (type === 'EnteredReviewMode')
    return prompt('new', `/review ${stringAt(item, 'target.instructions')}`.trim(), time);
  if (type === 'AgentMessage' || type === 'Plan')
    return words('message', text || stringAt(item, 'text'), time);
  if (type === 'HookPrompt') return sentOn(time);
  return type === 'CommandExecution' ? taskEnded('done', stringAt(item, 'process_id'), time) : [];
}

/** Whether this is the transcript of the thread that a tool's `CODEX_THREAD_ID` names. */
export function isRolloutOf(path: string, threadId: string): boolean {
  return ROLLOUT.test(path) && path.endsWith(`-${threadId}.jsonl`);
}

function daemonAt(machine: MachineLookup, root: string): number {
  return Number(valueAt(machine.readJson(join(root, 'app-server-daemon', 'daemon.pid')), 'pid'));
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
