import * as z from 'zod';
import { compilePattern, flag, named, optionalPattern, pattern, table } from './fields.ts';

const notice = table({
  match: pattern('start').describe('Its first row as drawn.'),
  not_dim: flag('A reply has the same mark, but dim.'),
  after_echo: flag('Nothing lies between it and an echo.'),
  between: optionalPattern('start', 'Other notices that may lie between all the same.'),
  cause_above: flag('Its cause stands above it, drawn like an echo.'),
  last: flag('It counts only at the end of the conversation, while no turn runs.'),
});

const waiting = table({
  tag: pattern('start').describe('The row below a waiting message.'),
  suffix: optionalPattern('end', "The same, in a layout that puts it after the message's words."),
  trim: optionalPattern('anywhere', 'Cut from every row.'),
  turn_end: optionalPattern(
    'start',
    'If the tag can be missing: the last row of a turn. The echo after it is not waiting.',
  ),
});

export const history = table({
  echo: z
    .string()
    .meta({ place: 'start' })
    .transform((written, context) => (written === '' ? null : compilePattern(written, 'start', context)))
    .describe(
      'The mark before a sent message. The default is the first prompt. With `""`, any paragraph may be one.',
    ),
  other: optionalPattern('start', 'The marks of replies, tools and notices.'),
  gutter: pattern('start').prefault('  ').describe('Each further row of a message, up to its text.'),
  margin: optionalPattern('end', 'Scrollbars and borders.'),
  rows_above: z
    .array(pattern('start'))
    .default([])
    .describe('The rows just above an echo, if its mark is not enough.'),
  shaded: flag('Echoes can have a background colour. Where one has, a row without it is no echo.'),
  clock: optionalPattern(
    'end',
    "The time on each message's first row, if echoes and replies are indented alike.",
  ),
  thumb: optionalPattern(
    'end',
    "A scrollbar's thumb. Above the last row, it shows that the view is scrolled.",
  ),
  header: optionalPattern('start', 'A row that is pinned to the top of the screen.'),
  header_rows: z.int().positive().default(1).describe('How far down that row can be.'),
  inset: flag('The whole screen is indented as far as the box is. Write patterns without that indent.'),
  refused: optionalPattern(
    'start',
    'The first row, without its mark, of a notice that a hook refused the prompt.',
  ),
  failed: optionalPattern('start', 'The same, where no turn came of the prompt for another reason.'),
  notices: named(notice).describe(
    'How `refused` and `failed` are drawn. The same words in a reply do not count.',
  ),
  waiting: waiting.optional().describe('For an agent that draws waiting messages like echoes.'),
}).transform(({ refused, failed, ...history }) => ({
  ...history,
  failures: [
    ...(refused ? [{ kind: 'refused' as const, match: refused }] : []),
    ...(failed ? [{ kind: 'failed' as const, match: failed }] : []),
  ],
}));

export const endings = named(
  table({
    match: pattern('start').describe('Its first row, with its mark and without its indent.'),
    opens_entry: flag("Its mark must stand where a message's does, since a reply can have it as a bullet."),
    styled: flag('Its last word must have a colour or be dim, since a reply can look the same.'),
  }),
  ['failed', 'interrupted', 'unknown', 'working', 'none'],
);
