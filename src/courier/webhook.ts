import { unescape as percentDecode } from 'node:querystring';
import type { News } from '../ledger/posts.ts';
import type { WebhookConfig } from '../system/config/schema.ts';
import { codeOf } from '../system/errors.ts';

const TIMEOUT_MS = 10_000;
/** Under Discord's 2,000 characters and, at three bytes each, ntfy's 4,096 bytes. */
const MOST_CHARACTERS = 1200;

export interface PostFailure {
  /** Never any part of the URL, which is a secret. */
  cause: string;
  /** The service has refused it, and would again. */
  isFinal: boolean;
  /** How long the service asks to be left alone. */
  waitMs: number;
}

interface Payload {
  body: string;
  headers: Record<string, string>;
}

/** A notice quotes a model's words, and none of them may mention a person, hide a link or be fetched for a preview. */
const FORMATS: Record<WebhookConfig['format'], (news: News) => Payload> = {
  json: (news) => asJson(news),
  ntfy: ({ cause, detail }) => ({
    body: detail,
    headers: {
      'Content-Type': 'text/plain; charset=utf-8',
      Title: 'readback',
      Priority: cause === 'plan-ended' ? 'default' : 'high',
    },
  }),
  slack: ({ detail }) =>
    asJson({
      text: detail.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
    }),
  // Discord has no plain text, but reads no markup in a code block.
  discord: ({ detail }) =>
    asJson({ content: `\`\`\`\n${detail.replaceAll('`', "'")}\n\`\`\``, allowed_mentions: { parse: [] } }),
};

/** One try. Undefined where the service took it. */
export async function post({ url, format }: WebhookConfig, news: News): Promise<PostFailure | undefined> {
  const { body, headers } = FORMATS[format]({ ...news, detail: fitted(news.detail) });
  const target = new URL(url);
  // fetch refuses a URL with a password in it, as a private ntfy topic has.
  if (target.username || target.password) {
    const login = percentDecode(`${target.username}:${target.password}`);
    headers.Authorization = `Basic ${Buffer.from(login).toString('base64')}`;
    [target.username, target.password] = ['', ''];
  }
  // Otherwise Discord reports success before it has saved the message.
  if (format === 'discord') target.searchParams.set('wait', 'true');
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    // A redirect would be followed with a GET, whose success says nothing of the notice.
    const response = await fetch(target, { method: 'POST', body, headers, signal, redirect: 'manual' });
    await response.body?.cancel();
    const { ok, status } = response;
    const waitMs = Number(response.headers.get('Retry-After')) * 1000 || 0;
    const isFinal = status >= 400 && status < 500 && status !== 429;
    return ok ? undefined : { cause: `HTTP ${status}`, isFinal, waitMs };
  } catch (error) {
    if (!signal.aborted && !(error instanceof TypeError)) throw error;
    // Only the code: the words of a network error name the server.
    const code = codeOf((error as Error).cause) || 'no connection';
    return {
      cause: signal.aborted ? `no answer in ${TIMEOUT_MS / 1000} s` : code,
      isFinal: false,
      waitMs: 0,
    };
  }
}

function asJson(value: object): Payload {
  return { body: JSON.stringify(value), headers: { 'Content-Type': 'application/json' } };
}

/** It loses its middle, since the remedy is at the end. */
function fitted(text: string): string {
  const half = MOST_CHARACTERS / 2;
  return text.length > MOST_CHARACTERS ? `${text.slice(0, half)}…${text.slice(-half)}`.toWellFormed() : text;
}
