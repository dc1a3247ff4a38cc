import * as z from 'zod';
import { optionalPattern, table } from './fields.ts';

/** Options may be numbered (`1. Yes`, `1 (●) Yes`) or not. Borders are cut before any pattern but the two tops. */
export const dialog = table({
  top: optionalPattern('start', 'Its top row, or each of its rows. The conversation lies above.'),
  text_top: optionalPattern(
    'start',
    'The same for the text that `choose` shows, where that starts elsewhere.',
  ),
  pointer: z
    .string()
    .min(1)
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
  cut: optionalPattern(
    'anywhere',
    'The screen, where part of the subject is missing with no mark like `… 12 lines`.',
  ),
  allow: optionalPattern('whole', 'The labels that give a permission this once. Anchor both ends.'),
  always: optionalPattern('start', 'The labels that allow from now on.'),
  deny: optionalPattern(
    'whole',
    'The labels that refuse this once. With a group `escape`, that key picks them in place of Enter.',
  ),
  needs_text: optionalPattern('start', 'The labels that are empty text fields, which `choose` refuses.'),
  asks_why: optionalPattern(
    'start',
    'The question that follows `deny` and asks for a reason. `choose` gives none.',
  ),
});
