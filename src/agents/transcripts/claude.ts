import { basename, join } from 'node:path';
import type { ShownFailureKind } from '../reading.ts';
import {
  end,
  endFor,
  failed,
  isOutputLimit,
  lastReport,
  mark,
  notification,
  prompt,
  refusal,
  type TranscriptEvent,
  taskEnded,
  taskStarted,
  toolCall,
  wakeupSet,
  words,
} from './events.ts';
import {
  findUnder,
  folderFrom,
  hasPromptHook,
  type MachineLookup,
  NOT_FOUND,
  SAVING_OFF,
  type TranscriptFormat,
  type TranscriptLookup,
} from './format.ts';
import { listAt, stringAt, textIn, timeIn, timeOf, valueAt } from './record.ts';

const PASTE_TAGS = /<\/?pasted_content(?: id="[^"]*")?>/g;
const COMMAND = /^(?:<command-message>.*<\/command-message>\s*)?<command-name>(.*)<\/command-name>/;
const ARGUMENTS = /<command-args>(.*)<\/command-args>/s;
const COMMAND_OUTPUT = /^<local-command-std(out|err)>/;
const INTERRUPT = /^\[Request interrupted by user[^\]]*\]$/;
const REPORT = /^<task-notification>/;
/** It has one at a time. */
const WAKEUP = 'wakeup';
const RESUMES = /continu\w+ automatically at/i;
/** By `apiError` or `error`. A `rate_limit` may be of a minute or of a plan. */
const FAILURES: Record<string, ShownFailureKind> = {
  usage_limit_reached: 'usage-limit',
  billing_error: 'usage-limit',
  authentication_failed: 'auth',
  max_output_tokens: 'cut',
  server_error: 'transient',
};
// A `queue-operation` proves nothing: a queued message can still be dropped.
const KNOWN =
  /^(queue-operation|last-prompt|api-request.*|attachment|system|assistant|summary|.*(title|name|mode)|file-history.*)$/;

export const claudeTranscript: TranscriptFormat = {
  locate(agent) {
    const { env } = agent;
    if (/^(1|true|yes|on)$/i.test(env.CLAUDE_CODE_SKIP_PROMPT_HISTORY ?? '')) return SAVING_OFF;
    const root = rootOf(agent);
    const paths = shownSessions(agent).flatMap((session) => {
      const [id, folder] = [stringAt(session, 'sessionId'), stringAt(session, 'cwd')];
      const slug = folder.replace(/[^a-zA-Z0-9]/g, '-');
      return id && folder ? findUnder(agent, join(root, 'projects'), slug, `${id}.jsonl`) : [];
    });
    if (paths.length === 0) return NOT_FOUND;
    // A Claude that another started may save nothing.
    if (paths.some(agent.exists) || env.CLAUDE_CODE_CHILD_SESSION) return { kind: 'process', paths };
    const inProject = ['settings.json', 'settings.local.json'].map((name) =>
      join(agent.cwd, '.claude', name),
    );
    const settings = [join(root, 'settings.json'), ...inProject].map(agent.readJson);
    return { kind: 'process', paths, hasPromptHook: hasPromptHook(settings) };
  },

  statusOf(agent) {
    const said = shownSessions(agent).map((session) => valueAt(session, 'status'));
    return (['idle', 'busy'] as const).find((status) => said.includes(status));
  },

  daemonsOf: (path, machine) =>
    jobsIn(machine, join(path, '../../../sessions'))
      .filter((job) => `${valueAt(job, 'sessionId')}.jsonl` === basename(path))
      .map((job) => Number(valueAt(job, 'pid'))),

  // `EnterWorktree` moves it to the worktree's folder.
  mayMove: true,

  carriesOn: (record, path) =>
    Boolean(valueAt(record, 'planContent')) &&
    textIn(valueAt(record, 'message.content')).includes(basename(path)),

  decoder: () => eventsOf,

  knows: (record) =>
    isInterrupt(record) ||
    KNOWN.test(stringAt(record, 'type')) ||
    isAside(record) ||
    COMMAND_OUTPUT.test(stringAt(record, 'message.content')) ||
    valueAt(record, 'message.content.0.type') === 'tool_result',
};

function rootOf(agent: TranscriptLookup): string {
  return folderFrom(agent, agent.env.CLAUDE_CONFIG_DIR) ?? join(agent.home, '.claude');
}

function shownSessions(agent: TranscriptLookup): unknown[] {
  return agent.pids.map((pid) => shownSession(agent, join(rootOf(agent), 'sessions'), pid));
}

/** The sessions that run in the background. */
function jobsIn(machine: MachineLookup, folder: string): unknown[] {
  return machine
    .list(folder)
    .filter((name) => /^\d+\.json$/.test(name) && machine.isRunning(Number.parseInt(name, 10)))
    .map((name) => machine.readJson(join(folder, name)))
    .filter((job) => stringAt(job, 'jobId'));
}

/**
 * A session that was put in the background goes on in another process, and the pane only shows it. From there a
 * person can open any other background session, whose name is then the pane's title.
 */
function shownSession(agent: TranscriptLookup, folder: string, pid: number): unknown {
  const session = agent.readJson(join(folder, `${pid}.json`));
  const parked = stringAt(session, 'parkedJobId');
  if (!parked) return session;
  const jobs = jobsIn(agent, folder);
  const named = jobs.filter((job) => agent.title.replace(/^\S+ /, '') === valueAt(job, 'name'));
  return named.length === 1 ? named[0] : (jobs.find((job) => valueAt(job, 'jobId') === parked) ?? session);
}

