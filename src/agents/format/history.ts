import * as z from 'zod';
import {
  compilePattern,
  faintStyle,
  flag,
  named,
  optionalPattern,
  pattern,
  rowPatterns,
  table,
  words,
} from './fields.ts';

const notice = table({
  match: pattern('start').describe('Its first row as drawn.'),
  only: words({
    not_dim: 'its mark is not dim, as the same mark of a reply is',
    after_echo: 'nothing lies between it and an echo',
    last: 'it ends the conversation, and no turn runs',
  }).describe('It counts only where all of these hold.'),
  between: optionalPattern('start', 'With `after_echo`: other notices that may lie between all the same.'),
  cause_above: flag("The notice's cause stands above it, drawn like an echo."),
});

const waiting = table({
  tag: pattern('start').describe('The row below a waiting message.'),
  suffix: optionalPattern('end', "The tag, in a layout that puts it after the message's words."),
  grey_mark: flag('During a turn, an echo at the end whose mark is grey is waiting, with or without a tag.'),
  trim: optionalPattern('anywhere', 'Cut from every row of a waiting message.'),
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
    .describe('The mark before a sent message. The default is the first prompt.'),
  echo_style: faintStyle.optional().describe("The style of an echo's text, where a reply has the same mark."),
  other: optionalPattern('start', 'The marks of replies, tools and notices.'),
  gutter: pattern('start').prefault('  ').describe('Each further row of a message, up to its text.'),
  margin: optionalPattern('end', 'Scrollbars and borders.'),
  above: rowPatterns('The rows just above an echo, if its mark is not enough. Written as for a box.'),
  clock: optionalPattern(
    'end',
    "The time on each message's first row, if echoes and replies are indented alike.",
  ),
  thumb: optionalPattern(
    'end',
    "A scrollbar's thumb. Above the last row, it shows that the view is scrolled.",
  ),
  header: optionalPattern('start', 'A row that is pinned to the top of the screen.'),
  inset: flag(
    'The whole screen is indented as far as the box is, and `header` can be its second row. Write patterns without that indent.',
  ),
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
  shaded: history.echo?.test('') ?? false,
  failures: [
    ...(refused ? [{ kind: 'refused' as const, match: refused }] : []),
    ...(failed ? [{ kind: 'failed' as const, match: failed }] : []),
  ],
}));

/** `cut` is an output limit or a filter. */
export const FAILURES = ['usage-limit', 'transient', 'auth', 'context', 'cut', 'empty'] as const;

export const endings = named(
  table({
    match: pattern('start').describe('Its first row, with its mark and without its indent.'),
    only: words({
      at_mark: "its mark stands where a message's does, and is no bullet in a reply",
      styled: 'its last word has a colour or is dim',
      red_mark:
        'its mark is red, and its last word is grey or red. It is then no echo, though drawn like one',
      faint_mark: 'its mark has nearly the colour of its background. It is then no echo either',
    }).describe('It counts only where all of these hold.'),
    failure: z
      .enum(FAILURES, `Write one of ${FAILURES.join(', ')}`)
      .optional()
      .describe("With `failed`: its kind. The default is what a provider's usual words in the notice tell."),
    anywhere: flag('It holds even if the turn draws more, as a warning does after which the model wraps up.'),
  }),
  ['failed', 'interrupted', 'unknown', 'working', 'none'],
);
