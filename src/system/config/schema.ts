import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';
import { Refusal } from '../errors.ts';
import { SENDING_KEYS, SENDING_KEYS_IN_WORDS } from '../keys.ts';
import { parseDuration } from '../time.ts';

const ifBusy = z.enum(['queue', 'inbox']).optional();

const duration = z
  .string()
  .transform(parseDuration)
  .pipe(z.number('Write a duration such as "30s" or "15m"'))
  .optional();

const word = z.string().min(1);
const flag = z.boolean().optional();

const member = z.string().regex(/[^\s,]/, 'A member cannot be empty');
const GROUP_NAME_RULE = "A group's name has letters, digits, dots, dashes and underscores, and no @";

const host = z.strictObject({
  ssh: z
    .string()
    .regex(/^[^\s-]\S*$/, 'Write a destination such as "me@build1"')
    .optional()
    .describe('The ssh destination. Default: NAME.'),
  ssh_args: z.array(z.string()).optional().describe('More arguments for ssh.'),
  command: z
    .union([word, z.array(word).min(1)])
    .optional()
    .describe('The program there, which no shell expands. Default: `readback`. A list can put `node` first.'),
  socket: word.optional().describe('The tmux server there: a name, or a path if it holds a `/`.'),
  connect_timeout: duration.describe('How long the connection may take to open. Default: `"3s"`.'),
});

const webhook = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: 'Write a URL that starts with https:// or http://' })
    .describe('Where notices are posted. A `user:password@` in it is sent as Basic authentication.'),
  format: z.enum(['json', 'ntfy', 'slack', 'discord']).default('json').describe('The form of a post.'),
});

// Strict, so that a misspelt key is an error and not a setting that silently does nothing.
const settings = z.strictObject({
  if_busy: ifBusy.describe("What a send does with a busy agent. Default: each agent's own safe choice."),
  alarm_after: duration.describe('How long mail may stay undelivered before an alarm. Default: `"15m"`.'),
  notify_after: duration.describe(
    'How long any agent may be stuck or blocked before a notice. It replaces the 10 minutes of `blocked`.',
  ),
  stall_after: duration.describe('How long work may show no progress before an alarm. Default: `"15m"`.'),
  recover: flag.describe('Whether every send but a `--slash` has `--recover`. Default: `false`.'),
  trust_agents: flag.describe('Whether an agent may give a check or start an agent. Default: `false`.'),
  notify: z
    .array(z.enum(['bell', 'tmux', 'desktop']))
    .optional()
    .describe('How a notice reaches you at this machine. Default: all three.'),
  on_alarm: z
    .string()
    .optional()
    .describe('A shell command that gets each alarm as JSON on stdin. It runs once, for 30 s at most.'),
  webhook: webhook.optional(),
  keep_awake: flag.describe('Whether the courier holds off sleep while a plan runs. Default: `true`.'),
  groups: z
    .record(
      z.string().regex(/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u),
      z.array(member, 'Write a list of targets, such as ["api", "web-*"]').min(1, 'A group needs a member'),
      { error: ({ code }) => (code === 'invalid_key' ? GROUP_NAME_RULE : undefined) },
    )
    .optional()
    .describe('The targets that `@NAME` stands for. They may include other groups.'),
  // A host's name is part of targets, and the name of a file.
  hosts: z.record(z.string().regex(/^\w[\w.-]*$/), host).optional(),
});

const key = z.enum(SENDING_KEYS, `Write ${SENDING_KEYS_IN_WORDS}`).optional();

const agent = z.strictObject({
  if_busy: ifBusy.describe('As `if_busy`, for the kind of agent that is called NAME.'),
  submit_key: key.describe('The key that sends, if you have rebound it in that agent.'),
  queue_key: key.describe(
    'The key that queues. If yours could answer a dialog, also set `if_busy = "inbox"`.',
  ),
});

export type Config = z.infer<typeof settings> & { agents?: Partial<Record<string, z.infer<typeof agent>>> };
export type WebhookConfig = z.infer<typeof webhook>;
export type HostConfig = z.infer<typeof host>;

/** `kinds` are the agents that `[agents.KIND]` may name. */
export function configSchema(kinds: string[]): z.ZodType<Config> {
  return settings.extend({ agents: z.partialRecord(z.enum(kinds), agent).optional() });
}

export function parseConfig(toml: string, path: string, kinds: string[]): Config {
  const refusal = (cause: string): Refusal =>
    new Refusal('bad-config', `${path}: ${cause}. Mend it; docs/reference/config.md lists the settings.`);
  try {
    return configSchema(kinds).parse(parse(toml));
  } catch (error) {
    if (error instanceof TomlError) throw refusal(`line ${error.line}: ${error.message.split('\n')[0]}`);
    if (!(error instanceof z.ZodError)) throw error;
    throw refusal(error.issues.map(describeIssue).join('; '));
  }
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const { path, message } = issue;
  if (path.length === 0) return message;
  // In TOML, a key that is added at the end of a file belongs to its last table.
  const stray =
    issue.code === 'unrecognized_keys' && issue.keys.find((name) => Object.hasOwn(settings.shape, name));
  const advice = stray ? ` (${stray} goes at the top of the file, above every table)` : '';
  return `${path.join('.')}: ${message}${advice}`;
}
