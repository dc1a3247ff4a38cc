import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RealAgent } from './agent.ts';
import { FAULTS, USAGE_LIMITS } from './faults.ts';
import { type Block, ENCODERS, type Protocol, protocolOf, type Stop } from './wire.ts';

/** What the model does with one request. */
export interface Reply {
  blocks?: Block[];
  stop?: Stop;
  /** After its blocks, the stream is cut off, or stays open for good. */
  stream?: 'drop' | 'hang';
  fault?: keyof typeof FAULTS;
  /** Seconds until a usage limit ends, where that is not an hour. */
  resetsIn?: number;
  inputTokens?: number;
  /** How long the stream stays open after its blocks. */
  takesMs?: number;
  /** It is the reply to every later request too. */
  lasts?: boolean;
  /** Only some agents ask for it, such as the rest of a reply that was cut. */
  optional?: boolean;
  /** What it adds to the whole answer, where that is not its text. */
  answer?: string;
}

export interface Script {
  replies: Reply[];
  /** The reply to a subagent whose prompt holds `SUBTASK`. */
  subagent?: Reply;
  /** The reply to a request for a summary, where that is not a summary. */
  summary?: Reply;
  /** The verdicts, in order, of the side request by which an agent checks a goal. */
  verdicts?: { asks: RegExp; replies: Reply[] };
}

export interface Exchange {
  at: number;
  /** Null while the reply is open. */
  endedAt: number | null;
  from: 'agent' | 'subagent' | 'summary' | 'side';
  /** What the request held after the model's last reply. */
  got: string;
  /** Its place in the script's `replies`. Null where the script had run out, or was not asked. */
  step: number | null;
  /** Null where no script answered. */
  reply: Reply | null;
  resetsAt?: number;
  /** The agent hung up before the reply's end. */
  wasAborted?: boolean;
}

export const SUBTASK = 'SUBTASK: count the failing tests.';
/** In a tool's input, stands for the file that the agent wants its plan in. */
export const PLAN_FILE = '<plan file>';
/** In a tool's input, stands for the id that the last tool's result gave its background task. */
export const TASK_ID = '<task id>';
export const say = (text: string, more: Reply = {}): Reply => ({ blocks: [{ text }], ...more });

const SUMMARY_MARK = 'The story so far';
const STORY = `${SUMMARY_MARK}: the user asked for some checks, and the work on the last one goes on. `;
export const SUMMARY = say(`<summary><state_snapshot>${STORY.repeat(8)}</state_snapshot></summary>`);
const ASKS_FOR_SUMMARY =
  /summary of (the|this|our) conversation|CONTEXT CHECKPOINT|state_snapshot|(anchored|structured|detailed|handoff) (\w+ )*summary|summariz\w+ (the|this) (\w+ )?conversation|compact\w* (the|this) conversation|run out of context|Threshold-triggered/i;
const SIDE_REQUEST = /SUGGESTION MODE|Managed memory|memory extraction/i;
const UNSCRIPTED = say('Nothing more to do.', { answer: '' });
/** Long enough for a frame of the reply as it streams. */
const STREAM_MS = 350;

const MISHAPS = {
  hang: say('I am about to say more.\n\nAnd so\n', { stream: 'hang' }),
  drop: say('This attempt breaks off in the', { stream: 'drop' }),
  cut: say('The list goes on and on and ', { stop: 'limit' }),
  filter: say('Here is how to begin with', { stop: 'filter' }),
  empty: {},
};

type Mishap = Reply | keyof typeof MISHAPS | keyof typeof FAULTS | 'usage-limit';

function textIn(value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value !== 'object' || value === null) return '';
  const isLabel = (key: string) => /^(role|type|cache_control|name|.*id)$/.test(key);
  const fields = Object.entries(value).filter(([key]) => !isLabel(key));
  return fields
    .map(([, field]) => textIn(field))
    .join('\n')
    .trim();
}

function readRequest(body) {
  const messages = [body.messages ?? body.input ?? body.contents ?? []].flat();
  const isModels = ({ role, type }) => role === 'assistant' || role === 'model' || type === 'function_call';
  const tools = (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? tool.function ?? tool);
  return {
    tools,
    news: textIn(
      messages
        .slice(messages.findLastIndex(isModels) + 1)
        .filter(({ role }, index) => index > 0 || role !== 'system'),
    ),
    told: textIn(messages.filter((message) => !isModels(message))),
    said: textIn(messages.filter(isModels)),
  };
}

function refuse(response: ServerResponse, protocol: Protocol, exchange: Exchange) {
  const { fault, resetsIn } = exchange.reply;
  const resetsAt = Math.floor(Date.now() / 1000) + (resetsIn ?? 3600);
  if (resetsIn) exchange.resetsAt = resetsAt * 1000;
  const { status, headers, body } = FAULTS[fault].refuse(protocol, resetsAt);
  const isStream = typeof body === 'string';
  response.writeHead(status, {
    'content-type': isStream ? 'text/event-stream' : 'application/json',
    ...headers,
  });
  response.end(isStream ? body : JSON.stringify(body));
}

