import * as z from 'zod';
import { flag, named, optionalPattern, pattern, table, words } from './fields.ts';

/** How an option takes a typed reply, in `[dialog]` or in a form. */
export const textField = {
  needs_text: optionalPattern(
    'start',
    'The label of the option that takes a typed reply. In a form, that is the last.',
  ),
  field: optionalPattern(
    'anywhere',
    "The screen while that reply's field has the keys, with its text as group `typed`. The default is the option's own label.",
  ),
  field_quirks: words({
    enter_opens: 'the field opens on Enter',
    takes_no_paste: 'the reply must be typed as keys',
    shows_part: 'it shows only part of a long reply',
    has_example: 'while empty, it shows an example that the model chose',
    acts_as_box: 'it acts on `/…` and `@…`, so such a reply is refused',
    skips_question: 'Enter there also skips the next question, so `choose` goes back to that',
  }).describe('Odd ways of that field.'),
};

export const forms = named(
  table({
    top: optionalPattern('start', 'Its top row, or each of its rows, where that is not `dialog.top`.'),
    match: pattern('anywhere').describe(
      'The screen from there down, with groups `question`, `subject` and `options`. Its place among several questions is in `tabs`, or in `step` and `steps`.',
    ),
    question: z.string().optional().describe('What it asks, where the screen does not say.'),
    option: optionalPattern(
      'start',
      "An option's first row up to its label, with a space for the pointer. It may have groups `number`, `box` (a checkbox's mark) and `hidden` (never offered).",
    ),
    wraps_in_column: flag('The rest of a long label also matches `option`.'),
    pointer: z
      .string()
      .min(1)
      .optional()
      .describe('The mark before the selected option. With none, that option is shaded.'),
    tinted: flag("With no pointer, the selected option is bold, or has the colour of the form's top row."),
    keys: z
      .record(z.string(), z.string().max(1))
      .optional()
      .describe(
        'In place of a list: the label of each option, and the key that picks it. A field that is open already has `""`.',
      ),
    enter_ticks: flag('Enter ticks a checkbox, and Tab goes on. Otherwise Space ticks, and Enter goes on.'),
    done: optionalPattern('start', 'The row below its checkboxes on which Enter goes on.'),
    cut: optionalPattern('anywhere', 'The form with its borders, where part of its question may be missing.'),
    scrolls: optionalPattern('anywhere', 'The same, where some options are out of view.'),
    ...textField,
  }),
);

/** Where the whole of a plan is, when a dialog offers it for approval. */
export const plan = table({
  match: pattern('anywhere').describe('The screen, where the dialog offers a plan.'),
  record: optionalPattern(
    'anywhere',
    "The transcript's last such line holds it as group `text`, or names its file as group `path`, as JSON writes a string. With neither, no plan is open.",
  ),
  file: z.string().optional().describe("Or else, its file's name in the transcript's folder."),
});
