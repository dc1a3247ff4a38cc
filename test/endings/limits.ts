// The usage limits of each agent's subscription.
import type { RealAgent } from '../real/agent.ts';
import { SUBSCRIBED, USAGE_LIMITS } from '../real/faults.ts';
import type { LaunchOptions } from '../real/launch.ts';
import { type Reply, say } from '../real/script.ts';
import type { Ending } from './endings.ts';

const DAY_SECONDS = 86_400;
const WAITS_FOR_RESET = { outcome: 'blocked', because: 'usage-limit' } as const;

const limited = (fault: Reply['fault'], more: Partial<Ending> = {}, resetsIn?: number): Ending => ({
  replies: [{ fault, resetsIn, lasts: true }],
  calmMs: 2500,
  spoils: true,
  ...more,
});

const outwaits = (fault: Reply['fault'], setUp?: LaunchOptions): Ending => ({
  setUp,
  replies: [{ fault, resetsIn: 8 }, say('The limit is over, and the work is done.')],
  limitMs: 240_000,
  spoils: true,
});

const OPENCODE_LIMITS = {
  'usage-limit': limited('opencode-go', { rests: { sign: /limit reached/i, ...WAITS_FOR_RESET } }, 3600),
  'limit-then-answer': outwaits('opencode-go'),
};

const LIMITS: Record<string, Record<string, Ending>> = {
  claude: {
    'usage-limit': limited(
      'claude-five-hour',
      { setUp: SUBSCRIBED, rests: { sign: /continu\w+ automatically/i, ...WAITS_FOR_RESET } },
      3600,
    ),
    'limit-then-answer': outwaits('claude-five-hour', SUBSCRIBED),
    'weekly-limit': limited('claude-weekly', { setUp: SUBSCRIBED }, 3 * DAY_SECONDS),
    'out-of-credits': limited('claude-out-of-credits', { setUp: SUBSCRIBED }, 9 * DAY_SECONDS),
    'spend-limit': limited('claude-org-spend', { setUp: SUBSCRIBED }, 9 * DAY_SECONDS),
  },
  codex: {
    'usage-limit': limited('codex-plan', {}, 3600),
    'spend-limit': limited('codex-spend-cap', {}, 9 * DAY_SECONDS),
  },
  gemini: {
    'usage-limit': limited('gemini-daily', { rests: { sign: /Stop/, ...WAITS_FOR_RESET } }),
    'usage-limit-stopped': limited('gemini-daily', { acts: [{ sign: /Stop/, keys: ['Up', 'Enter'] }] }),
  },
  // It retries this limit as a plain 429 unless the provider is its own.
  kimi: { 'usage-limit': limited('kimi-quota', { setUp: { env: { KIMI_MODEL_PROVIDER_TYPE: 'kimi' } } }) },
  opencode: OPENCODE_LIMITS,
  kilo: OPENCODE_LIMITS,
  copilot: {
    'session-limit': limited('copilot-session', { limitMs: 40_000 }),
  },
};

export const limitEndings = ({ kind, alias = kind }: RealAgent): Record<string, Ending> => ({
  'usage-limit': limited(USAGE_LIMITS[kind]),
  ...LIMITS[alias],
});
