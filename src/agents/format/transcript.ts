import * as z from 'zod';
import { compilePattern, flag, list, optionalPattern, table } from './fields.ts';
import { isTable } from './merge.ts';

/** TOML makes tables of the dotted key in `when.message.role = "user"`. */
function flatten(value: unknown, path: string[] = []): [string, unknown][] {
  if (!isTable(value)) return [[path.join('.'), value]];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, [...path, key]));
}

const value = z
  .union([z.string(), z.number(), z.boolean()], 'Write a pattern, a number, true or false')
  .transform((written, context) => compilePattern(String(written), 'whole', context));

const when = z
  .preprocess(
    (fields) => (isTable(fields) ? Object.fromEntries(flatten(fields)) : fields),
    z.record(z.string(), value),
  )
  .transform((fields) => Object.entries(fields).map(([path, match]) => ({ path, match })))
  .refine((fields) => fields.length > 0, 'Name a field, such as when.type = "user"')
  .describe('Fields of the record, each with a pattern for its value. All must match.');
const text = z
  .string()
  .min(1)
  .describe('The field with its words: a string, or `{type: "text", text}` blocks.');
const trim = optionalPattern('anywhere', 'Cut from those words.');

const withWords = table({ when, text, trim });
const record = table({ when, text: text.optional(), trim });
const tasks = z
  .array(
    table({
      when,
      id: z.string().min(1).optional().describe("The field with the task's id, if there can be several."),
    }),
  )
  .default([]);

/** Each has its reader in `transcripts/formats.ts`. */
const FORMAT_NAMES = ['claude', 'codex', 'copilot', 'gemini', 'grok', 'opencode', 'pi', 'qwen'] as const;
const PLACEHOLDER = /\{([^}]*)\}/g;
const BUILT_IN_PLACEHOLDER = /^(pid|tty|cwd_slug|cwd_sha256(:\d+)?)$/;

export const transcript = table({
  format: z.enum(FORMAT_NAMES).optional().describe('A built-in reader. Without it, describe a JSONL file.'),
  database: z
    .string()
    .regex(/^[\w-]+$/, 'Write a name such as "kilo"')
    .optional()
    .describe(
      'For the format `opencode`: `kilo` means the open file `kilo*.db`, or that named by `$KILO_DB`.',
    ),
  title: optionalPattern('start', "What stands before the session's name in the pane's title."),
  folder: list(z.string().min(1))
    .default(['~'])
    .describe('Where its paths start. In a list such as `["$TOOL_HOME", "~/.tool"]`, the first that exists.'),
  files: z
    .string()
    .min(1)
    .optional()
    .describe('The path of a transcript, with `*`, `{pid}`, `{tty}`, `{cwd_slug}` or `{cwd_sha256:LENGTH}`.'),
  held_open: flag("The agent's process holds its transcript open."),
  named_in: z
    .string()
    .optional()
    .describe(
      'A file with `{pid}` or `{tty}` in its path, or with `*` there and a field `pid`. `files` can use its JSON fields or lines: `{id}`, `{line2}`.',
    ),
  busy: table({ when })
    .optional()
    .describe('What the `named_in` file says during a turn, if the screen can fail to show one.'),
  records: z
    .string()
    .min(1)
    .optional()
    .describe('The field with the list of records, if the file is one JSON document.'),
  written_late: flag(
    'A prompt is written only after its turn. It then gives outcomes, and the screen proves deliveries.',
  ),
  cwd: z
    .string()
    .min(1)
    .optional()
    .describe("The field of the first record that holds the session's folder."),
  time: list(z.string().min(1))
    .default(['timestamp'])
    .describe("The field with a record's time: ISO 8601, or since 1970."),
  prompt: withWords.optional().describe('A message that the agent has taken, and not only queued.'),
  answer: withWords.optional().describe("The agent's words."),
  tool: record.optional().describe('A tool call. Words before it count only if none follow.'),
  refused: withWords.optional().describe('A hook turned the prompt away.'),
  began: record.optional().describe('A turn starts, with or without a prompt.'),
  joined: record.optional().describe('The prompt went into a running turn.'),
  answered: record
    .optional()
    .describe('The turn ended well. Without this, last words count once it is idle.'),
  failed: record.optional().describe('The turn ended in an error.'),
  cut: record.optional().describe('An output limit or a filter stopped the reply.'),
  retrying: record.optional().describe('An error that it will try again.'),
  interrupted: record.optional().describe('The turn was cut short.'),
  rewound: record.optional().describe('The conversation was taken back.'),
  shell_started: tasks.describe('A list of the records by which a command goes on in the background.'),
  task_started: tasks.describe('The same for a subagent or a goal.'),
  task_ended: tasks.describe('One of those has ended.'),
  reported: tasks.describe('The agent is told of one, or goes on with its goal.'),
  other: record
    .optional()
    .describe('Its other records. If a sent text shows only in some unknown kind, the screen decides.'),
}).superRefine(({ format, database, files, prompt, namedIn, busy }, context) => {
  const fault = (key: string, message: string): void =>
    context.addIssue({ code: 'custom', path: [key], message });
  if (format === 'opencode' && !database) fault('database', 'This key is missing');
  if (namedIn && !/\{(pid|tty)\}|\*/.test(namedIn)) fault('named_in', 'Its path must hold {pid}, {tty} or *');
  if (busy && !namedIn) fault('busy', 'It needs named_in');
  if (format && files) fault('format', 'Write format = false to describe the file yourself');
  if (format) return;
  if (files === undefined) fault('files', 'This key is missing');
  if (!prompt) fault('prompt', 'This key is missing');
  for (const [whole, name = ''] of files?.matchAll(PLACEHOLDER) ?? [])
    if (!namedIn && !BUILT_IN_PLACEHOLDER.test(name))
      fault('files', `${whole} is not built in, so it needs a named_in file`);
});

/** A profile's `[transcript]` table. */
export type Description = z.output<typeof transcript>;
