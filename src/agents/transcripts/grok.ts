import { join } from 'node:path';
import { end, prompt, refusal, TOOL_CALL, type TranscriptEvent, words } from './events.ts';
import { findUnder, folderFrom, NOT_FOUND, type TranscriptFormat } from './format.ts';
import { stringAt, textIn, timeOf, valueAt } from './record.ts';

const KNOWN =
  /^(hook_.*|tool_call_update|agent_thought_chunk|turn_completed|retry_state|rewind_marker|session_.*|plan)$/;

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
  if (type === 'user_message_chunk') return prompt('new', textIn(valueAt(update, 'content')), time);
  if (type === 'agent_message_chunk') return words('chunk', textIn(valueAt(update, 'content')), time);
  if (type === 'tool_call') return [TOOL_CALL];
  if (type === 'rewind_marker') return [{ is: 'rewind', at: timeOf(time) }];
  if (type === 'retry_state')
    return [{ is: 'retry', text: (field('reason') || field('message')).trim(), at: timeOf(time) }];
  if (type === 'hook_annotation') {
    const cause = /^\W*Prompt blocked by [^:]*:?(.*)$/s.exec(field('message'))?.[1];
    return cause === undefined ? [] : refusal(cause, time);
  }
  if (type !== 'turn_completed') return [];
  const reason = field('stop_reason');
  if (reason === 'end_turn') return end('answered', time);
  if (reason === 'cancelled') return end('interrupted', time);
  return end('failed', time, field('agent_result') || reason);
}
