import { join } from 'node:path';
import {
  entryFrom,
  listAt,
  markFrom,
  stringAt,
  TOOL_CALL,
  type TranscriptFormat,
  type TurnMark,
  valueAt,
} from './format.ts';
import { wordsIn } from './parts.ts';
import { findUnder, folderFrom, hasPromptHook, NOT_FOUND, SAVING_OFF } from './store.ts';

const RECORDING_OPTION = / --(no-)?chat-recording(?:[ =](false))?/;
/**
 * Suggestions, titles and subagents make requests too, under other ids. `subagent_name` tells nothing: a turn that
 * starts just as the memory subagent ends is recorded under that name.
 */
const OWN_REQUEST = /^[\w-]+#{8}/;

export const qwenTranscript: TranscriptFormat = {
  locate(agent) {
    const root = folderFrom(agent, agent.env.QWEN_HOME) ?? join(agent.home, '.qwen');
    const settings = [join(agent.cwd, '.qwen'), root].map((folder) =>
      agent.readJson(join(folder, 'settings.json')),
    );
    const setting = (path: string): unknown =>
      settings.map((each) => valueAt(each, path)).find((value) => value !== undefined);
    const option = RECORDING_OPTION.exec(agent.argv);
    if (option ? (option[1] ?? option[2]) : setting('general.chatRecording') === false) return SAVING_OFF;
    const runtime = agent.env.QWEN_RUNTIME_DIR || String(setting('advanced.runtimeOutputDir') ?? '');
    const projects = join(folderFrom(agent, runtime) ?? root, 'projects');
    const paths = agent.pids.flatMap((pid) => {
      const session = agent.readJson(join(root, 'sessions', `${pid}.json`));
      const [id, cwd] = [stringAt(session, 'sessionId'), stringAt(session, 'cwd')];
      const slug = cwd.replace(/[^a-zA-Z0-9]/g, '-');
      return id && cwd ? findUnder(agent, projects, slug, join('chats', `${id}.jsonl`)) : [];
    });
    return paths.length > 0 ? { tie: 'process', paths, hasPromptHook: hasPromptHook(settings) } : NOT_FOUND;
  },

  joinsQueue: true,

  read(record) {
    if (valueAt(record, 'isSidechain')) return undefined;
    const [type, payload, time] = ['type', 'systemPayload', 'timestamp'].map((key) => valueAt(record, key));
    const parts = listAt(record, 'message.parts');
    if (type === 'assistant')
      return parts.some((part) => valueAt(part, 'functionCall'))
        ? TOOL_CALL
        : entryFrom('agent', wordsIn(parts), time);
    if (type === 'user' && valueAt(record, 'provenance') === 'real_user')
      return entryFrom('user', stringAt(payload, 'displayText') || wordsIn(parts), time);
    const isCommand =
      valueAt(record, 'subtype') === 'slash_command' && valueAt(payload, 'phase') === 'invocation';
    return isCommand ? entryFrom('user', valueAt(payload, 'rawCommand'), time) : undefined;
  },

  mark(record) {
    if (valueAt(record, 'isSidechain')) return undefined;
    const [subtype, payload, time] = ['subtype', 'systemPayload', 'timestamp'].map((key) =>
      valueAt(record, key),
    );
    if (subtype === 'ui_telemetry') return markOfRequest(valueAt(payload, 'uiEvent'), time);
    if (subtype === 'mid_turn_user_message') return markFrom('joined', time);
    if (subtype === 'rewind') return markFrom('rewound', time);
    if (subtype === 'slash_command' && valueAt(payload, 'phase') === 'invocation')
      return valueAt(payload, 'sentToModel') ? undefined : markFrom('command', time);
    return valueAt(record, 'toolCallResult.status') === 'cancelled'
      ? markFrom('interrupted', time)
      : undefined;
  },
  marksJoins: true,
  marksWhole: true,

  knows: (record) =>
    /^(system|assistant|tool_result)$/.test(stringAt(record, 'type')) ||
    Boolean(valueAt(record, 'isSidechain')),
};

function markOfRequest(event: unknown, time: unknown): TurnMark | undefined {
  if (!OWN_REQUEST.test(stringAt(event, 'prompt_id'))) return undefined;
  const name = (event as Record<string, unknown>)['event.name'];
  if (name === 'qwen-code.api_response') return markFrom('whole', time);
  return name === 'qwen-code.api_error'
    ? markFrom('failed', time, stringAt(event, 'error_message'))
    : undefined;
}
