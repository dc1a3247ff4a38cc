import { type ChatCompletionRequest, type ChatMessage, LLMock } from '@copilotkit/aimock';
import type { RealAgent } from './agent.ts';
import { HOLD_MARK, openGate } from './gate.ts';
import { followScripts } from './script.ts';

export const KEY_WORDS = {
  SLOWLY: 'streams its reply for about fifteen seconds',
  LONGREPLY: 'replies with more than a screenful',
  FILLCONTEXT: 'reports a full context, so that the next prompt starts a compaction',
  ASKFIRST: 'opens a permission dialog',
};
/** The file that the command in the dialog would write. */
export const MARKER_FILE = 'dialog-was-answered';
/** The last words of a reply to `HOLDOPEN`, which come only after `release()`. */
export const HELD_REPLY_END = 'The held reply is complete.';

/** `CASE400` and `CASE401` get that status, with these words. Any other `CASE…` in a later prompt ends that. */
export const ERROR_WORDS = 'The mock answers with status';
/** The reply to `CASE429`, whose every other request gets that status. */
export const SURVIVED = 'The second try went through.';
/** The reply to `CASEQUOTE`. */
export const QUOTED_ERROR = 'API Error: 400 is what the log says, and then Interrupted by user.';
const CASE_WORD = /CASE[A-Z\d]+/g;

const FULL_CONTEXT = { input_tokens: 1_950_000, prompt_tokens: 1_950_000, total_tokens: 1_950_010 };

const lines = (count: number, label = '') =>
  Array.from({ length: count }, (_, n) => `- Line ${n + 1} of the reply${label}.\n`).join('');

/** The reply to `HOLDSTREAM`, which streams slowly, and stops after three lines until `release()`. */
export const HELD_STREAM = `${lines(3)}${HOLD_MARK}\n${lines(55)}`;

function textOf({ content }: ChatMessage) {
  return typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');
}

/** Several agents turn a pasted tab into spaces. Every other character must arrive as it was sent. */
const asHeard = (text: string) =>
  new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('\t', '(?:\t| +)'));

function unanswered({ messages }: ChatCompletionRequest) {
  return messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
}

