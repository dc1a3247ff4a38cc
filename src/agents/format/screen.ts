import * as z from 'zod';
import {
  faintStyle,
  flag,
  list,
  named,
  optionalPattern,
  pattern,
  rowPatterns,
  table,
  words,
} from './fields.ts';
import { history } from './history.ts';

/** The parts of a screen that a rule can look in. */
export const REGIONS = {
  footer: 'every row below the box',
  below_box: 'the first row below the box',
  above_box: 'the two rows above the box',
  tail: 'the last rows of a screen with no box',
  screen: 'every row, always with its indent, since a reply can quote the sign',
  title: "the pane's title",
  top_row: 'the first row of the screen',
  latest: "the conversation's last paragraph, once no turn runs",
  error: 'the rows, without marks, of a `failed` ending that closes the conversation, once no turn runs',
  box: 'the box and its edges',
  edge: "the box's top row",
  prompt: "what stands before the box's text",
  muted_prompt: 'the prompt, if it is dim or grey',
  placeholder: "the box's placeholder or suggestion",
  overlay: "every row above the box, unless the terminal's cursor shows in the box",
  unfocused: "every row, if the terminal's cursor is outside the box",
  highlight: 'each run of text below the box that is reversed or has a background colour',
  plain_footer: 'the footer, with `▒` for each run of text in another colour than its first ` · `',
};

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

export const boxes = named(shape).refine(
  (shapes) => shapes.length > 0,
  'Describe its input box, such as [boxes.main] with prompt = "> "',
);

export const placeholder = table({
  styles: list(faintStyle)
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

/** No sign can give `idle` or `draft`. Only the box's own text does. */
const SIGNED_STATES = ['busy', 'blocked', 'scrolled', 'starting', 'exited', 'unknown'] as const;
type SignedState = (typeof SIGNED_STATES)[number];
const state = z.enum(SIGNED_STATES).optional();
const region = z.enum(Object.keys(REGIONS) as Region[]);

/** A pattern by region. One alone is short for `match`, which looks in the rule's own regions. */
const unless = z
  .preprocess(
    (value) => (typeof value === 'string' ? { match: value } : value),
    z.partialRecord(z.enum([...region.options, 'match']), pattern('anywhere')),
  )
  .meta({ place: 'anywhere' });

const rule = table({
  match: pattern('anywhere').describe(
    'The sign: in one row, or in the rows joined by spaces, as wrapped text is.',
  ),
  state: state.describe('The default is the name if that is a state, and otherwise `blocked`.'),
  in: list(region)
    .default(['above_box', 'footer', 'tail'])
    .describe('The regions to look in. The default is `above_box`, `footer` and `tail`.'),
  unless: unless
    .optional()
    .describe(
      'The rule does not hold while this shows there. For another region, write `unless.footer = "…"`.',
    ),
  question: z.string().optional().describe('What stops a send, where the screen asks nothing.'),
}).transform(({ unless, ...rule }) => {
  const signs = Object.entries(unless ?? {}).map(([place, match]) => ({
    in: place === 'match' ? rule.in : [place as Region],
    match,
  }));
  return { ...rule, ...(unless && { unless: signs }) };
});

export const rules = named(rule).transform((rules, context) => {
  for (const { name, key } of rules)
    if (name === 'idle' || name === 'draft')
      context.addIssue({
        code: 'custom',
        path: [key],
        message: `No rule gives ${name}. The box's text does`,
      });
  return rules.map((rule) => ({ ...rule, state: rule.state ?? stateNamed(rule.name) }));
});

function stateNamed(name: string): SignedState {
  return SIGNED_STATES.find((state) => state === name) ?? 'blocked';
}

export const widgets = named(
  table({
    match: pattern('start').describe('Its first row.'),
    next_rows: optionalPattern('start', 'Each row after the first.'),
    state: state.describe('The state that it gives, if any.'),
    only: words({
      at_box: 'no blank row parts it from the box',
      at_widget: 'no blank row parts it from the widget below',
      styled: 'its first row has a colour or is dim',
      not_plain: 'its last word has a colour or is dim, unless nothing above the box has',
      during_turn: 'a rule, or a widget below it, says `busy`',
    }).describe('It counts only where all of these hold.'),
    box_text: optionalPattern('start', "It shows only while the box's text, typed or not, matches."),
    item: optionalPattern('start', 'It lists waiting messages, and this is the mark of each.'),
    trim: optionalPattern('anywhere', 'Cut from every row of those messages.'),
    attachments: optionalPattern('anywhere', 'Its list of attachments, which count as a draft.'),
  }),
);

export type Region = keyof typeof REGIONS;
