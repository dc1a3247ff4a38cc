import { z } from 'zod';
import type { SendOptions } from '../api/send.ts';
import { Refusal } from '../system/errors.ts';
import { parseDeadline } from '../system/time.ts';

const TIME = 'A time of day such as "06:00", or a duration such as "2h".';

/** What `send` and `ask` take. */
export const SEND_INPUT = {
  to: z.string().describe('A name from list_agents, a comma list, a glob such as "mgr-*", or an @group.'),
  text: z.string().describe('The message. The recipient has none of your context, so make it complete.'),
  // No way to insist on the queue: in some agents its key can answer a dialog, and that is the operator's risk to take.
  only_when_idle: z
    .boolean()
    .default(false)
    .describe("Keep it out of a busy agent's own queue, and deliver it once the agent is idle."),
  deadline_minutes: z
    .number()
    .positive()
    .max(24 * 60)
    .optional()
    .describe('Alert the operator if it is still undelivered after this long.'),
  idempotency_key: z.string().min(1).optional().describe('Sends with the same key make one message.'),
  at: z.string().optional().describe(`Keep it in the inbox until then. ${TIME}`),
  after: z
    .array(z.string())
    .optional()
    .describe(
      'Keep it in the inbox until the messages with these ids are answered. If one fails, it is held.',
    ),
  due: z.string().optional().describe(`Alert the operator unless it is answered by then. ${TIME}`),
};

export function sendOptions(input: z.infer<z.ZodObject<typeof SEND_INPUT>>): SendOptions {
  const { only_when_idle, deadline_minutes, idempotency_key, at, after, due } = input;
  return {
    ifBusy: only_when_idle ? 'inbox' : undefined,
    idempotencyKey: idempotency_key,
    deadline: deadline_minutes && Date.now() + Math.round(deadline_minutes * 60_000),
    at: timeFrom('at', at, parseDeadline),
    after: after && [...new Set(after)],
    due: timeFrom('due', due, parseDeadline),
  };
}

export function timeFrom(
  name: string,
  text: string | undefined,
  parse: typeof parseDeadline,
): number | undefined {
  const at = text === undefined ? undefined : parse(text, Date.now());
  if (text !== undefined && at === undefined)
    throw new Refusal(
      'usage',
      `"${name}" must be a time of day such as "06:00", or a duration such as "2h".`,
    );
  return at;
}
