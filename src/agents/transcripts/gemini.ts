import { join } from 'node:path';
import {
  end,
  failed,
  mark,
  prompt,
  refusal,
  sentOn,
  type TranscriptEvent,
  taskStarted,
  toolCall,
  words,
} from './events.ts';
import { folderFrom, NOT_FOUND, recentFiles, START_UP_MS, type TranscriptFormat } from './format.ts';
import { causeIn, listAt, stringAt, timeOf, valueAt } from './record.ts';

const ATTACHED_FILES = /^\s*--- Content from referenced files ---/;
const ADDED =
  /^\s*<(system-reminder|session_context|hook_context|state_snapshot|qwen:[\w-]+)>|^\[?System: |<\/state_snapshot>\s*(<\/\w+>\s*)?$/;
const SUMMARY_REPLY = 'Got it. Thanks for the additional context!';
const REFUSAL = /^Agent execution (?:blocked|stopped): (.*)$/s;
/** A mistyped command is an error too, and says nothing of the turn before it. */
const FAILURE = /^(\[API Error: |The model returned an empty|Model stream ended)/;
const CANCELLED = /^(Request cancelled|User cancelled the request)\./;
const CUT = /^\W*Response (stopped|truncated)/;
const STOPPED =
  /^\W*(The session has reached the maximum|A potential loop was detected|Sending this message \(\d)/;
const OPEN_SHELL = /^(?:<untrusted_context>\n)?Command .*background\W+PID: (\d+)/;

export const geminiTranscript: TranscriptFormat = {
  locate(agent) {
    const { cwd } = agent;
    const root = join(folderFrom(agent, agent.env.GEMINI_CLI_HOME) ?? agent.home, '.gemini');
    const projects = valueAt(agent.readJson(join(root, 'projects.json')), 'projects');
    const project = (projects as Record<string, unknown> | null | undefined)?.[cwd];
    if (typeof project !== 'string') return NOT_FOUND;
    const chats = join(root, 'tmp', project, 'chats');
    const sessions = recentFiles(agent, chats)
      .filter(({ header }) => valueAt(header, 'kind') !== 'subagent')
      .map(({ path, header }) => ({ path, cwd, openedAt: timeOf(valueAt(header, 'startTime')) }));
    // It writes a transcript as it starts, though its box can show sooner.
    const isDue = agent.now - agent.startedAt < START_UP_MS;
    return sessions.length > 0 || isDue ? { kind: 'shared', root: chats, cwd, sessions } : NOT_FOUND;
  },

  isShared: () => true,
  joinsQueue: true,

  decoder() {
    let isReplaying = false;
    let [previous, asked]: [TranscriptEvent | undefined, string] = [undefined, ''];
    return (record) => {
      isReplaying = startsReplay(record) || (isReplaying && !endsReplay(record));
      const events = isReplaying
        ? []
        : eventsOf(record).map((event) => ({ ...event, id: stringAt(record, 'id') }));
      const [first, before] = [events[0], previous];
      previous = first ?? previous;
      // The notice that a reply was cut is written before that reply.
      if (first?.is === 'words' && before?.is === 'end' && before.failure === 'cut')
        return [...events, before];
      if (first?.is !== 'prompt') return events;
      // A stop hook's reason is recorded as a prompt, under the words of the last one.
      const isOfHook = before?.is === 'refusal' && first.text === asked && valueAt(record, 'displayContent');
      asked = first.text;
      return isOfHook ? sentOn(first.at) : events;
    };
  },

  knows: (record) =>
    /^(gemini|info|warning|error)$/.test(stringAt(record, 'type')) ||
    ['projectHash', '$set', '$patch', '$rewindTo'].some((key) => valueAt(record, key)) ||
    listAt(record, 'content').some(isAddedByAgent) ||
    // A prompt that a compression replays.
    eventsOf(record).length > 0,
};

function eventsOf(record: unknown): TranscriptEvent[] {
  const [type, time] = [valueAt(record, 'type'), valueAt(record, 'timestamp')];
  if (valueAt(record, '$rewindTo')) return [{ is: 'rewind', mayBeAutomatic: true, at: timeOf(time) }];
  const text = wordsIn(listAt(record, valueAt(record, 'displayContent') ? 'displayContent' : 'content'));
  if (type === 'user') return prompt('new', text, time);
  if (type === 'gemini') {
    const calls = listAt(record, 'toolCalls');
    if (calls.length === 0) return words('maybe-last', text, time);
    return [...toolCall(time, text), ...calls.flatMap((call) => eventsOfCall(call, time))];
  }
  if (type === 'error') return FAILURE.test(text) ? end('failed', time, causeIn(text)) : [];
  if (type !== 'info' && type !== 'warning') return [];
  if (CANCELLED.test(text)) return end('interrupted', time);
  if (CUT.test(text)) return failed(time, text.replace(/^\W+/, ''), 'cut');
  if (STOPPED.test(text)) return end('failed', time, text);
  const cause = REFUSAL.exec(text)?.[1];
  return cause === undefined ? [] : refusal(cause, time);
}

function eventsOfCall(call: unknown, time: unknown): TranscriptEvent[] {
  const status = stringAt(call, 'status');
  if (status === 'cancelled') return end('interrupted', time);
  if (status !== 'success' && status !== 'error') return [];
  const shell = OPEN_SHELL.exec(stringAt(call, 'result.0.functionResponse.response.output'))?.[1];
  return [...taskStarted('shell', shell, time), ...mark('progress', time)];
}

/** A compression writes a summary and a reply from no model, then the turns that it keeps, as if they were new. */
function startsReplay(record: unknown): boolean {
  const isReply = valueAt(record, 'type') === 'gemini' && !valueAt(record, 'model');
  return isReply && wordsIn(listAt(record, 'content')) === SUMMARY_REPLY;
}

/** After those comes a patch with what it removed, or at least the next real reply. */
function endsReplay(record: unknown): boolean {
  return Boolean(
    valueAt(record, '$patch') || (valueAt(record, 'type') === 'gemini' && valueAt(record, 'model')),
  );
}

function isAddedByAgent(part: unknown): boolean {
  return Boolean(valueAt(part, 'functionResponse')) || ADDED.test(stringAt(part, 'text'));
}

/** The words in a message's `parts`, as Gemini and Qwen write them: without thoughts, reminders or attached files. */
export function wordsIn(parts: unknown[]): string {
  const texts = parts
    .filter((part) => !valueAt(part, 'thought'))
    .map((part) => (typeof part === 'string' ? part : stringAt(part, 'text')));
  const attached = texts.findIndex((text) => ATTACHED_FILES.test(text));
  return (attached < 0 ? texts : texts.slice(0, attached)).filter((text) => !ADDED.test(text)).join('');
}
