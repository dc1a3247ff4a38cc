import type { RealAgent } from '../real/agent.ts';
import type { LaunchOptions } from '../real/launch.ts';
import { type Reply, type Script, say } from '../real/script.ts';
import type { Truth } from './truth.ts';

/** Something that the person does, once the screen shows `sign` or the tool has begun, and the model has been asked. */
export interface Act {
  sign?: RegExp | 'job';
  keys: string[] | 'interrupt';
}

export interface Ending extends Script {
  /** Endings with the same object here share a launch. */
  setUp?: LaunchOptions;
  /** An earlier message's turn, whose background work ends during this one. */
  earlier?: Script;
  /** It is recorded only if the agent asks for a summary. */
  compacts?: boolean;
  /** Keys to press before the prompt, as to change mode. */
  before?: string[];
  /** Goes before the prompt's words, as a slash command does. */
  prefix?: string;
  acts?: Act[];
  /** It runs `job`, and is recorded until that has ended. */
  hasJob?: boolean;
  /** How long nothing must happen for the recording to end. */
  calmMs?: number;
  /** The longest that it is recorded, from the model's first request. */
  limitMs?: number;
  /** It ends in a state that no log tells, such as an open dialog, once the screen shows `sign`. */
  rests?: { sign: RegExp } & Partial<Truth>;
  /** The next ending needs a new launch. */
  spoils?: boolean;
}

/** Leaves two files, whose times say when it really ran. */
export const JOB_SCRIPT = 'touch job.started\nsleep "$1"\necho "3 tests fail"\ntouch job.ended\n';
export const job = (seconds: number) => `sh job.sh ${seconds}`;
export const call = (tool: string, input: object, more: Reply = {}): Reply => ({
  blocks: [{ tool, input }],
  ...more,
});

/** Enough to start a compaction. Qwen gives up if the count is far past its window. */
const FULL_CONTEXT = {
  gemini: 900_000,
  qwen: 172_000,
  opencode: 125_000,
  kilo: 125_000,
  pi: 125_000,
  omp: 125_000,
  cline: 125_000,
};
/** pi and oh-my-pi compact nothing of the last 20,000 tokens. */
const KEEPS_LITTLE: Record<string, LaunchOptions> = {
  pi: { files: { '.pi/agent/settings.json': { compaction: { keepRecentTokens: 1 } } } },
  omp: {
    files: { '.omp/agent/config.yml': { compaction: { keepRecentTokens: 1 } } },
  },
};
const lasting = (fault: Reply['fault']): Ending => ({ replies: [{ fault, lasts: true }], calmMs: 2200 });

/** The endings that need nothing of an agent but its shell tool. */
export function modelEndings({ kind, shellTool }: RealAgent): Record<string, Ending> {
  // Codex's usual input asks for an approval, which it then refuses by itself.
  const shell = (command: string) => ({
    tool: shellTool.name,
    input: kind === 'codex' ? { cmd: command } : shellTool.input(command),
  });
  const inputTokens = FULL_CONTEXT[kind] ?? 1_950_000;
  const setUp = KEEPS_LITTLE[kind];
  return {
    plain: { replies: [say('All 12 tests pass.')] },
    thinking: {
      replies: [
        {
          blocks: [
            { text: 'The parser is fine. ' },
            { thinking: 'Now for the lexer.' },
            { text: 'The lexer has a bug.' },
          ],
        },
      ],
    },
    'tool-then-empty': {
      replies: [
        {
          blocks: [{ text: 'The fix is in. I will note that.' }, shell('echo noted')],
          answer: 'The fix is in. I will note that.',
        },
        { lasts: true },
      ],
    },
    'output-limit': {
      replies: [
        say('The first half of the list is one, two, ', { stop: 'limit' }),
        say('and the second half is three, four.', { optional: true }),
      ],
    },
    // Claude's next turn would tell of this one.
    filter: {
      replies: [say('Here is how to begin with', { stop: 'filter', lasts: true })],
      spoils: kind === 'claude',
    },
    empty: { replies: [{ lasts: true }] },
    'drop-then-answer': {
      replies: [
        say('This attempt breaks off in the', { stream: 'drop' }),
        say('The second attempt is whole.', { optional: true }),
      ],
      calmMs: 2200,
    },
    '503-then-answer': {
      replies: [{ fault: 503 }, say('The service is back.', { optional: true })],
      calmMs: 2200,
    },
    'http-400': lasting(400),
    'http-401': lasting(401),
    interrupt: {
      replies: [say('I have begun to look at it.\n\nSo far\n', { stream: 'hang' })],
      acts: [{ keys: 'interrupt' }],
    },
    'interrupt-tool': {
      replies: [{ blocks: [shell(job(15))] }],
      acts: [{ sign: 'job', keys: 'interrupt' }],
    },
    hang: { replies: [say('I am about to say more.\n\nAnd so\n', { stream: 'hang' })], limitMs: 4000 },
    'question-in-words': {
      replies: [say('There are two ways to mend it.\n\nShall I change the parser or the lexer?')],
    },
    'empty-then-answer': { replies: [{}, say('Sorry, here it is: all is well.', { optional: true })] },
    'tool-empty-then-answer': {
      replies: [
        { blocks: [shell('echo looked')] },
        {},
        say('I looked, and all is well.', { optional: true }),
      ],
    },
    'limit-while-thinking': {
      replies: [{ blocks: [{ thinking: 'Let me weigh every' }], stop: 'limit', lasts: true }],
    },
    'output-limit-lasting': {
      replies: [say('The list goes on and on and ', { stop: 'limit', lasts: true })],
    },
    'http-429': lasting(429),
    'http-500': { ...lasting(500), limitMs: kind === 'copilot' ? 40_000 : undefined },
    'no-credit': lasting('no-credit'),
    'compact-mid-turn': {
      setUp,
      compacts: true,
      replies: [
        { blocks: [shell('echo checked')], inputTokens },
        say('The check after the long read passes.'),
      ],
    },
    'compact-after-reply': {
      calmMs: 5000,
      setUp,
      replies: [say('The long review found two bugs.', { inputTokens })],
    },
    'context-then-answer': {
      setUp,
      replies: [{ fault: 'context' }, say('With room again, the answer is 42.', { optional: true })],
    },
    'context-full': { ...lasting('context'), setUp, summary: { fault: 'context' }, spoils: true },
  };
}
