import { stringAt, valueAt } from './format.ts';
import { parseRecord } from './store.ts';

const ATTACHED_FILES = /^\s*--- Content from referenced files ---/;
const ADDED = /^\s*<(system-reminder|session_context|hook_context|state_snapshot|qwen:[\w-]+)>/;

/** The words in a message's `parts`, as Gemini and Qwen write them: without thoughts, reminders or attached files. */
export function wordsIn(parts: unknown[]): string {
  const texts = parts
    .filter((part) => !valueAt(part, 'thought'))
    .map((part) => (typeof part === 'string' ? part : stringAt(part, 'text')));
  const attached = texts.findIndex((text) => ATTACHED_FILES.test(text));
  return (attached < 0 ? texts : texts.slice(0, attached)).filter((text) => !ADDED.test(text)).join('');
}

/** Whether the parts hold only what the agent itself put there. */
export function isAddedByAgent(parts: unknown[]): boolean {
  return parts.some((part) => valueAt(part, 'functionResponse') || ADDED.test(stringAt(part, 'text')));
}

/** The cause in `[API Error: 400 Bad request]`, or in the JSON of a provider's error, without what wraps it. */
export function causeIn(error: string): string {
  const bare = /^\[API Error: (.*)\]/s.exec(error)?.[1] ?? error;
  const [, status = '', json = ''] = /^(\d{3})?:? ?(\{.*\})$/s.exec(bare) ?? [];
  const body = parseRecord(json);
  const message = stringAt(body, 'error.message') || stringAt(body, 'message');
  return message ? `${status || (valueAt(body, 'error.code') ?? '')} ${message}`.trim() : bare;
}
