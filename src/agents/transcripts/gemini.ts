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
  timeOf,
  valueAt,
} from './format.ts';
import { causeIn, isAddedByAgent, wordsIn } from './parts.ts';
import { folderFrom, NOT_FOUND, recentFiles, START_UP_MS } from './store.ts';

const SUMMARY_REPLY = 'Got it. Thanks for the additional context!';
const REFUSAL = /^Agent execution (?:blocked|stopped): (.*)$/s;
/** A mistyped command is an error too, and says nothing of the turn before it. */
const FAILURE = /^\[API Error: /;
const CANCELLED = /^(Request cancelled|User cancelled the request)\./;
const STOPPED =
  /^\W*(Response stopped|The session has reached the maximum|A potential loop was detected|Sending this message \(\d)/;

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
    return sessions.length > 0 || isDue ? { tie: 'shared', root: chats, cwd, sessions } : NOT_FOUND;
  },

  isShared: () => true,
  joinsQueue: true,
  marksJoins: true,
  rewindsItself: true,

  read(record) {
    const entry = readMessage(record);
    return entry && { ...entry, id: stringAt(record, 'id') };
  },

  mark(record) {
    const [type, time] = [valueAt(record, 'type'), valueAt(record, 'timestamp')];
    if (valueAt(record, '$rewindTo')) return markFrom('rewound', time);
    const words = wordsIn(listAt(record, 'content'));
    if (type === 'error') return FAILURE.test(words) ? markFrom('failed', time, causeIn(words)) : undefined;
    if (type !== 'info' && type !== 'warning') return undefined;
    if (CANCELLED.test(words)) return markFrom('interrupted', time);
    return STOPPED.test(words) ? markFrom('failed', time, words) : undefined;
  },

  // A compression writes a summary and a reply from no model, then the turns that it keeps, then what it removed.
  replays(record) {
    if (valueAt(record, '$patch')) return false;
    if (valueAt(record, 'type') !== 'gemini') return undefined;
    if (valueAt(record, 'model')) return false;
    return wordsIn(listAt(record, 'content')) === SUMMARY_REPLY || undefined;
  },

  knows: (record) =>
    /^(gemini|info|warning|error)$/.test(stringAt(record, 'type')) ||
    ['projectHash', '$set', '$patch', '$rewindTo'].some((key) => valueAt(record, key)) ||
    isAddedByAgent(listAt(record, 'content')),
};

function readMessage(record: unknown): TranscriptEntry | undefined {
  const [type, time] = [valueAt(record, 'type'), valueAt(record, 'timestamp')];
  const words = wordsIn(listAt(record, valueAt(record, 'displayContent') ? 'displayContent' : 'content'));
  if (type === 'user') return entryFrom('user', words, time);
  if (type === 'gemini')
    return listAt(record, 'toolCalls').length > 0 ? TOOL_CALL : entryFrom('agent', words, time);
  const refusal = type === 'warning' || type === 'info' ? REFUSAL.exec(words)?.[1] : undefined;
  return refusal === undefined ? undefined : refusalFrom(refusal, time);
}
