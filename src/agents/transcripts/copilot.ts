import { join } from 'node:path';
import {
  entryFrom,
  listAt,
  markFrom,
  refusalFrom,
  stringAt,
  TOOL_CALL,
  type TranscriptFormat,
  valueAt,
} from './format.ts';
import { folderFrom, NOT_FOUND } from './store.ts';

const KNOWN = /^(session|hook|assistant|system|model|tool|permission|subagent|skill)\.|^abort$/;

export const copilotTranscript: TranscriptFormat = {
  locate(agent) {
    const option = / --config-dir[ =](\S+)/.exec(agent.argv)?.[1];
    const root = folderFrom(agent, option ?? agent.env.COPILOT_HOME) ?? join(agent.home, '.copilot');
    const sessions = join(root, 'session-state');
    // A Copilot that was killed leaves its lock behind, and its pid is used again.
    const isLocked = (id: string, pid: number): boolean =>
      agent.writtenAt(join(sessions, id, `inuse.${pid}.lock`)) >= agent.startedAt;
    const paths = agent
      .list(sessions)
      .filter((id) => agent.pids.some((pid) => isLocked(id, pid)))
      .map((id) => join(sessions, id, 'events.jsonl'));
    return paths.length > 0 ? { tie: 'process', paths } : NOT_FOUND;
  },

  read(record) {
    if (isSubagents(record)) return undefined;
    const [type, data, time] = ['type', 'data', 'timestamp'].map((key) => valueAt(record, key));
    if (type === 'user.message') return entryFrom('user', valueAt(data, 'content'), time);
    if (type === 'assistant.message')
      return listAt(data, 'toolRequests').length > 0
        ? TOOL_CALL
        : entryFrom('agent', valueAt(data, 'content'), time);
    const isPromptHook = type === 'hook.end' && valueAt(data, 'hookType') === 'userPromptSubmitted';
    return isPromptHook && valueAt(data, 'output.decision') === 'block'
      ? refusalFrom(stringAt(data, 'output.reason'), time)
      : undefined;
  },

  marksAnswers: true,
  marksJoins: true,

  mark(record) {
    if (isSubagents(record)) return undefined;
    const [type, data, time] = ['type', 'data', 'timestamp'].map((key) => valueAt(record, key));
    if (type === 'session.error') return markFrom('failed', time, stringAt(data, 'message'));
    if (type === 'session.snapshot_rewind') return markFrom('rewound', time);
    const isRefused =
      type === 'permission.completed' && /^(denied|cancel)/.test(stringAt(data, 'result.kind'));
    if (type === 'abort' || isRefused) return markFrom('interrupted', time);
    if (type === 'user.message')
      return valueAt(data, 'delivery') === 'steering' ? markFrom('joined', time) : undefined;
    const isLastWords = type === 'assistant.message' && listAt(data, 'toolRequests').length === 0;
    return isLastWords ? markFrom('answered', time) : undefined;
  },

  knows: (record) => KNOWN.test(stringAt(record, 'type')) || isSubagents(record),
};

function isSubagents(record: unknown): boolean {
  return Boolean(valueAt(record, 'agentId') ?? valueAt(record, 'data.parentToolCallId'));
}
