import { join } from 'node:path';
import {
  entryFrom,
  listAt,
  markFrom,
  stringAt,
  TOOL_CALL,
  type TranscriptFormat,
  timeOf,
  valueAt,
} from './format.ts';
import { causeIn } from './parts.ts';
import { folderFrom, NOT_FOUND, recentFiles, type TranscriptLookup } from './store.ts';

const SKILL = /^<skill name="([^"]+)"[^>]*>\n.*?\n<\/skill>(?:\n\n|$)/s;
const KNOWN = /^(session|session_info|\w+_change|compaction|branch_summary|context_edit|label|custom)$/;
const KNOWN_ROLE = /^(system|assistant|toolResult|bashExecution)$/;

export const piTranscript: TranscriptFormat = {
  locate(agent) {
    const home = folderFrom(agent, agent.env.PI_CODING_AGENT_DIR) ?? join(agent.home, '.pi', 'agent');
    // The folder for a project's sessions comes only with the first message there.
    const root = sessionFolder(agent, home);
    if (![home, root].some(agent.exists)) return NOT_FOUND;
    const sessions = recentFiles(agent, root).map(({ path, header }) => ({
      path,
      cwd: stringAt(header, 'cwd'),
      openedAt: timeOf(valueAt(header, 'timestamp')),
    }));
    // It writes its name over its arguments, so `--no-session` cannot be seen.
    return { tie: 'shared', root, cwd: agent.cwd, sessions, isOptional: true };
  },

  isShared: () => true,

  read(record) {
    if (valueAt(record, 'type') !== 'message') return undefined;
    const [role, time] = [valueAt(record, 'message.role'), valueAt(record, 'timestamp')];
    const blocks = listAt(record, 'message.content');
    if (role === 'assistant') return callsTool(record) ? TOOL_CALL : entryFrom('agent', blocks, time);
    const entry = role === 'user' ? entryFrom('user', blocks, time) : undefined;
    return entry && { ...entry, text: entry.text.replace(SKILL, '/skill:$1 ') };
  },

  mark(record) {
    const [type, time] = [valueAt(record, 'type'), valueAt(record, 'timestamp')];
    if (type === 'branch_summary') return markFrom('rewound', time);
    if (type !== 'message' || valueAt(record, 'message.role') !== 'assistant') return undefined;
    const reason = valueAt(record, 'message.stopReason');
    if (reason === 'aborted') return markFrom('interrupted', time);
    if (reason === 'error')
      return markFrom('failed', time, causeIn(stringAt(record, 'message.errorMessage')));
    return callsTool(record) ? undefined : markFrom('answered', time);
  },
  marksAnswers: true,
  abortsAtExit: true,

  knows: (record) =>
    KNOWN.test(stringAt(record, 'type')) || KNOWN_ROLE.test(stringAt(record, 'message.role')),
};

function callsTool(record: unknown): boolean {
  return listAt(record, 'message.content').some((block) => valueAt(block, 'type') === 'toolCall');
}

function sessionFolder(agent: TranscriptLookup, root: string): string {
  const { env, cwd } = agent;
  const setting = (folder: string): string =>
    stringAt(agent.readJson(join(folder, 'settings.json')), 'sessionDir');
  const chosen = env.PI_CODING_AGENT_SESSION_DIR || setting(join(cwd, '.pi')) || setting(root);
  return folderFrom(agent, chosen) ?? join(root, 'sessions', `--${cwd.slice(1).replace(/[/\\:]/g, '-')}--`);
}
