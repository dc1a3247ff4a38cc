import { join } from 'node:path';
import { dig, TOOL_CALL, type TranscriptShape, utterance } from './shape.ts';

const PASTE_TAGS = /<\/?pasted_content(?: id="[^"]*")?>/g;

export const claudeTranscript: TranscriptShape = {
  locate(site) {
    const root = site.env.CLAUDE_CONFIG_DIR ?? join(site.home, '.claude');
    const projects = join(root, 'projects');
    return site.pids.flatMap((pid) => {
      const session = site.readJson(join(root, 'sessions', `${pid}.json`));
      const [id, cwd] = [dig(session, 'sessionId'), dig(session, 'cwd')];
      if (typeof id !== 'string' || typeof cwd !== 'string') return [];
      const expected = join(projects, cwd.replace(/[^a-zA-Z0-9]/g, '-'), `${id}.jsonl`);
      if (site.exists(expected)) return [expected];
      // A long path gets a shortened folder.
      return [
        site
          .list(projects)
          .map((folder) => join(projects, folder, `${id}.jsonl`))
          .find(site.exists) ?? expected,
      ];
    });
  },

  // A `queue-operation` is not here: a queued message can still be dropped.
  read(record) {
    if (dig(record, 'isSidechain') || dig(record, 'isMeta')) return undefined;
    const [type, time] = [dig(record, 'type'), dig(record, 'timestamp')];
    if (type === 'assistant') {
      const blocks = [dig(record, 'message.content')].flat();
      return blocks.some((block) => dig(block, 'type') === 'tool_use')
        ? TOOL_CALL
        : utterance('agent', blocks, time);
    }
    const takenMidTurn = dig(record, 'attachment.type') === 'queued_command';
    if (type !== 'user' && !takenMidTurn) return undefined;
    const said = utterance('user', dig(record, takenMidTurn ? 'attachment.prompt' : 'message.content'), time);
    return said && { ...said, text: said.text.replace(PASTE_TAGS, '') };
  },
};
