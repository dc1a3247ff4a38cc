import { join } from 'node:path';
import { dig, TOOL_CALL, type TranscriptShape, utterance } from './shape.ts';

export const grokTranscript: TranscriptShape = {
  locate(site) {
    const root = site.env.GROK_HOME ?? join(site.home, '.grok');
    const sessions = join(root, 'sessions');
    return [site.readJson(join(root, 'active_sessions.json'))].flat().flatMap((session) => {
      const [id, cwd] = [dig(session, 'session_id'), dig(session, 'cwd')];
      if (
        !site.pids.includes(Number(dig(session, 'pid'))) ||
        typeof id !== 'string' ||
        typeof cwd !== 'string'
      )
        return [];
      const fileIn = (folder: string): string => join(sessions, folder, id, 'updates.jsonl');
      const expected = fileIn(encodeURIComponent(cwd));
      return [
        site.exists(expected) ? expected : (site.list(sessions).map(fileIn).find(site.exists) ?? expected),
      ];
    });
  },

  chunked: true,

  read(record) {
    const type = dig(record, 'params.update.sessionUpdate');
    if (type === 'tool_call') return TOOL_CALL;
    if (type !== 'user_message_chunk' && type !== 'agent_message_chunk') return undefined;
    const by = type === 'user_message_chunk' ? 'user' : 'agent';
    return utterance(by, dig(record, 'params.update.content'), dig(record, 'params._meta.agentTimestampMs'));
  },
};
