import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RealAgent } from '../real/agent.ts';
import { FAULTS } from './faults.ts';
import { type Block, ENCODERS, type Protocol, protocolOf, type Stop } from './wire.ts';

/** What the model does with one request. */
export interface Reply {
  blocks?: Block[];
  stop?: Stop;
  /** After its blocks, the stream is cut off, or stays open for good. */
  stream?: 'drop' | 'hang';
  fault?: keyof typeof FAULTS;
  /** Seconds until a usage limit ends. */
  resetsIn?: number;
  headers?: Record<string, string>;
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
  reply: Reply;
  resetsAt?: number;
  /** The agent hung up before the reply's end. */
  wasAborted?: boolean;
}

export const SUBTASK = 'SUBTASK: count the failing tests.';
export const say = (text: string, more: Reply = {}): Reply => ({ blocks: [{ text }], ...more });

const SUMMARY_MARK = 'The story so far';
const STORY = `${SUMMARY_MARK}: the user asked for some checks, and the work on the last one goes on. `;
const SUMMARY = say(`<summary><state_snapshot>${STORY.repeat(8)}</state_snapshot></summary>`);
const ASKS_FOR_SUMMARY =
  /summary of (the|this|our) conversation|CONTEXT CHECKPOINT|state_snapshot|(anchored|structured|detailed|handoff) (\w+ )*summary|summariz\w+ (the|this) (\w+ )?conversation|compact\w* (the|this) conversation|run out of context/i;
const SIDE_REQUEST = /SUGGESTION MODE|Managed memory|memory extraction/i;
const UNSCRIPTED = say('Nothing more to do.', { answer: '' });
/** Long enough for a frame of the reply as it streams. */
const STREAM_MS = 350;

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

/** A model on loopback that follows a script, from the first request that holds the script's word. */
export async function startScriptedModel({ aside, shellTool }: RealAgent) {
  let playing = { word: null as string, script: { replies: [] } as Script, log: [] as Exchange[] };
  let tools: object[] = [];
  let requests = 0;

  function senderOf(request: ReturnType<typeof readRequest>): Exchange['from'] {
    const { word, log } = playing;
    const { news, told, said } = request;
    if (aside?.test(news) || SIDE_REQUEST.test(news)) return 'side';
    const hasBegun = log.some(({ from }) => from === 'agent');
    const isPrompt = !hasBegun && news.includes(word) && request.tools.length > 0;
    const isAfterSummary = request.tools.length > 0 && news.includes(SUMMARY_MARK);
    if (!isPrompt && !isAfterSummary && ASKS_FOR_SUMMARY.test(news)) return 'summary';
    // Titles and the like are asked for with no tools, or with one of their own.
    if (request.tools.length < 3) return 'side';
    if (playing.script.subagent && hasBegun && told.includes(SUBTASK) && !said.includes(SUBTASK))
      return 'subagent';
    return hasBegun || told.includes(word) ? 'agent' : 'side';
  }

  function replyTo(from: Exchange['from'], body): Pick<Exchange, 'step' | 'reply'> {
    const { script, log } = playing;
    if (from === 'subagent') return { step: null, reply: script.subagent };
    if (from === 'summary') return { step: null, reply: script.summary ?? SUMMARY };
    const wantsJson = body.generationConfig?.responseMimeType === 'application/json';
    if (from === 'side') return { step: null, reply: say(wantsJson ? '{"next_speaker":"user"}' : 'Checks') };
    const asked = log.filter((exchange) => exchange.from === 'agent').length;
    const step = script.replies.findIndex((reply, index) => reply.lasts || index === asked);
    return step < 0 ? { step: null, reply: UNSCRIPTED } : { step, reply: script.replies[step] };
  }

  function refuse(response: ServerResponse, protocol: Protocol, exchange: Exchange) {
    const { fault, resetsIn } = exchange.reply;
    if (resetsIn) exchange.resetsAt = (Math.floor(Date.now() / 1000) + resetsIn) * 1000;
    const { status, headers, body } = FAULTS[fault].refuse(protocol, exchange.resetsAt / 1000);
    const isStream = typeof body === 'string';
    response.writeHead(status, {
      'content-type': isStream ? 'text/event-stream' : 'application/json',
      ...headers,
    });
    response.end(isStream ? body : JSON.stringify(body));
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    const protocol = protocolOf(incoming.url);
    if (!protocol) return response.writeHead(404).end('{}');
    const body = (await json(incoming)) as { model?: string; stream?: boolean };
    const request = readRequest(body);
    const from = senderOf(request);
    if (from === 'agent' && request.tools.some(({ name }) => name === shellTool.name)) tools = request.tools;
    const exchange: Exchange = {
      at: Date.now(),
      endedAt: null,
      from,
      got: request.news,
      ...replyTo(from, body),
    };
    playing.log.push(exchange);
    response.once('close', () => {
      exchange.endedAt = Date.now();
      if (!response.writableEnded && exchange.reply.stream !== 'drop') exchange.wasAborted = true;
    });

    const { blocks = [], stop = 'end', inputTokens = 1000, fault, stream, takesMs, headers } = exchange.reply;
    if (fault) return refuse(response, protocol, exchange);
    const message = { id: `mock${++requests}`, model: body.model ?? 'mock-model', blocks, stop, inputTokens };
    const { whole, opening, closing } = ENCODERS[protocol](message);
    const isStream = body.stream || incoming.url.includes('streamGenerate');
    response.writeHead(200, {
      'content-type': isStream ? 'text/event-stream' : 'application/json',
      ...headers,
    });
    if (isStream) response.write(opening.join(''));
    if (stream === 'hang') return;
    await sleep(takesMs ?? (from === 'side' ? 0 : STREAM_MS));
    if (stream === 'drop') response.destroy();
    else response.end(isStream ? closing.join('') : JSON.stringify(whole));
  }

  const server = createServer((incoming, response) =>
    serve(incoming, response).catch((error) => {
      console.error(`The model could not answer ${incoming.url}: ${error.message}`);
      response.destroy();
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** The tools that the agent last offered. */
    tools: () => tools,
    /** Returns the log of this script's requests, which grows as they come. */
    play(word: string, script: Script) {
      playing = { word, script, log: [] };
      return playing.log;
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
