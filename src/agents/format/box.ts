import * as z from 'zod';
import { flag, list, named, optionalPattern, pattern, rowPatterns, table } from './fields.ts';
import { history } from './history.ts';

const shape = table({
  prompt: pattern('prompt').describe(
    "The box's first row, up to the typed text. A group `shell` means shell mode.",
  ),
  gutter: pattern('start').prefault('  ').describe('Each further row, up to its text.'),
  margin: optionalPattern('end', "What follows a row's text: a border, a scrollbar, a hint."),
  top: optionalPattern('start', 'Its top edge, if it has edges.'),
  bottom: optionalPattern('start', 'Its bottom edge. The default is `top`.'),
  indented_footer: flag(
    "With no edges, the footer is indented as the text is. It is the screen's last paragraph.",
  ),
  above: rowPatterns('The rows just above it, from the top down. `"..."` stands for any rows.'),
  below: optionalPattern('start', 'The first row with text below it.'),
  never_below: optionalPattern('start', 'A row like this below it shows that it is a quote or a leftover.'),
  draws_cursor: flag("The agent's own cursor, a reversed cell, must be in the box."),
  overflow: optionalPattern(
    'anywhere',
    'Shows that part of the draft is out of view: on an edge, in the `margin` or in the last column.',
  ),
  max_rows: z
    .number()
    .positive()
    .optional()
    .describe('Rows of text before it scrolls. Below 1, a share of the screen.'),
  history: history.optional().describe('Keys of `[history]` that differ in the layout with this box.'),
}).transform((shape) => ({ ...shape, bottom: shape.bottom ?? shape.top }));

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
    "The placeholder's form in every language, with its indent, where no `colour_of` hint shows.",
  ),
  empty_hint: optionalPattern('anywhere', 'Shows in the footer only while nothing is typed.'),
});
