import { join } from 'node:path';
import {
  entryFrom,
  listAt,
  markFrom,
  refusalFrom,
  stringAt,
  TOOL_CALL,
  type TranscriptEntry,
  type TranscriptFormat,
  type TurnMark,
  valueAt,
} from './format.ts';
import {
  findUnder,
  folderFrom,
  hasPromptHook,
  NOT_FOUND,
  SAVING_OFF,
  type TranscriptLookup,
} from './store.ts';

const PASTE_TAGS = /<\/?pasted_content(?: id="[^"]*")?>/g;
const COMMAND = /^(?:<command-message>.*<\/command-message>\s*)?<command-name>(.*)<\/command-name>/;
const ARGUMENTS = /<command-args>(.*)<\/command-args>/s;
const COMMAND_OUTPUT = /^<local-command-std(out|err)>/;
const INTERRUPT = /^\[Request interrupted by user[^\]]*\]$/;
const REPORT = /^<task-notification>\s*<task-id>([^<]+)/;
// A `queue-operation` proves nothing: a queued message can still be dropped.
const KNOWN =
  /^(queue-operation|last-prompt|api-request.*|attachment|system|assistant|summary|.*(title|name|mode)|file-history.*)$/;

export const claudeTranscript: TranscriptFormat = {
  locate(agent) {
    const { env } = agent;
    if (/^(1|true|yes|on)$/i.test(env.CLAUDE_CODE_SKIP_PROMPT_HISTORY ?? '')) return SAVING_OFF;
    const root = folderFrom(agent, env.CLAUDE_CONFIG_DIR) ?? join(agent.home, '.claude');
    const paths = agent.pids.flatMap((pid) => {
      const session = shownSession(agent, join(root, 'sessions'), pid);
      const [id, folder] = [stringAt(session, 'sessionId'), stringAt(session, 'cwd')];
      const slug = folder.replace(/[^a-zA-Z0-9]/g, '-');
      return id && folder ? findUnder(agent, join(root, 'projects'), slug, `${id}.jsonl`) : [];
    });
    if (paths.length === 0) return NOT_FOUND;
    // A Claude that another started may save nothing.
    if (paths.some(agent.exists) || env.CLAUDE_CODE_CHILD_SESSION) return { tie: 'process', paths };
    const inProject = ['settings.json', 'settings.local.json'].map((name) =>
      join(agent.cwd, '.claude', name),
    );
    const settings = [join(root, 'settings.json'), ...inProject].map(agent.readJson);
    return { tie: 'process', paths, hasPromptHook: hasPromptHook(settings) };
  },

  read(record) {
    if (isAside(record) || isInterrupt(record)) return undefined;
    const [type, time] = [valueAt(record, 'type'), valueAt(record, 'timestamp')];
    if (type === 'system') return readNotice(record, time);
    if (type === 'assistant') {
      const blocks = listAt(record, 'message.content');
      if (blocks.some((block) => valueAt(block, 'type') === 'tool_use')) return TOOL_CALL;
      return entryFrom(valueAt(record, 'isApiErrorMessage') ? 'error' : 'agent', blocks, time);
    }
    if (valueAt(record, 'attachment.type') === 'queued_command')
      return promptFrom(valueAt(record, 'attachment.prompt'), time);
    return type === 'user' ? promptFrom(valueAt(record, 'message.content'), time) : undefined;
  },

  marksAnswers: true,
  marksJoins: true,

  mark(record) {
    if (valueAt(record, 'isSidechain')) return undefined;
    const [type, time] = [valueAt(record, 'type'), valueAt(record, 'timestamp')];
    if (type === 'assistant') return isLastWords(record) ? markFrom('answered', time) : undefined;
    if (type === 'system') return markOfNotice(record, time);
    if (isInterrupt(record)) return markFrom('interrupted', time);
    if (valueAt(record, 'toolUseResult.status') === 'async_launched')
      return { ...markFrom('delegated', time), task: stringAt(record, 'toolUseResult.agentId') };
    const isQueued = valueAt(record, 'attachment.type') === 'queued_command';
    const text = stringAt(record, isQueued ? 'attachment.prompt' : 'message.content');
    const task = REPORT.exec(text)?.[1];
    if (task) return { ...markFrom('returned', time), task };
    return isQueued ? markFrom('joined', time) : markOfOutput(text, time);
  },

  knows: (record) =>
    isInterrupt(record) ||
    KNOWN.test(stringAt(record, 'type')) ||
    isAside(record) ||
    COMMAND_OUTPUT.test(stringAt(record, 'message.content')) ||
    valueAt(record, 'message.content.0.type') === 'tool_result',
};

