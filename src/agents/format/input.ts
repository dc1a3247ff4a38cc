import * as z from 'zod';
import { SENDING_KEYS, SENDING_KEYS_IN_WORDS } from '../../keys.ts';
import { count, flag, named, optionalPattern, pattern, table } from './fields.ts';

const key = z.enum(SENDING_KEYS, `Write ${SENDING_KEYS_IN_WORDS}`);

const marker = table({
  match: pattern('whole').describe('The whole draft, with all white space removed. Group 1 is the size.'),
  min_chars: count('A shorter text is never folded to this marker.'),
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
  max_bytes: count('The longest paste that reaches the model whole.'),
  max_lines: count('The same, in lines.'),
  max_queued_chars: count('The longest text that the queue key takes whole.'),
  max_queued_lines: count('The same, in lines.'),
  partial_echo: z
    .enum(['head', 'tail'])
    .default('tail')
    .describe('`head`: it cuts a long echo short. `tail`: it shows all, so the start can scroll off.'),
  commands: optionalPattern(
    'start',
    'Texts that it would act on, besides `!…`, `/…` and `exit`. They get `Note: ` first.',
  ),
  garbles_tabs: flag('It loses characters from a row with a tab, so tabs are typed as spaces.'),
  completes_mentions: flag('It swaps an `@word` for a file whose name holds that word, with no picker.'),
  keeps_sent_text: flag('The box can go on showing a message that was sent.'),
  keeps_dropped_queue: flag('After an interrupt, a queued message that was dropped looks like an echo.'),
  echoes_marker: flag('The echo of a folded paste is its marker, and not its text.'),
  markers: named(marker, ['lines', 'newlines', 'chars', 'kilobytes', 'unsized']).describe(
    'What the box shows in place of a long paste, named for what its size counts.',
  ),
}).transform((input) => ({ ...input, queueKey: input.queueKey ?? input.submitKey }));
