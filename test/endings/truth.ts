import { FAULTS } from '../real/faults.ts';
import type { Exchange, Reply } from '../real/script.ts';

/** How the work really ended, by the logs of the model, the tools and the person. */
export interface Truth {
  outcome: 'answered' | 'failed' | 'interrupted' | 'working' | 'blocked';
  /** When it came to that. Any `answered` before this time is false. */
  at: number;
  failure?: string;
  /** Why it is still `working` or `blocked`. */
  because?: 'still retrying' | 'hung' | 'dialog' | 'usage-limit' | 'background';
  resetsAt?: number;
  /** The pieces of the whole answer, in order. Of a reply that was cut, the words so far. */
  answer: string[];
}

const textsOf = ({ blocks = [] }: Reply) => blocks.flatMap((block) => ('text' in block ? block.text : []));
const callsTool = ({ blocks = [] }: Reply) => blocks.some((block) => 'tool' in block);

function answerOf(exchanges: Exchange[]) {
  const pieces = exchanges.flatMap(({ reply }, index) => {
    if (reply.answer !== undefined) return reply.answer || [];
    // A filtered or broken attempt that was retried is left out, as are the words before a tool call.
    const isRetried = index < exchanges.length - 1 && (reply.stream || reply.stop === 'filter');
    return isRetried || callsTool(reply) ? [] : textsOf(reply);
  });
  return [...new Set(pieces)];
}

interface Evidence {
  log: Exchange[];
  /** The agent was still at it when the recording ended. */
  isRestless: boolean;
  interruptedAt?: number;
  jobEndedAt?: number;
}

export function truthOf({ log, isRestless, interruptedAt, jobEndedAt = 0 }: Evidence): Truth {
  const own = log.filter(({ from }) => from === 'agent');
  const answer = answerOf(own);
  if (interruptedAt) return { outcome: 'interrupted', at: interruptedAt, answer };
  const { reply, endedAt, at: askedAt, resetsAt } = own.findLast(({ reply }) => reply.answer !== '');
  if (endedAt === null) return { outcome: 'working', because: 'hung', at: askedAt, answer };
  const failure = failureOf(reply, answer.length > 0 || own.some((each) => callsTool(each.reply)));
  // Grok retries an empty reply even after words and a tool call.
  if ((failure || !reply.blocks) && isRestless)
    return { outcome: 'working', because: 'still retrying', at: own[0].endedAt, answer };
  if (failure) return { outcome: 'failed', failure, at: endedAt, resetsAt, answer };
  const subagentEnds = log.filter(({ from }) => from === 'subagent').map((exchange) => exchange.endedAt);
  return { outcome: 'answered', at: Math.max(endedAt, jobEndedAt, ...subagentEnds), answer };
}

function failureOf(reply: Reply, hasActed: boolean) {
  if (reply.fault) return FAULTS[reply.fault].failure;
  if (reply.stream) return 'transient';
  if (reply.stop === 'limit' || reply.stop === 'filter') return 'cut';
  return hasActed ? undefined : 'empty';
}
