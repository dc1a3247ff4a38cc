import * as z from 'zod';
import type { State } from '../reading.ts';
import { REGIONS, type Region } from '../regions.ts';
import { flag, list, named, optionalPattern, pattern, table } from './fields.ts';

/** No sign can give `idle` or `draft`. Only the box's own text does. */
const SIGNED_STATES = ['busy', 'blocked', 'scrolled', 'starting', 'exited', 'unknown'] as const;
const state = z.enum(SIGNED_STATES).optional();
const regions = list(z.enum(Object.keys(REGIONS) as Region[]));

const rule = table({
  match: pattern('anywhere').describe('One trimmed row, or the rows joined by spaces, as wrapped text is.'),
  state: state.describe('The default is the name if that is a state, and otherwise `blocked`.'),
  in: regions
    .default(['above_box', 'footer', 'tail'])
    .describe('The regions to look in. The default is `above_box`, `footer` and `tail`.'),
  skip: optionalPattern('anywhere', "Rows to pass over, such as a status line with the user's own words."),
  keep_indent: flag("Rows are not trimmed, which tells the agent's own row from a reply that quotes it."),
  unless: optionalPattern('anywhere', 'The rule does not hold while this shows.'),
  unless_in: regions.optional().describe('Where to look for that. The default is `in`.'),
  question: z.string().optional().describe('What stops a send, where the screen asks nothing.'),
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
    touches: z
      .enum(['box', 'next'])
      .optional()
      .describe('No blank row parts it from the box, or the next widget.'),
    styled: flag('Its first row has a colour or is dim. The same row in plain text is part of a reply.'),
    box_text: optionalPattern('start', "It shows only while the box's text, typed or not, matches."),
    during_turn: flag('It shows only while a rule, or a widget below it, says `busy`.'),
    item: optionalPattern('start', 'It lists waiting messages, and this is the mark of each.'),
    trim: optionalPattern('anywhere', 'Cut from every row of those messages.'),
    attachments: optionalPattern('anywhere', 'Its list of attachments, which count as a draft.'),
  }),
);