/**
 * A session that was put in the background goes on in another process, and the pane only shows it. From there a
 * person can open any other background session, whose name is then the pane's title.
 */
function shownSession(agent: TranscriptLookup, folder: string, pid: number): unknown {
  const session = agent.readJson(join(folder, `${pid}.json`));
  const parked = stringAt(session, 'parkedJobId');
  if (!parked) return session;
  const jobs = agent
    .list(folder)
    .filter((name) => /^\d+\.json$/.test(name) && agent.isRunning(Number.parseInt(name, 10)))
    .map((name) => agent.readJson(join(folder, name)))
    .filter((job) => stringAt(job, 'jobId'));
  const named = jobs.filter((job) => agent.title.replace(/^\S+ /, '') === valueAt(job, 'name'));
  return named.length === 1 ? named[0] : (jobs.find((job) => valueAt(job, 'jobId') === parked) ?? session);
}

function isAside(record: unknown): boolean {
  return ['isSidechain', 'isMeta', 'isCompactSummary'].some((flag) => valueAt(record, flag));
}

function promptFrom(content: unknown, time: unknown): TranscriptEntry | undefined {
  const entry = entryFrom('user', content, time);
  if (!entry || COMMAND_OUTPUT.test(entry.text)) return undefined;
  const text = entry.text.replace(PASTE_TAGS, '');
  const command = COMMAND.exec(text)?.[1];
  return { ...entry, text: command ? `${command} ${ARGUMENTS.exec(text)?.[1] ?? ''}`.trim() : text };
}

function readNotice(record: unknown, time: unknown): TranscriptEntry | undefined {
  const content = stringAt(record, 'content');
  if (valueAt(record, 'subtype') === 'local_command')
    return COMMAND.test(content) ? promptFrom(content, time) : undefined;
  if (valueAt(record, 'preventContinuation') !== true) return undefined;
  const [, notice = content, prompt = ''] = /^(.*?)\n+Original prompt: (.*)$/s.exec(content) ?? [];
  const words = stringAt(record, 'promptSubmitEnding.ending.reason') || notice;
  return refusalFrom(words, time, prompt.replace(PASTE_TAGS, ''));
}

function isInterrupt(record: unknown): boolean {
  return valueAt(record, 'type') === 'user' && INTERRUPT.test(stringAt(record, 'message.content.0.text'));
}

/** Each block of a reply has a record of its own, and a reply that was cut short has no reason to stop. */
function isLastWords(record: unknown): boolean {
  const reason = valueAt(record, 'message.stop_reason');
  const hasWords = entryFrom('agent', listAt(record, 'message.content'), undefined) !== undefined;
  return hasWords && reason !== null && reason !== 'tool_use' && !valueAt(record, 'isAbortedMidStream');
}

function markOfNotice(record: unknown, time: unknown): TurnMark | undefined {
  const [subtype, content] = [valueAt(record, 'subtype'), stringAt(record, 'content')];
  if (subtype === 'local_command') return markOfOutput(content, time) ?? markFrom('command', time);
  if (subtype !== 'turn_duration' || valueAt(record, 'pendingBackgroundAgentCount')) return undefined;
  return markFrom('returned', time);
}

function markOfOutput(text: string, time: unknown): TurnMark | undefined {
  const stream = COMMAND_OUTPUT.exec(text)?.[1];
  if (!stream) return undefined;
  return markFrom('command', time, stream === 'err' ? text.replace(/<\/?local-command-stderr>/g, '') : '');
}
