import { join } from 'node:path';
import {
  end,
  GOAL,
  mark,
  notification,
  prompt,
  report,
  type TranscriptEvent,
  taskEnded,
  taskStarted,
  toolCall,
  words,
} from './events.ts';
import {
  findUnder,
  folderFrom,
  hasPromptHook,
  NOT_FOUND,
  SAVING_OFF,
  type TranscriptFormat,
} from './format.ts';
import { wordsIn } from './gemini.ts';
import { listAt, stringAt, valueAt } from './record.ts';

const RECORDING_OPTION = / --(no-)?chat-recording(?:[ =](false))?/;
/**
 * Suggestions, titles and subagents make requests too, under other ids. `subagent_name` tells nothing: a turn that
 * starts just as the memory subagent ends is recorded under that name.
 */
const OWN_REQUEST = /^[\w-]+#{8}/;
const OPEN_SHELL =
  /(?:^(?:Background shell|Monitor) started\.\nid: |^Foreground command ".*" promoted to background as )([\w-]+)/s;
const OPEN_SUBAGENT = /^Background agent launched.*\ntask_id: (\S+)/;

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
    return paths.length > 0 ? { kind: 'process', paths, hasPromptHook: hasPromptHook(settings) } : NOT_FOUND;
  },

  joinsQueue: true,

  // An interrupted reply is recorded just as a whole one is. Only a whole one has `api_response` before it.
  decoder() {
    let isWhole = false;
    return (record) => {
      const events = eventsOf(record, isWhole);
      for (const event of events) {
        const isNewTurn = event.is === 'prompt' && event.kind === 'new';
        if (event.is === 'progress') isWhole = true;
        else if (event.is === 'words' || event.is === 'tool-call' || isNewTurn) isWhole = false;
      }
      return events;
    };
  },

  knows: (record) =>
    /^(system|assistant|tool_result)$/.test(stringAt(record, 'type')) ||
    Boolean(valueAt(record, 'isSidechain')),
};

function eventsOf(record: unknown, isWhole: boolean): TranscriptEvent[] {
  if (valueAt(record, 'isSidechain')) return [];
  const [type, subtype] = [valueAt(record, 'type'), valueAt(record, 'subtype')];
  const [payload, time] = [valueAt(record, 'systemPayload'), valueAt(record, 'timestamp')];
  const parts = listAt(record, 'message.parts');
  if (type === 'assistant') {
    const callsTool = parts.some((part) => valueAt(part, 'functionCall'));
    return callsTool
      ? toolCall(time, wordsIn(parts))
      : words(isWhole ? 'maybe-last' : 'cut', wordsIn(parts), time);
  }
  if (type === 'user' && valueAt(record, 'provenance') === 'real_user') {
    const kind = subtype === 'mid_turn_user_message' ? 'joined' : 'new';
    return prompt(kind, stringAt(payload, 'displayText') || wordsIn(parts), time);
  }
  if (subtype === 'slash_command' && valueAt(payload, 'phase') === 'invocation')
    return prompt(valueAt(payload, 'sentToModel') ? 'new' : 'command', stringAt(payload, 'rawCommand'), time);
  if (subtype === 'ui_telemetry') return eventsOfRequest(valueAt(payload, 'uiEvent'), time);
  if (subtype === 'rewind') return mark('rewind', time);
  if (subtype === 'notification')
    return notification('new', parts.map((part) => stringAt(part, 'text')).join(), time);
  // `/goal` is recorded after the goal that it sets, so only this ties the two.
  if (subtype === 'goal_runtime') return [...taskStarted('goal', GOAL, time), ...report([GOAL], time, 'new')];
  // Its model is told to end a goal's last turn with no words.
  if (subtype === 'goal_state' && valueAt(payload, 'cause') === 'complete')
    return [...taskEnded('done', GOAL, time), ...end('answered', time)];
  if (subtype === 'goal_state')
    return valueAt(payload, 'snapshot.goal.status') === 'active'
      ? taskStarted('goal', GOAL, time)
      : taskEnded('done', GOAL, time);
  if (valueAt(record, 'toolCallResult.status') === 'cancelled') return end('interrupted', time);
  const output = stringAt(parts, '0.functionResponse.response.output');
  return [
    ...taskStarted('shell', OPEN_SHELL.exec(output)?.[1], time),
    ...taskStarted('subagent', OPEN_SUBAGENT.exec(output)?.[1], time),
  ];
}

function eventsOfRequest(event: unknown, time: unknown): TranscriptEvent[] {
  if (!OWN_REQUEST.test(stringAt(event, 'prompt_id'))) return [];
  const name = (event as Record<string, unknown>)['event.name'];
  if (name === 'qwen-code.api_response') return mark('progress', time);
  return name === 'qwen-code.api_error' ? end('failed', time, stringAt(event, 'error_message')) : [];
}
