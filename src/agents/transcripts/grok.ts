import { join } from 'node:path';
import {
  entryFrom,
  markFrom,
  refusalFrom,
  stringAt,
  TOOL_CALL,
  type TranscriptFormat,
  valueAt,
} from './format.ts';
import { findUnder, folderFrom, NOT_FOUND } from './store.ts';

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
    return paths.length > 0 ? { tie: 'process', paths } : NOT_FOUND;
  },

  chunked: true,

  read(record) {
    const type = valueAt(record, 'params.update.sessionUpdate');
    const time = valueAt(record, 'params._meta.agentTimestampMs');
    if (type === 'tool_call') return TOOL_CALL;
    if (type === 'hook_annotation') {
      const words = /^\W*Prompt blocked by [^:]*:?(.*)$/s.exec(
        stringAt(record, 'params.update.message'),
      )?.[1];
      return words === undefined ? undefined : refusalFrom(words, time);
    }
    if (type !== 'user_message_chunk' && type !== 'agent_message_chunk') return undefined;
    const by = type === 'user_message_chunk' ? 'user' : 'agent';
    return entryFrom(by, valueAt(record, 'params.update.content'), time);
  },

  marksAnswers: true,
  marksJoins: true,

  mark(record) {
    const update = valueAt(record, 'params.update');
    const [type, time] = [valueAt(update, 'sessionUpdate'), valueAt(record, 'params._meta.agentTimestampMs')];
    if (type === 'rewind_marker') return markFrom('rewound', time);
    if (type === 'retry_state')
      return markFrom('retrying', time, stringAt(update, 'reason') || stringAt(update, 'message'));
    if (type !== 'turn_completed') return undefined;
    const reason = stringAt(update, 'stop_reason');
    if (reason === 'end_turn') return markFrom('answered', time);
    if (reason === 'cancelled') return markFrom('interrupted', time);
    return markFrom('failed', time, stringAt(update, 'agent_result') || reason);
  },

  knows: (record) => KNOWN.test(stringAt(record, 'params.update.sessionUpdate')),
};
