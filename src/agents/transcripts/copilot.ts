import { join } from 'node:path';
import { end, prompt, refusal, TOOL_CALL, type TranscriptEvent, words } from './events.ts';
import { folderFrom, NOT_FOUND, type TranscriptFormat } from './format.ts';
import { listAt, stringAt, textIn, timeOf, valueAt } from './record.ts';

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
    return paths.length > 0 ? { kind: 'process', paths } : NOT_FOUND;
  },

  decoder: () => eventsOf,
  knows: (record) => KNOWN.test(stringAt(record, 'type')) || isSubagents(record),
};

function eventsOf(record: unknown): TranscriptEvent[] {
  if (isSubagents(record)) return [];
  const [type, data, time] = ['type', 'data', 'timestamp'].map((key) => valueAt(record, key));
  const text = textIn(valueAt(data, 'content'));
  if (type === 'user.message')
    return prompt(valueAt(data, 'delivery') === 'steering' ? 'joined' : 'new', text, time);
  if (type === 'assistant.message') {
    const callsTool = listAt(data, 'toolRequests').length > 0;
    return callsTool ? [TOOL_CALL] : [...words('message', text, time), ...end('answered', time)];
  }
  if (type === 'session.error') return end('failed', time, stringAt(data, 'message'));
  if (type === 'session.snapshot_rewind') return [{ is: 'rewind', at: timeOf(time) }];
  const isDenied = type === 'permission.completed' && /^(denied|cancel)/.test(stringAt(data, 'result.kind'));
  if (type === 'abort' || isDenied) return end('interrupted', time);
  const isPromptHook = type === 'hook.end' && valueAt(data, 'hookType') === 'userPromptSubmitted';
  const isBlocked = isPromptHook && valueAt(data, 'output.decision') === 'block';
  return isBlocked ? refusal(stringAt(data, 'output.reason'), time) : [];
}

function isSubagents(record: unknown): boolean {
  return Boolean(valueAt(record, 'agentId') ?? valueAt(record, 'data.parentToolCallId'));
}
