import { join } from 'node:path';
import { entryFrom, TOOL_CALL, type TranscriptFormat, valueAt } from './format.ts';

const PASTE_TAGS = /<\/?pasted_content(?: id="[^"]*")?>/g;

export const claudeTranscript: TranscriptFormat = {
  locate(agent) {
    const root = agent.env.CLAUDE_CONFIG_DIR ?? join(agent.home, '.claude');
    const projects = join(root, 'projects');
    return agent.pids.flatMap((pid) => {
      const session = agent.readJson(join(root, 'sessions', `${pid}.json`));
      const [id, cwd] = [valueAt(session, 'sessionId'), valueAt(session, 'cwd')];
      if (typeof id !== 'string' || typeof cwd !== 'string') return [];
      const expected = join(projects, cwd.replace(/[^a-zA-Z0-9]/g, '-'), `${id}.jsonl`);
      if (agent.exists(expected)) return [expected];
      // A long path gets a shortened folder.
      return [
        agent
          .list(projects)
          .map((folder) => join(projects, folder, `${id}.jsonl`))
          .find(agent.exists) ?? expected,
      ];
    });
  },

  // A `queue-operation` is not here: a queued message can still be dropped.
  read(record) {
    if (valueAt(record, 'isSidechain') || valueAt(record, 'isMeta')) return undefined;
    const [type, time] = [valueAt(record, 'type'), valueAt(record, 'timestamp')];
    if (type === 'assistant') {
      const blocks = [valueAt(record, 'message.content')].flat();
      return blocks.some((block) => valueAt(block, 'type') === 'tool_use')
        ? TOOL_CALL
        : entryFrom('agent', blocks, time);
    }
    const takenMidTurn = valueAt(record, 'attachment.type') === 'queued_command';
    if (type !== 'user' && !takenMidTurn) return undefined;
    const entry = entryFrom(
      'user',
      valueAt(record, takenMidTurn ? 'attachment.prompt' : 'message.content'),
      time,
    );
    return entry && { ...entry, text: entry.text.replace(PASTE_TAGS, '') };
  },
};
