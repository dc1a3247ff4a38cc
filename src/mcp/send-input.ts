import { z } from 'zod';
import { type DeclaredOption, type GivenTime, MAIL_OPTIONS, type MailOptions } from '../delivery/request.ts';

const TIME = 'A time of day such as "06:00", or a duration such as "2h".';

const SCHEMAS: Record<DeclaredOption['takes'], z.ZodType> = {
  word: z.string().min(1),
  switch: z.boolean(),
  time: z.string(),
  ids: z.array(z.string()),
  'if-busy': z.enum(['queue', 'inbox']),
};

/** The mail options that a model is offered as they are. `idempotencyKey` is the field `idempotency_key`. */
const OFFERED = Object.entries(MAIL_OPTIONS).flatMap(([option, { takes, forModels }]) => {
  if (!forModels) return [];
  const field = option.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const schema = SCHEMAS[takes].optional().describe(takes === 'time' ? `${forModels} ${TIME}` : forModels);
  return { option, field, schema };
});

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
  ...Object.fromEntries(OFFERED.map(({ field, schema }) => [field, schema])),
};

export function sendOptions(
  input: z.infer<z.ZodObject<typeof SEND_INPUT>> & Record<string, unknown>,
): MailOptions<GivenTime> {
  const { only_when_idle, deadline_minutes } = input;
  return {
    ...Object.fromEntries(OFFERED.map(({ option, field }) => [option, input[field]])),
    ifBusy: only_when_idle ? 'inbox' : undefined,
    deadline: deadline_minutes && Date.now() + Math.round(deadline_minutes * 60_000),
  };
}