/** A model on loopback for one agent. What it was told is the judge of what was delivered. */
export async function startModel(agent: RealAgent) {
  const { shellTool, aside } = agent;
  const heard: string[] = [];
  /** When each of `heard` came. */
  const times: number[] = [];
  const remembered = new Set<string>();
  const toolOutputs: string[] = [];
  let lastRequest = '';
  let toolResults = 0;
  let toolCalls = 0;
  let limited = 0;
  let planned = 'true';
  let plannedCall: { name: string; arguments: string };
  let refused: RegExp | null = null;

  // Titles, suggestions and the like are asked for without tools, or repeat only the history.
  function newsIn(request: ChatCompletionRequest) {
    if (!request.tools?.some((tool) => tool.function?.name === shellTool.name)) return [];
    const news = unanswered(request)
      .filter(({ role }) => role === 'user')
      .map(textOf);
    return news.some((text) => aside?.test(text)) ? [] : news;
  }

  function hear(request: ChatCompletionRequest) {
    for (const text of newsIn(request)) {
      heard.push(text);
      times.push(Date.now());
      lastRequest = request.messages.map(textOf).join('\n');
    }
  }

  const mock = new LLMock({ port: 0, host: '127.0.0.1' });
  function answer(word: string | null, response: object | ((news: string) => object), pace = {}) {
    mock.addFixture({
      match: { predicate: (request) => word === null || newsIn(request).some((text) => text.includes(word)) },
      // Logged here because the mock's own journal drops large requests.
      response: (request) => {
        hear(request);
        for (const message of request.messages)
          if (message.role === 'assistant') remembered.add(textOf(message));
        const results = unanswered(request).filter(({ role }) => role === 'tool');
        toolOutputs.push(...results.map(textOf));
        if (results.length > 0) toolResults += 1;
        return typeof response === 'function' ? response(newsIn(request).join('\n')) : response;
      },
      ...pace,
    });
  }
  function run(command: string) {
    return { toolCalls: [{ name: shellTool.name, arguments: JSON.stringify(shellTool.input(command)) }] };
  }
  // Numbered, since agents stop a model that repeats one call.
  const askToRun = () => run(`python3 -c "open('${MARKER_FILE}', 'w').write('${++toolCalls}')"`);
  mock.addFixture({
    match: { predicate: (request) => unanswered(request).some((message) => refused?.test(textOf(message))) },
    response: {
      error: { message: 'The mock refuses this request', type: 'invalid_request_error' },
      status: 400,
    },
  });
  const error = (status: number, type: string) => ({
    error: { message: `${ERROR_WORDS} ${status}`, type },
    status,
  });
  // An agent may send a prompt that failed again with the next one, so only the newest of these words counts.
  function answerNewest(word: string, response: () => object) {
    const newest = (request: ChatCompletionRequest) => newsIn(request).join('\n').match(CASE_WORD)?.at(-1);
    mock.addFixture({
      match: { predicate: (request) => newest(request) === word },
      response: (request) => {
        hear(request);
        return response();
      },
    });
  }
  answerNewest('CASE400', () => error(400, 'invalid_request_error'));
  answerNewest('CASE401', () => error(401, 'authentication_error'));
  answerNewest('CASE429', () => (++limited % 2 ? error(429, 'rate_limit_error') : { content: SURVIVED }));
  answerNewest('CASEPLAIN', () => ({ content: 'Understood.' }));
  answerNewest('CASEASK', askToRun);
  answerNewest('CASEHOLD', () => ({ content: `${lines(3)}${HOLD_MARK}\n${lines(3)}\n${HELD_REPLY_END}` }));
  answerNewest('CASEQUOTE', () => ({ content: QUOTED_ERROR }));
  answer('FILLCONTEXT', { content: 'Nearly full.', usage: FULL_CONTEXT });
  answer('CALLTHIS', () => ({ toolCalls: [plannedCall] }));
  answer('RUNTHIS', () => run(planned));
  answer('ASKFIRST', askToRun);
  answer('ASKLATER', () => ({ content: `One moment.\n${HOLD_MARK}\n`, ...askToRun() }), { chunkSize: 400 });
  // A screenful that comes at once takes the echo out of view before any look.
  answer('LONGLATER', { content: `One moment.\n\n${HOLD_MARK}\n${lines(80)}` }, { chunkSize: 14 });
  answer('HOLDOPEN', { content: `${lines(3)}${HOLD_MARK}\n${lines(3)}\n${HELD_REPLY_END}` });
  answer('SLOWLY', { content: lines(55) }, { chunkSize: 9, latency: 100 });
  answer('HOLDSTREAM', { content: HELD_STREAM }, { chunkSize: 25, latency: 100 });
  answer('LONGREPLY', (news) => ({ content: lines(80, news.match(/LONGREPLY( no\d+)/)?.[1]) }), {
    chunkSize: 400,
  });
  answer(null, { content: 'Understood.' });
  const { takes, ...scripts } = followScripts(agent);
  const gate = await openGate(await mock.start(), takes);

  return {
    ...gate,
    ...scripts,
    heard,
    /** The whole conversation that came with the latest new message. */
    lastRequest: () => lastRequest,
    /** What its tool calls printed, oldest first. */
    toolOutputs,
    /** Sets the command that it answers `RUNTHIS` with. */
    plan(command: string) {
      planned = command;
    },
    /** Sets the call of any other tool that it answers `CALLTHIS` with. */
    planCall(name: string, input: object) {
      plannedCall = { name, arguments: JSON.stringify(input) };
    },
    /** Answers with HTTP 400 whenever a new message matches, such as the request for a summary. */
    refuse(request: RegExp | null) {
      refused = request;
    },
    /** How many requests have brought the result of a tool call, approved or refused. */
    toolResults: () => toolResults,
    /** How many times this text has reached the model as, or within, a new message. */
    copiesOf: (text: string) =>
      heard.reduce((sum, message) => sum + message.split(asHeard(text)).length - 1, 0),
    /** When this text first reached the model. */
    heardAt: (text: string) => times[heard.findIndex((message) => asHeard(text).test(message))],
    /** Whether this text reached the model between these times. */
    heardBetween: (text: string, from: number, to: number) =>
      heard.some(
        (message, index) => times[index] >= from && times[index] <= to && asHeard(text).test(message),
      ),
    /** Whether the agent has handed these words back as part of an earlier reply, and so heard it that far. */
    said: (text: string) => [...remembered].some((reply) => reply.includes(text)),
    /** Empties `heard` and `toolOutputs`. */
    forget() {
      for (const log of [heard, times, toolOutputs]) log.length = 0;
    },
    async close() {
      await gate.close();
      await mock.stop();
    },
  };
}
