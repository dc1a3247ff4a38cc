import { join } from 'node:path';
import {
  end,
  endFor,
  isOutputLimit,
  lastReport,
  mark,
  prompt,
  refusal,
  sentOn,
  type TranscriptEvent,
  taskEnded,
  taskStarted,
  toolCall,
  words,
} from './events.ts';
import { folderFrom, NOT_FOUND, type TranscriptFormat } from './format.ts';
import { listAt, stringAt, textIn, timeOf, valueAt } from './record.ts';

const KNOWN = /^(session|hook|assistant|system|model|tool|permission|subagent|skill)\.|^abort$/;
const OPEN_SHELL =
  /<command (?:started in .*background with shellId: |with shellId: (?=\S+ is still running))([^\s>]+)[^<]*$/;
const ENDED_SHELL = /<(?:shellId: (?=\S+ completed)|command with id: (?=\S+ stopped))(\S+)[^<]*$/;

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

  // Why a reply stopped is only in the record of its cost, which comes before it.
  decoder() {
    let reason = 'stop';
    let ofHook: unknown;
    return (record) => {
      if (isSubagents(record)) return eventsOfSubagent(record);
      // A stop hook's reason is then recorded as a person's prompt is.
      if (
        valueAt(record, 'data.hookType') === 'agentStop' &&
        valueAt(record, 'data.output.decision') === 'block'
      ) {
        ofHook = valueAt(record, 'data.output.reason');
        return sentOn(valueAt(record, 'timestamp'));
      }
      if (ofHook && valueAt(record, 'data.content') === ofHook)
        return mark('progress', valueAt(record, 'timestamp'));
      const usage = valueAt(record, 'data.usage');
      if (valueAt(usage, 'interactionType') !== 'conversation-agent') return eventsOf(record, reason);
      reason = stringAt(usage, 'finishReason') || 'stop';
      // It asks for the rest of such a reply, and records only that.
      const at = timeOf(valueAt(record, 'timestamp'));
      return isOutputLimit(reason)
        ? [{ is: 'words', kind: 'unrecorded', text: '', at }, ...endFor(reason, at)]
        : [];
    };
  },

  knows: (record) => KNOWN.test(stringAt(record, 'type')) || isSubagents(record),
};

function eventsOf(record: unknown, reason: string): TranscriptEvent[] {
  const [type, data, time] = ['type', 'data', 'timestamp'].map((key) => valueAt(record, key));
  const text = textIn(valueAt(data, 'content'));
  if (type === 'user.message')
    return prompt(valueAt(data, 'delivery') === 'steering' ? 'joined' : 'new', text, time);
  if (type === 'assistant.message') {
    const callsTool = listAt(data, 'toolRequests').length > 0;
    return callsTool ? toolCall(time, text) : [...words('message', text, time), ...endFor(reason, time)];
  }
  if (type === 'session.task_complete')
    return [...words('message', stringAt(data, 'summary'), time), ...end('answered', time)];
  if (type === 'tool.execution_complete') {
    const result = stringAt(data, 'result.content');
    const started = taskStarted('shell', OPEN_SHELL.exec(result)?.[1], time);
    return [...started, ...taskEnded('done', ENDED_SHELL.exec(result)?.[1], time), ...mark('progress', time)];
  }
  if (type === 'system.notification') {
    const task = stringAt(data, 'kind.shellId') || stringAt(data, 'kind.agentId');
    return task ? lastReport([task], time) : [];
  }
  if (type === 'session.error') return end('failed', time, stringAt(data, 'message'));
  if (type === 'session.snapshot_rewind') return mark('rewind', time);
  const isDenied = type === 'permission.completed' && /^(denied|cancel)/.test(stringAt(data, 'result.kind'));
  if (type === 'abort' || isDenied) return end('interrupted', time);
  const isPromptHook = type === 'hook.end' && valueAt(data, 'hookType') === 'userPromptSubmitted';
  const isBlocked = isPromptHook && valueAt(data, 'output.decision') === 'block';
  return isBlocked ? refusal(stringAt(data, 'output.reason'), time) : [];
}

function eventsOfSubagent(record: unknown): TranscriptEvent[] {
  const [type, task, time] = [
    stringAt(record, 'type'),
    stringAt(record, 'agentId'),
    valueAt(record, 'timestamp'),
  ];
  if (/^subagent\.(completed|failed)$/.test(type)) return taskEnded('reports', task, time);
  const isDetached = type === 'subagent.started' && valueAt(record, 'data.executionMode') === 'background';
  return isDetached ? taskStarted('subagent', task, time) : [];
}

function isSubagents(record: unknown): boolean {
  return Boolean(valueAt(record, 'agentId') ?? valueAt(record, 'data.parentToolCallId'));
}