function eventsOf(record: unknown): TranscriptEvent[] {
  if (valueAt(record, 'isSidechain')) return [];
  const [type, time] = [valueAt(record, 'type'), valueAt(record, 'timestamp')];
  if (type === 'assistant') return isAside(record) ? [] : eventsOfReply(record, time);
  if (type === 'system') return eventsOfNotice(record, time);
  if (isInterrupt(record)) return end('interrupted', time);
  const result = valueAt(record, 'toolUseResult');
  if (result) return [...eventsOfResult(result, time), ...mark('progress', time)];

  // A message that is taken in mid-turn gets no `user` record.
  const isQueued = valueAt(record, 'attachment.type') === 'queued_command';
  if (!isQueued && type !== 'user') return [];
  const text = textIn(valueAt(record, isQueued ? 'attachment.prompt' : 'message.content'));
  if (COMMAND_OUTPUT.test(text)) return isQueued ? [] : commandEnd(text, time);
  const kind = isQueued ? 'joined' : 'new';
  if (REPORT.test(text)) return notification(kind, text, time);
  return prompt(kind, isAside(record) ? '' : asTyped(text), time);
}

function eventsOfResult(result: unknown, time: unknown): TranscriptEvent[] {
  const field = (path: string): string => stringAt(result, path);
  if (field('status') === 'async_launched')
    return taskStarted('subagent', field('agentId') || field('taskId'), time);
  // A `Monitor`.
  if (valueAt(result, 'timeoutMs') !== undefined) return taskStarted('shell', field('taskId'), time);
  const due = valueAt(result, 'scheduledFor');
  if (due !== undefined) return due ? wakeupSet(WAKEUP, due, time) : taskEnded('stopped', WAKEUP, time);
  // `TaskStop` and `TaskOutput`.
  if (field('task_type')) return taskEnded('stopped', field('task_id'), time);
  if (/^(completed|failed|killed)$/.test(field('task.status')))
    return taskEnded('reports', field('task.task_id'), time);
  return taskStarted('shell', field('backgroundTaskId'), time);
}

function eventsOfReply(record: unknown, time: unknown): TranscriptEvent[] {
  const blocks = listAt(record, 'message.content');
  const text = textIn(blocks);
  if (blocks.some((block) => valueAt(block, 'type') === 'tool_use')) return toolCall(time, text);
  if (valueAt(record, 'isApiErrorMessage')) {
    const failure = FAILURES[stringAt(record, 'apiError')] ?? FAILURES[stringAt(record, 'error')];
    return failed(time, text, failure, timeIn(record, ['apiErrorParams.rate_limit_info.resetsAt']));
  }
  // Each block of a reply has a record of its own, and a reply that was cut short has no reason to stop.
  const reason = valueAt(record, 'isAbortedMidStream') ? '' : stringAt(record, 'message.stop_reason');
  const said = words(isOutputLimit(reason) ? 'chunk' : 'message', text, time);
  return text ? [...said, ...endFor(reason, time)] : [];
}

function eventsOfNotice(record: unknown, time: unknown): TranscriptEvent[] {
  const [subtype, content] = [valueAt(record, 'subtype'), stringAt(record, 'content')];
  if (subtype === 'turn_duration') {
    const counts = ['pendingBackgroundAgentCount', 'pendingWorkflowCount'];
    return [{ is: 'idle', hasSubagents: counts.some((count) => valueAt(record, count)), at: timeOf(time) }];
  }
  const fired = valueAt(record, 'cronKind') === 'loop' ? WAKEUP : stringAt(record, 'taskId');
  if (subtype === 'scheduled_task_fire') return lastReport([fired], time, 'new');
  if (subtype === 'informational' && RESUMES.test(content)) return mark('resumes', time);
  if (subtype === 'local_command') {
    const isTyped = COMMAND.test(content) && !isAside(record);
    return isTyped ? prompt('command', asTyped(content), time) : commandEnd(content, time);
  }
  if (valueAt(record, 'preventContinuation') !== true || isAside(record)) return [];
  const [, notice = content, refused = ''] = /^(.*?)\n+Original prompt: (.*)$/s.exec(content) ?? [];
  const cause = stringAt(record, 'promptSubmitEnding.ending.reason') || notice;
  return refusal(cause, time, refused.replace(PASTE_TAGS, ''));
}

function commandEnd(output: string, time: unknown): TranscriptEvent[] {
  const isError = COMMAND_OUTPUT.exec(output)?.[1] === 'err';
  return end('command', time, isError ? output.replace(/<\/?local-command-stderr>/g, '') : '');
}

/** Without the tags that Claude puts around a folded paste, and around a command and its arguments. */
function asTyped(recorded: string): string {
  const text = recorded.replace(PASTE_TAGS, '');
  const command = COMMAND.exec(text)?.[1];
  return command ? `${command} ${ARGUMENTS.exec(text)?.[1] ?? ''}`.trim() : text;
}

function isAside(record: unknown): boolean {
  return ['isSidechain', 'isMeta', 'isCompactSummary'].some((flag) => valueAt(record, flag));
}

function isInterrupt(record: unknown): boolean {
  return valueAt(record, 'type') === 'user' && INTERRUPT.test(stringAt(record, 'message.content.0.text'));
}
