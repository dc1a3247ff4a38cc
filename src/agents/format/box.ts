import * as z from 'zod';
import { flag, list, named, optionalPattern, pattern, table } from './fields.ts';
import { history } from './history.ts';

const shape = table({
  prompt: pattern('prompt').describe('The first row, up to its text. A group `shell` means shell mode.'),
  gutter: pattern('start').prefault('  ').describe('Each further row, up to its text.'),
  margin: optionalPattern('end', "What follows a row's text: a border, a scrollbar, a hint."),
  top: optionalPattern('start', 'Its top edge. With only `bottom`, it reaches up as far as its gutter does.'),
  bottom: optionalPattern(
    'start',
    'Its bottom edge. With none, it is the last prompt and the rows that continue it.',
  ),
  same_width: flag('Only its width tells the top edge from a rule in the draft.'),
  padding: optionalPattern('start', 'The text lies between the first and the last row like this.'),
  indented_footer: flag(
    "With no edges, the footer is indented as the text is. It is the screen's last paragraph.",
  ),
  draws_cursor: flag("The agent's own cursor, a reversed cell, must be in it."),
  row_above: optionalPattern('start', 'The row just above it must match.'),
  somewhere_above: optionalPattern('start', 'Some row above it must match.'),
  row_below: optionalPattern('start', 'The first row with text below it must match.'),
  never_below: optionalPattern('start', 'A row like this below it shows that it is a quote or a leftover.'),
  overflow: optionalPattern('anywhere', 'Shows, on an edge or a row, that part of the draft is out of view.'),
  scroll_mark: optionalPattern(
    'end',
    'The same, for a mark that a person could type. It counts in the last column.',
  ),
  max_rows: z
    .number()
    .positive()
    .optional()
    .describe('Rows of text before it scrolls. Below 1, a share of the screen.'),
  history: history.optional().describe('Keys of `[history]` that differ in the layout with this box.'),
}).refine(({ top, bottom }) => bottom || !top, { path: ['top'], error: 'A top edge needs a bottom edge' });

export const box = named(shape).refine(
  (boxes) => boxes.length > 0,
  'Describe its input box, such as [boxes.main] with prompt = "> "',
);

export const placeholder = table({
  styles: list(z.enum(['dim', 'italic', 'grey']))
    .default(['dim'])
    .describe('Styles that typed text never has. The default is `dim`.'),
  words: optionalPattern('start', 'The words of its placeholders, for screens without colours.'),
  colour_of: optionalPattern(
    'anywhere',
    "A hint below the box that has the placeholder's colour in every theme.",
  ),
  outline: optionalPattern(
    'start',
    'Its form in every language, with its indent, where no `colour_of` hint shows.',
  ),
  empty_hint: optionalPattern('anywhere', 'Shows in the footer only while nothing is typed.'),
});
