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

const member = z.string().regex(/[^\s,]/, 'A member cannot be empty');
const GROUP_NAME_RULE = "A group's name has letters, digits, dots, dashes and underscores, and no @";

const host = z.strictObject({
  ssh: z
    .string()
    .regex(/^[^\s-]\S*$/, 'Write a destination such as "me@build1"')
    .optional(),
  ssh_args: z.array(z.string()).optional(),
  command: z.union([word, z.array(word).min(1)]).optional(),
  socket: word.optional(),
  connect_timeout: duration,
});

const webhook = z.strictObject({
  url: z.url({ protocol: /^https?$/, error: 'Write a URL that starts with https:// or http://' }),
  format: z.enum(['json', 'ntfy', 'slack', 'discord']).default('json'),
});

// Strict, so that a misspelt key is an error and not a setting that silently does nothing.
const settings = z.strictObject({
  if_busy: ifBusy,
  alarm_after: duration,
  notify_after: duration,
  stall_after: duration,
  recover: z.boolean().optional(),
  trust_agents: z.boolean().optional(),
  notify: z.array(z.enum(['bell', 'tmux', 'desktop'])).optional(),
  on_alarm: z.string().optional(),
  webhook: webhook.optional(),
  keep_awake: z.boolean().optional(),
  groups: z
    .record(
      z.string().regex(/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u),
      z.array(member, 'Write a list of targets, such as ["api", "web-*"]').min(1, 'A group needs a member'),
      { error: ({ code }) => (code === 'invalid_key' ? GROUP_NAME_RULE : undefined) },
    )
    .optional(),
  // A host's name is part of targets, and the name of a file.
  hosts: z.record(z.string().regex(/^\w[\w.-]*$/), host).optional(),
});

const key = z.enum(SENDING_KEYS, `Write ${SENDING_KEYS_IN_WORDS}`).optional();

const agent = z.strictObject({ if_busy: ifBusy, submit_key: key, queue_key: key });

export type Config = z.infer<typeof settings> & { agents?: Partial<Record<string, z.infer<typeof agent>>> };
export type WebhookConfig = z.infer<typeof webhook>;
export type HostConfig = z.infer<typeof host>;

/** `kinds` are the agents that `[agents.KIND]` may name. */
export function parseConfig(toml: string, path: string, kinds: string[]): Config {
  const schema = settings.extend({ agents: z.partialRecord(z.enum(kinds), agent).optional() });
  const refusal = (cause: string): Refusal =>
    new Refusal('bad-config', `${path}: ${cause}. Mend it; docs/config.md lists the settings.`);
  try {
    return schema.parse(parse(toml));
  } catch (error) {
    if (error instanceof TomlError) throw refusal(`line ${error.line}: ${error.message.split('\n')[0]}`);
    if (!(error instanceof z.ZodError)) throw error;
    throw refusal(
      error.issues
        .map(({ path: key, message }) => (key.length > 0 ? `${key.join('.')}: ${message}` : message))
        .join('; '),
    );
  }
}
