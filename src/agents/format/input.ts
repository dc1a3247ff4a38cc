import * as z from 'zod';
import { SENDING_KEYS, SENDING_KEYS_IN_WORDS } from '../../system/keys.ts';
import { list, named, optionalPattern, pattern, table, words } from './fields.ts';
import { forms, plan, textField } from './forms.ts';

const key = z.enum(SENDING_KEYS, `Write ${SENDING_KEYS_IN_WORDS}`);

const SIZE = /^([1-9]\d*) (bytes|chars|lines)$/;

/** `["500 chars", "5 lines"]` in the file is `{ chars: 500, lines: 5 }` in the code. */
const limit = list(z.string().regex(SIZE, 'Write a size such as "4096 bytes", "500 chars" or "99 lines"'))
  .transform(
    (sizes): Partial<Record<'bytes' | 'chars' | 'lines', number>> =>
      Object.fromEntries(sizes.map((size) => [size.replace(SIZE, '$2'), Number.parseInt(size, 10)])),
  )
  .prefault([]);

const quirks = words({
  cuts_echo: 'it shows only the start of a long message',
  garbles_tabs: 'it loses characters from a row with a tab, so tabs are typed as spaces',
  completes_mentions: 'it swaps an `@word` for a file whose name holds that word, with no picker',
  respaces_mentions: 'once an `@` follows white space, it puts a space before every other `@`',
  keeps_sent_text: 'the box can go on showing a message that was sent',
  keeps_dropped_queue: 'after an interrupt, a queued message that was dropped looks like an echo',
  echoes_marker: 'the echo of a folded paste is its marker, and not its text',
});

const marker = table({
  match: pattern('whole').describe('The whole draft, with all white space removed. Group 1 is the size.'),
  min_chars: z.int().positive().optional().describe('A shorter text is never folded to this marker.'),
});

export const input = table({
  submit_key: key.default('Enter').describe('The key that sends.'),
  queue_key: key
    .optional()
    .describe('The key that queues a message during a turn. The default is `submit_key`.'),
  if_busy: z
    .enum(['queue', 'inbox'])
    .default('inbox')
    .describe('`queue` only if the queue key cannot answer a dialog that opens just before it lands.'),
  pause_ms: z.int().min(0).max(5000).default(150).describe('The least time between a paste and a key.'),
  max_paste: limit.describe('The most that reaches the model whole: `"99 lines"`, or in `bytes` or `chars`.'),
  max_queued: limit.describe('The most that the queue key takes whole, written as `max_paste` is.'),
  commands: optionalPattern(
    'start',
    'Texts that it would act on, besides `!…`, `/…` and `exit`. They get `Note: ` first.',
  ),
  menu_commands: list(z.string().regex(/^\/\S+( \/\S+)*$/, 'Write a command and its aliases: "/new /clear"'))
    .transform((commands) => commands.map((names) => names.split(' ')))
    .prefault([])
    .describe('Commands that it runs only from the `menu` widget, each with its aliases: `"/new /clear"`.'),
  rewrites: optionalPattern(
    'anywhere',
    'What the submit key would change in a text. Such a text gets the queue key.',
  ),
  interrupt_keys: list(z.enum(['Escape', 'Ctrl-C'], 'Write Escape or Ctrl-C'))
    .prefault([])
    .describe(
      'The keys that stop a turn, in order: `Escape` or `Ctrl-C`. With none, it is never interrupted.',
    ),
  compact: z
    .string()
    .regex(/^\/\S.*$/, 'Write a command such as "/compact"')
    .optional()
    .describe('Its command that makes room in a full context, such as `/compact`.'),
  quirks: quirks.describe('Odd ways of the agent that a send allows for.'),
  markers: named(marker, ['lines', 'newlines', 'chars', 'kilobytes', 'unsized']).describe(
    'What the box shows in place of a long paste, named for what its size counts.',
  ),
}).transform(({ quirks, ...input }) => ({
  ...input,
  ...quirks,
  queueKey: input.queueKey ?? input.submitKey,
}));

/** Options may be numbered (`1. Yes`, `1 (●) Yes`) or not. Borders are cut before any pattern but the two tops. */
export const dialog = table({
  top: optionalPattern('start', 'Its top row, or each of its rows. The conversation lies above.'),
  text_top: optionalPattern(
    'start',
    'The same for the text that `choose` shows, where that starts elsewhere.',
  ),
  pointer: list(z.string().min(1))
    .optional()
    .describe('The mark before the selected option of a list, such as `❯`.'),
  buttons: optionalPattern(
    'anywhere',
    'Each option, where they share a row. A group `key` is the key that picks it.',
  ),
  permission: optionalPattern(
    'anywhere',
    'All text above the options, if it asks to use a tool, with groups `question` and `subject`.',
  ),
  heading: optionalPattern(
    'start',
    'In a dialog that is no `permission`, the rows that are neither question nor subject.',
  ),
  whole: optionalPattern(
    'anywhere',
    'All text above the options, in a dialog that is no `permission` and shows its whole subject. Any other counts as cut.',
  ),
  cut: optionalPattern(
    'anywhere',
    'The screen, where part of the subject is missing with no mark like `… 12 lines`.',
  ),
  hidden_columns: z
    .int()
    .positive()
    .optional()
    .describe(
      "It drops what lies in the pane's last columns with no sign, so a row that reaches them is cut.",
    ),
  allow: optionalPattern('whole', 'The labels that give a permission this once. Anchor both ends.'),
  always: optionalPattern('start', 'The labels that allow from now on.'),
  deny: optionalPattern(
    'whole',
    'The labels that refuse this once. With a group `escape`, that key picks them in place of Enter.',
  ),
  ...textField,
  asks_why: optionalPattern(
    'start',
    'The question that follows `deny` and asks for a reason. `choose` gives none.',
  ),
  forms: forms.describe(
    "A model's own questions, and other dialogs with a layout of their own. The first that matches is read in place of the keys above.",
  ),
  plan: plan.optional().describe('A plan that is offered for approval, and where to read it whole.'),
});
