import * as z from 'zod';
import type { State } from '../reading.ts';
import { REGIONS, type Region } from '../regions.ts';
import { list, named, optionalPattern, pattern, table, words } from './fields.ts';

/** No sign can give `idle` or `draft`. Only the box's own text does. */
const SIGNED_STATES = ['busy', 'blocked', 'scrolled', 'starting', 'exited', 'unknown'] as const;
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

function stateNamed(name: string): State {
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
      during_turn: 'a rule, or a widget below it, says `busy`',
    }).describe('It counts only where all of these hold.'),
    box_text: optionalPattern('start', "It shows only while the box's text, typed or not, matches."),
    item: optionalPattern('start', 'It lists waiting messages, and this is the mark of each.'),
    trim: optionalPattern('anywhere', 'Cut from every row of those messages.'),
    attachments: optionalPattern('anywhere', 'Its list of attachments, which count as a draft.'),
  }),
);