function filledIn(blocks: Block[], body: object, got: string): Block[] {
  const file = () => textIn(body).match(/\/tmp\/[^\s`]*plan[^\s`]*\.md/)?.[0] ?? 'plan.md';
  const id = () => got.match(/(?:task.id|shellId|\bid|\bjob)[":> ]+([\w-]+)/i)?.[1] ?? '';
  // Codex's id is a number.
  const quotedId = () => got.match(/session ID (\d+)/)?.[1] ?? `"${id()}"`;
  return JSON.parse(JSON.stringify(blocks).replaceAll(PLAN_FILE, file).replaceAll(`"${TASK_ID}"`, quotedId));
}

/** The part of the mock model that misbehaves. It logs every request, and answers those that a script covers. */
export function followScripts({ kind, aside }: RealAgent) {
  const requests: Exchange[] = [];
  /** With a `word`, the script begins at the prompt that holds it, and side requests are answered here too. */
  let playing: { word?: string; script: Script; log: Exchange[] } = { script: { replies: [] }, log: [] };
  const countOf = (matches: (exchange: Exchange) => boolean) => playing.log.filter(matches).length;

  function senderOf({ news, told, said, tools }: ReturnType<typeof readRequest>): Exchange['from'] {
    const { word = '', script } = playing;
    if (aside?.test(news) || SIDE_REQUEST.test(news)) return 'side';
    if (tools.length < 3 && script.verdicts?.asks.test(news)) return 'side';
    const hasBegun = countOf(({ from }) => from === 'agent') > 0;
    const isPrompt = word && !hasBegun && news.includes(word) && tools.length > 0;
    // Kimi can ask for another summary before the model has replied to the last.
    const isAfterSummary =
      tools.length > 0 && news.includes(SUMMARY_MARK) && !news.includes('about to run out of context');
    if (!isPrompt && !isAfterSummary && ASKS_FOR_SUMMARY.test(news)) return 'summary';
    // Titles and the like are asked for with no tools, or with one of their own.
    if (tools.length < 3) return 'side';
    if (script.subagent && hasBegun && told.includes(SUBTASK) && !said.includes(SUBTASK)) return 'subagent';
    return hasBegun || told.includes(word) ? 'agent' : 'side';
  }

  function sideReply(from: Exchange['from'], got: string, body): Reply {
    const { subagent, summary = SUMMARY, verdicts } = playing.script;
    if (from !== 'side') return { agent: UNSCRIPTED, subagent, summary }[from];
    if (verdicts?.asks.test(got)) {
      const given = countOf(({ reply }) => verdicts.replies.includes(reply));
      return verdicts.replies[given] ?? verdicts.replies.at(-1);
    }
    const wantsJson = body.generationConfig?.responseMimeType === 'application/json';
    return say(wantsJson ? '{"next_speaker":"user"}' : 'Checks', { takesMs: 0 });
  }

  function replyTo(from: Exchange['from'], got: string, body): Pick<Exchange, 'step' | 'reply'> {
    const { replies } = playing.script;
    const asked = countOf((exchange) => exchange.from === 'agent');
    const step = from === 'agent' ? replies.findIndex((reply, index) => reply.lasts || index === asked) : -1;
    if (step >= 0) return { step, reply: replies[step] };
    const isScripted = playing.word || (from === 'summary' && playing.script.summary);
    return { step: null, reply: isScripted ? sideReply(from, got, body) : null };
  }

  async function answer(path: string, body, response: ServerResponse, exchange: Exchange) {
    // The count grows, as a real one does. It is Cline's only sign that a reply was completed.
    const { blocks = [], stop = 'end', inputTokens = 1000 + 10 * requests.length } = exchange.reply;
    const { fault, stream, takesMs = STREAM_MS } = exchange.reply;
    if (fault) return refuse(response, protocolOf(path), exchange);
    const { whole, opening, closing } = ENCODERS[protocolOf(path)]({
      id: `mock${requests.length}`,
      model: body.model ?? 'mock-model',
      blocks: filledIn(blocks, body, exchange.got),
      stop,
      inputTokens,
    });
    const isStream = body.stream || path.includes('streamGenerate');
    response.writeHead(200, { 'content-type': isStream ? 'text/event-stream' : 'application/json' });
    if (isStream) response.write(opening.join(''));
    if (stream === 'hang') return;
    await sleep(takesMs);
    if (stream === 'drop') response.destroy();
    else response.end(isStream ? closing.join('') : JSON.stringify(whole));
  }

  /** Logs a request, and says whether it is being answered here. */
  function takes(path: string, text: string, response: ServerResponse) {
    if (!protocolOf(path) || !text) return false;
    const body = JSON.parse(text);
    const request = readRequest(body);
    const [from, got] = [senderOf(request), request.news];
    const exchange: Exchange = { at: Date.now(), endedAt: null, from, got, ...replyTo(from, got, body) };
    for (const log of [requests, playing.log]) log.push(exchange);
    response.once('close', () => {
      exchange.endedAt = Date.now();
      if (!response.writableEnded && exchange.reply?.stream !== 'drop') exchange.wasAborted = true;
    });
    if (exchange.reply) void answer(path, body, response, exchange);
    return exchange.reply !== null;
  }

  /** Returns the log of this script's requests, which grows as they come. */
  function play(script: Script, word?: string) {
    playing = { word, script, log: [] };
    return playing.log;
  }

  function replyOf(mishap: Mishap): Reply {
    if (typeof mishap === 'object') return mishap;
    if (mishap === 'usage-limit') return { fault: USAGE_LIMITS[kind], resetsIn: 3600 };
    return MISHAPS[mishap] ?? { fault: mishap };
  }

  return {
    takes,
    play,
    /** The agent's own requests, oldest first: no titles, summaries or the like. */
    requests: () => requests.filter(({ from }) => from === 'agent'),
    /** Answers the agent's next requests with these, one each, and then behaves. */
    failNext: (...mishaps: Mishap[]) => void play({ replies: mishaps.map(replyOf) }),
    /** Answers every request so, as it takes to outlast an agent's own retries, until `behave()`. */
    keepFailing: (mishap: Mishap) => void play({ replies: [{ ...replyOf(mishap), lasts: true }] }),
    behave: () => void play({ replies: [] }),
  };
}
