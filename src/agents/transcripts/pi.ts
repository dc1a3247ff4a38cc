import { join } from 'node:path';
import { end, endFor, mark, prompt, type TranscriptEvent, toolCall, words } from './events.ts';
import {
  folderFrom,
  NOT_FOUND,
  recentFiles,
  type TranscriptFormat,
  type TranscriptLookup,
} from './format.ts';
import { causeIn, listAt, stringAt, textIn, timeOf, valueAt } from './record.ts';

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
    return { kind: 'shared', root, cwd: agent.cwd, sessions, isOptional: true };
  },

  isShared: () => true,
  decoder: () => eventsOf,
  knows: (record) =>
    KNOWN.test(stringAt(record, 'type')) || KNOWN_ROLE.test(stringAt(record, 'message.role')),
};

function eventsOf(record: unknown): TranscriptEvent[] {
  const [type, message, time] = ['type', 'message', 'timestamp'].map((key) => valueAt(record, key));
  if (type === 'branch_summary') return mark('rewind', time);
  if (type !== 'message') return [];
  const [role, blocks] = [valueAt(message, 'role'), listAt(message, 'content')];
  if (role === 'user') return prompt('unmarked', textIn(blocks).replace(SKILL, '/skill:$1 '), time);
  if (role !== 'assistant') return role === 'toolResult' ? mark('progress', time) : [];
  const callsTool = blocks.some((block) => valueAt(block, 'type') === 'toolCall');
  const said = callsTool ? toolCall(time, textIn(blocks)) : words('message', textIn(blocks), time);
  const reason = stringAt(message, 'stopReason');
  if (reason === 'aborted') return [...said, ...end('aborted', time)];
  if (reason === 'error')
    return [...said, ...end('failed', time, causeIn(stringAt(message, 'errorMessage')))];
  return callsTool ? said : [...said, ...endFor(reason, time)];
}

function sessionFolder(agent: TranscriptLookup, root: string): string {
  const { env, cwd } = agent;
  const setting = (folder: string): string =>
    stringAt(agent.readJson(join(folder, 'settings.json')), 'sessionDir');
  const chosen = env.PI_CODING_AGENT_SESSION_DIR || setting(join(cwd, '.pi')) || setting(root);
  return folderFrom(agent, chosen) ?? join(root, 'sessions', `--${cwd.slice(1).replace(/[/\\:]/g, '-')}--`);
}
