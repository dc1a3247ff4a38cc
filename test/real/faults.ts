import { event, type Protocol } from './wire.ts';

interface Refusal {
  status: number;
  headers?: Record<string, string>;
  /** A string is sent as a stream. */
  body: object | string;
}

type Refuse = (protocol: Protocol, resetsAt: number) => Refusal;

/** By status: Anthropic's error type, OpenAI's type and code, Google's status, and the words. */
const HTTP_ERRORS = {
  400: [
    'invalid_request_error',
    'invalid_request_error',
    null,
    'INVALID_ARGUMENT',
    'The request is not valid.',
  ],
  401: [
    'authentication_error',
    'invalid_request_error',
    'invalid_api_key',
    'UNAUTHENTICATED',
    'Incorrect API key provided.',
  ],
  429: [
    'rate_limit_error',
    'requests',
    'rate_limit_exceeded',
    'RESOURCE_EXHAUSTED',
    'Rate limit reached for requests.',
  ],
  500: ['api_error', 'server_error', null, 'INTERNAL', 'Internal server error.'],
  503: ['api_error', 'server_error', null, 'UNAVAILABLE', 'The service is unavailable.'],
  529: ['overloaded_error', 'server_error', null, 'UNAVAILABLE', 'Overloaded'],
};

function httpError(
  protocol: Protocol,
  status: number,
  given: { message?: string; code?: string } = {},
): Refusal {
  const [anthropicType, type, code, googleStatus, words] = HTTP_ERRORS[status];
  const message = given.message ?? words;
  if (protocol === 'anthropic')
    return { status, body: { type: 'error', error: { type: anthropicType, message } } };
  if (protocol === 'gemini')
    return { status, body: { error: { code: status, message, status: googleStatus } } };
  return { status, body: { error: { message, type, param: null, code: given.code ?? code } } };
}

function fullContext(protocol: Protocol): Refusal {
  const code = 'context_length_exceeded';
  const message = {
    anthropic: 'prompt is too long: 1250000 tokens > 1000000 maximum',
    chat: "This model's maximum context length is 128000 tokens. However, your messages resulted in 150000 tokens. Please reduce the length of the messages.",
    responses: 'Your input exceeds the context window of this model. Please adjust your input and try again.',
    gemini: 'The input token count (1250000) exceeds the maximum number of tokens allowed (1048576).',
  }[protocol];
  if (protocol !== 'responses') return httpError(protocol, 400, { message, code });
  const response = { id: 'resp_failed', status: 'failed', error: { code, message } };
  return { status: 200, body: event('response.failed', { response }) };
}

function noCredit(protocol: Protocol): Refusal {
  if (protocol === 'anthropic')
    return httpError(protocol, 400, {
      message: 'Your credit balance is too low to access the Anthropic API.',
    });
  const message = 'You exceeded your current quota, please check your plan and billing details.';
  if (protocol === 'gemini') return httpError(protocol, 429, { message });
  return {
    status: 429,
    body: { error: { message, type: 'insufficient_quota', code: 'insufficient_quota' } },
  };
}

const claudeHeaders = (fields: Record<string, string | number>) =>
  Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, String(value)]),
  );

const claudeLimit =
  (claim: string, more = {}): Refuse =>
  (protocol, reset) => ({
    ...httpError(protocol, 429, { message: "This request would exceed your account's rate limit." }),
    headers: {
      'x-should-retry': 'false',
      ...claudeHeaders({ status: 'rejected', reset, 'representative-claim': claim, ...more }),
    },
  });

const claudeSpendLimit = (reason: string) =>
  claudeLimit('overage', { 'overage-status': 'rejected', 'overage-disabled-reason': reason });

const codexLimit =
  (plan_type: string, headers = {}): Refuse =>
  (_, resets_at) => ({
    status: 429,
    headers,
    body: { error: { type: 'usage_limit_reached', plan_type, resets_at } },
  });

