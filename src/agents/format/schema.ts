import * as z from 'zod';
import { flag, list, optionalPattern, pattern, table } from './fields.ts';
import { endings, history } from './history.ts';
import { dialog, input } from './input.ts';
import { resume } from './resume.ts';
import { boxes, placeholder, REGIONS, type Region, rules, widgets } from './screen.ts';
import { transcript } from './transcript.ts';

const process = table({
  names: list(z.string().min(1))
    .default([])
    .describe('File names of the program or script, with no extension.'),
  path: optionalPattern('anywhere', 'Its path, where the file has another name.'),
  command: optionalPattern('start', 'Its file name and arguments, such as `python3 -m mytool`.'),
  helper: optionalPattern('anywhere', 'The command line of a child that is part of the agent, and no tool.'),
  daemon: table({
    command: pattern('anywhere').describe('Its command line.'),
    environment: pattern('start').describe('A `NAME=value` that only its tools have.'),
    session_variable: z.string().describe('The variable that tells a tool which conversation runs it.'),
  })
    .optional()
    .describe('A process of the same program that runs the tools and MCP servers of several agents.'),
}).refine(({ names, path, command }) => names.length > 0 || path || command, 'Give names, path or command');

const screen = table({
  panel: z
    .enum(['left', 'right', 'above_right'])
    .optional()
    .describe(
      'Where it can open a panel, behind a divider as tall as the screen. `above_right` ends at the box.',
    ),
  page_edge: optionalPattern(
    'start',
    'A row up to where a sidebar begins. All rows are cut at the lowest match.',
  ),
  litter: optionalPattern('start', 'Stray output in the margin, which is read as spaces.'),
  footer_top: optionalPattern(
    'start',
    "Its own first row below the box. The user's status line above is not read.",
  ),
  cursor_shows_focus: flag("The terminal's cursor shows in the box whenever the box has the keys."),
  idle: z
    .partialRecord(z.enum(Object.keys(REGIONS) as Region[]), pattern('anywhere'))
    .optional()
    .describe(
      'What each region shows while it is idle, as in `idle.footer = "? for help"`. An empty box is otherwise `unknown`. Rows are joined by newlines.',
    ),
  cannot_queue: optionalPattern('anywhere', 'A row that shows while the queue key would do something else.'),
  safe_queue: optionalPattern(
    'anywhere',
    'Shows in the footer while it opens no dialogs. Without it, `if_busy = "queue"` counts as `inbox`.',
  ),
  background: optionalPattern(
    'anywhere',
    'Its count of shells and other work in the background, below the box or in a widget.',
  ),
  goal: optionalPattern('anywhere', 'Shows there too, while it pursues a goal from turn to turn.'),
  tally: optionalPattern(
    'anywhere',
    'A count below the box that every completed reply changes, if an interrupt leaves no mark.',
  ),
  hides_cuts: flag(
    'It can draw a cut reply like a whole one, so one that stops in mid-sentence is `unknown`.',
  ),
  delegation: optionalPattern(
    'start',
    'A row, without its mark, by which it starts (group `starts`) or collects a subagent that nothing else shows.',
  ),
  resumes: optionalPattern(
    'anywhere',
    'At a usage limit, it will go on by itself. Matched against the notice and all rows below it, in one line.',
  ),
  subagents: optionalPattern('anywhere', 'A row that shows while subagents work in the background.'),
  tool: optionalPattern(
    'anywhere',
    'Shows that a tool is running, so that its silence is no stall where its processes are out of sight. Matched against all rows together.',
  ),
  shifted_footer: optionalPattern(
    'anywhere',
    'Its own row below a ruled box, if it does not repair a screen that has scrolled. The box is then found by the cursor. A group `empty` shows only while nothing is typed.',
  ),
});

/** The format of a profile, built in or not. Its descriptions are the reference in the manual. */
export const profileSchema = table({
  label: z.string().min(1).describe('Its name for people. The default is the kind.'),
  tested: list(z.string().min(1))
    .default([])
    .describe('The versions that it was checked against. A warning of an unknown transcript names them.'),
  boxes: boxes.describe(
    'The forms that its input box takes. The lowest on the screen wins. With no edges, a box is the last prompt and its further rows. With only `bottom`, a row of bare `gutter` pads each end of its text.\n\nA key of `[boxes]` itself holds for every form, unless the form sets it, or removes it with `false`.',
  ),
  placeholder: placeholder.prefault({}).describe('How to tell "Ask anything" from text that someone typed.'),
  rules: rules.describe(
    'Signs that give a state. With none showing, a box is `idle` or `draft`. `choose` needs a rule named `dialog`. One named `queue` shows that a message waits, and one named `usage-limit` is waited out. Every profile has one of those for the words with which providers say that a quota is used up.\n\nA rule sees rows without their indent, unless its pattern starts with `/^` and a space.',
  ),
  widgets: widgets.describe(
    'Rows above the box that are no part of the conversation. The first that fits wins. One named `menu` hides the conversation, and one named `dialog` is a dialog that leaves the keys to the box.',
  ),
  history: history.describe(
    'How it draws the conversation. If an echo has no mark, write a pattern that needs none, as in `echo = \'/^ ?/\'`, and its background colour tells it. With `echo = ""`, any paragraph may be one.',
  ),
  input: input.prefault({}).describe('How to type into it.'),
  endings: endings.describe(
    'The last thing that a turn drew, where no transcript tells how it ended. `working` waits for subagents, and `none` may follow any ending. A turn that drew nothing but a `none` failed as `empty`.',
  ),
  dialog: dialog.prefault({}).describe('How `choose` reads a dialog, while a rule named `dialog` holds.'),
  screen: screen.prefault({}).describe('The rest of its screen.'),
  process: process.describe(
    'How to tell its process. Any one match is enough. The default is a program named as the kind.',
  ),
  resume: resume.optional().describe('How `restart` brings back its conversation.'),
  transcript: transcript
    .optional()
    .describe('Its own log, where a record proves a delivery as an echo does.'),
});
