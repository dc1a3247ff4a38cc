import { join } from 'node:path';
import { entryFrom, TOOL_CALL, type TranscriptFormat, valueAt } from './format.ts';

export const grokTranscript: TranscriptFormat = {
  locate(agent) {
    const root = agent.env.GROK_HOME ?? join(agent.home, '.grok');
    const sessions = join(root, 'sessions');
    return [agent.readJson(join(root, 'active_sessions.json'))].flat().flatMap((session) => {
      const [id, cwd] = [valueAt(session, 'session_id'), valueAt(session, 'cwd')];
      if (
        !agent.pids.includes(Number(valueAt(session, 'pid'))) ||
        typeof id !== 'string' ||
        typeof cwd !== 'string'
      )
        return [];
      const fileIn = (folder: string): string => join(sessions, folder, id, 'updates.jsonl');
      const expected = fileIn(encodeURIComponent(cwd));
      return [
        agent.exists(expected) ? expected : (agent.list(sessions).map(fileIn).find(agent.exists) ?? expected),
      ];
    });
  },

  chunked: true,

  read(record) {
    const type = valueAt(record, 'params.update.sessionUpdate');
    if (type === 'tool_call') return TOOL_CALL;
    if (type !== 'user_message_chunk' && type !== 'agent_message_chunk') return undefined;
    const by = type === 'user_message_chunk' ? 'user' : 'agent';
    return entryFrom(
      by,
      valueAt(record, 'params.update.content'),
      valueAt(record, 'params._meta.agentTimestampMs'),
    );
  },
};