const geminiDailyQuota: Refuse = () => {
  const violations = [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel-FreeTier' }];
  const details = [{ '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations }];
  const message = 'You exceeded your current quota, please check your plan and billing details.';
  return { status: 429, body: { error: { code: 429, message, status: 'RESOURCE_EXHAUSTED', details } } };
};

const opencodeLimit: Refuse = (_, resetsAt) => ({
  status: 429,
  headers: { 'retry-after': String(Math.ceil(resetsAt - Date.now() / 1000)) },
  body: {
    type: 'error',
    error: { type: 'GoUsageLimitError', message: '5-hour usage limit reached.' },
    metadata: { workspace: 'wrk_mock', limitName: '5 hour' },
  },
});

/** A provider that tells of its limit by an error's code or words alone. */
const worded =
  (status: number, code: string, words: (reset: string) => string): Refuse =>
  (_, resetsAt) => ({
    status,
    body: { error: { type: code, code, message: words(new Date(resetsAt * 1000).toUTCString()) } },
  });

const fault = (failure: string, refuse: Refuse) => ({ failure, refuse });

/** The ways in which a provider refuses a request, each with the `failure` that a receipt should then give. */
export const FAULTS = {
  400: fault('other', (protocol) => httpError(protocol, 400)),
  401: fault('auth', (protocol) => httpError(protocol, 401)),
  429: fault('transient', (protocol) => httpError(protocol, 429)),
  500: fault('transient', (protocol) => httpError(protocol, 500)),
  503: fault('transient', (protocol) => httpError(protocol, 503)),
  529: fault('transient', (protocol) => httpError(protocol, 529)),
  context: fault('context', fullContext),
  'no-credit': fault('usage-limit', noCredit),
  'claude-five-hour': fault('usage-limit', claudeLimit('five_hour')),
  'claude-weekly': fault('usage-limit', claudeLimit('seven_day')),
  'claude-out-of-credits': fault('usage-limit', claudeSpendLimit('out_of_credits')),
  'claude-org-spend': fault('usage-limit', claudeSpendLimit('org_level_disabled_until')),
  'codex-plan': fault('usage-limit', codexLimit('plus')),
  'codex-spend-cap': fault(
    'usage-limit',
    codexLimit('team', { 'x-codex-rate-limit-reached-type': 'workspace_member_usage_limit_reached' }),
  ),
  'gemini-daily': fault('usage-limit', geminiDailyQuota),
  'opencode-go': fault('usage-limit', opencodeLimit),
  'grok-free': fault(
    'usage-limit',
    worded(429, 'subscription:free-usage-exhausted', () => 'subscription:free-usage-exhausted'),
  ),
  'copilot-quota': fault(
    'usage-limit',
    worded(402, 'quota_exceeded', () => 'You have no quota.'),
  ),
  'copilot-session': fault(
    'usage-limit',
    worded(429, 'user_global_rate_limited', () => 'You have exceeded your session rate limit.'),
  ),
  'qwen-quota': fault(
    'usage-limit',
    worded(429, 'insufficient_quota', (reset) => `Your quota has been exhausted. It will reset at ${reset}.`),
  ),
  'kimi-quota': fault(
    'usage-limit',
    worded(429, 'exceeded_current_quota_error', () => 'You exceeded your current token quota.'),
  ),
  'cline-pass': fault(
    'usage-limit',
    worded(
      429,
      'rate_limit_exceeded',
      () => 'You have reached your 5-hour ClinePass limit. Please try again later.',
    ),
  ),
};

/** The limit of the subscription that each agent is most often used with. */
export const USAGE_LIMITS: Record<string, keyof typeof FAULTS> = {
  claude: 'claude-five-hour',
  codex: 'codex-plan',
  grok: 'grok-free',
  gemini: 'gemini-daily',
  opencode: 'opencode-go',
  copilot: 'copilot-quota',
  pi: 'opencode-go',
  qwen: 'qwen-quota',
  kimi: 'kimi-quota',
  omp: 'opencode-go',
  kilo: 'opencode-go',
  cline: 'cline-pass',
};

/** Launch options without which Claude takes a subscription's limit for a plain 429. */
export const SUBSCRIBED = { env: { ANTHROPIC_AUTH_TOKEN: '', CLAUDE_CODE_OAUTH_TOKEN: 'dummy' } };
