import { join } from 'node:path';
import {
  end,
  endFor,
  failed,
  isOutputLimit,
  mark,
  prompt,
  refusal,
  report,
  type TranscriptEvent,
  taskEnded,
  taskStarted,
  toolCall,
  words,
} from './events.ts';
import { findUnder, folderFrom, NOT_FOUND, type TranscriptFormat } from './format.ts';
import { allIn, stringAt, textIn, timeOf, valueAt } from './record.ts';

const KNOWN =
  /^(hook_.*|tool_call_update|agent_thought_chunk|turn_completed|retry_state|rewind_marker|session_.*|plan)$/;
const TASK_ID = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})/g;

export const grokTranscript: TranscriptFormat = {
  locate(agent) {
    const root = folderFrom(agent, agent.env.GROK_HOME) ?? join(agent.home, '.grok');
    const paths = [agent.readJson(join(root, 'active_sessions.json'))].flat().flatMap((session) => {
      const [id, cwd] = [stringAt(session, 'session_id'), stringAt(session, 'cwd')];
      if (!agent.pids.includes(Number(valueAt(session, 'pid'))) || !id || !cwd) return [];
      return findUnder(agent, join(root, 'sessions'), encodeURIComponent(cwd), join(id, 'updates.jsonl'));
    });
    return paths.length > 0 ? { kind: 'process', paths } : NOT_FOUND;
  },

  decoder: () => eventsOf,
  knows: (record) => KNOWN.test(stringAt(record, 'params.update.sessionUpdate')),
};

function eventsOf(record: unknown): TranscriptEvent[] {
  const update = valueAt(record, 'params.update');
  const [type, time] = [valueAt(update, 'sessionUpdate'), valueAt(record, 'params._meta.agentTimestampMs')];
  const field = (name: string): string => stringAt(update, name);
  const text = textIn(valueAt(update, 'content'));
  if (type === 'user_message_chunk')
    return valueAt(update, '_meta.hideFromScrollback')
      ? report(allIn(text, TASK_ID), time)
      : prompt('new', text, time);
  if (type === 'agent_message_chunk') return words('chunk', text, time);
  if (type === 'tool_call') return toolCall(time);
  if (type === 'workflow_updated')
    return field('status') === 'active'
      ? taskStarted('subagent', field('run_id'), time)
      : taskEnded('reports', field('run_id'), time);
  if (type === 'tool_call_update')
    return /^(completed|failed)$/.test(field('status')) ? mark('progress', time) : [];
  if (type === 'task_backgrounded') return taskStarted('shell', field('task_id'), time);
  if (type === 'subagent_spawned') return taskStarted('subagent', field('subagent_id'), time);
  if (type === 'task_completed' || type === 'subagent_finished') {
    const isStopped = valueAt(update, 'task_snapshot.explicitly_killed') || field('status') === 'cancelled';
    const how = valueAt(update, 'will_wake') ? 'reports' : isStopped ? 'stopped' : 'done';
    return taskEnded(how, field('task_snapshot.task_id') || field('subagent_id'), time);
  }
  if (type === 'rewind_marker') return mark('rewind', time);
  if (type === 'retry_state')
    return [{ is: 'retry', text: (field('reason') || field('message')).trim(), at: timeOf(time) }];
  if (type === 'hook_annotation') {
    const cause = /^\W*Prompt blocked by [^:]*:?(.*)$/s.exec(field('message'))?.[1];
    return cause === undefined ? [] : refusal(cause, time);
  }
  if (type !== 'turn_completed') return [];
  const reason = field('stop_reason');
  if (reason === 'cancelled') return end('interrupted', time);
  if (reason !== 'error' && reason !== 'rate_limit') return endFor(reason, time);
  return failed(time, field('agent_result'), isOutputLimit(field('error_kind')) ? 'cut' : undefined);
}
