import type { BoxShape, Profile } from '../profile.ts';
import { geminiTranscript } from '../transcripts/gemini.ts';
import { RULE, SHELL_FOCUS, SHELL_MODE } from './common.ts';

const ANY_BOX: BoxShape = {
  prompt: /^ (?:[>*!]|\(r:\))(?: |$)/,
  gutter: /^ {3}/,
  notBelow: /^ ?[╭│╰✦]/,
  maxRows: 10,
};
// An echo is drawn just like the box, but never under the status rule.
const BOX: BoxShape = { ...ANY_BOX, under: /^─{8}/ };
// Tab, pressed twice, hides that rule.
const MINIMAL_BOX: BoxShape = { ...ANY_BOX, drawsCursor: true };
const HALF_BLOCKS = { top: /^▄{8,}$/, bottom: /^▀{8,}$/ };

export const gemini: Profile = {
  kind: 'gemini',
  label: 'Gemini CLI',
  version: '0.72.0',
  process: { names: ['gemini'], paths: /\/@google\/gemini-cli\/(dist|bundle)\/[\w-]+\.[cm]?js$/ },
  transcript: geminiTranscript,
  input: {
    submitKey: 'Enter',
    queueKey: 'Tab',
    clearKey: 'Ctrl-U',
    ifBusy: 'queue',
    queueLimit: { chars: 500, lines: 5 },
    // An Enter within 60 ms of a paste becomes a newline.
    pauseMs: 150,
    completesMentions: true,
    partialEcho: 'tail',
    markers: [
      { pattern: /^\[PastedText:(\d+)lines?(?:#\d+)?\]$/, counts: 'lines' },
      { pattern: /^\[PastedText:(\d+)chars(?:#\d+)?\]$/, counts: 'chars' },
    ],
  },
  boxes: [
    { ...BOX, edges: HALF_BLOCKS },
    // With 256 colours, the box has a background colour and no edges.
    { ...BOX, after: /^$/, footerInGutter: true, before: /^ {1,2}\S|\S {3}/ },
    { ...BOX, after: /^$/ },
    { ...MINIMAL_BOX, edges: HALF_BLOCKS },
    { ...MINIMAL_BOX, after: /^$/, notBelow: /^ ?\S/ },
    // With no colours, and in older versions.
    { ...BOX, edges: { top: RULE, bottom: RULE } },
    {
      edges: { top: /^╭─+╮$/, bottom: /^╰─+╯$/ },
      prompt: /^│ (?:[>*!]|\(r:\)) /,
      gutter: /^│ {3}/,
      margin: /│$/,
      maxRows: 10,
    },
  ],
  // Several themes draw typed text in grey.
  placeholder: {
    styles: [],
    colourOf: /(?<=^ )workspace \(\/directory\)|(?<= )\/model(?= |$)/,
    words: /^(Type your (message|shell command)|Press '(i|Esc)' for [A-Z]+ mode)/,
  },
  widgets: [
    { name: 'status', head: /^─{8,}$/, body: /^ |^$/ },
    { name: 'compacting', head: /^ ?[⠁-⣿] Compressing/, body: /^ /, state: 'blocked' },
    { name: 'spinner', head: /^ ?[⠁-⣿] /, body: /^ /, state: 'busy' },
    // With `ui.showSpinner` off.
    { name: 'timer', head: /^ {0,2}\S.*\(esc to cancel, \d/, touchesNext: true, state: 'busy' },
    // The name of a hook can stay on this row after its turn.
    { name: 'hint', head: /^ *(Tip: |Executing Hook)|^ {8,}\S| {3}\? for shortcuts$/, touchesNext: true },
    {
      name: 'queue',
      head: /^ {2}Queued \(press ↑ to edit\):$/,
      body: /^ {4}/,
      duringTurn: true,
      queue: { item: /^ {4}(?!\.\.\. \(\+\d)/, trim: /^ *\.\.\. \(\+\d+ more\)$/ },
    },
    { name: 'notice', head: /^ (?!> )\S|^ {3,}\? for shortcuts$| {3}press tab twice for more$/ },
  ],
  history: {
    user: /^ ?> /,
    other: /^[✦✕ℹ⚠]\ufe0f? +|^ ?(?=╭)/,
    failures: [
      { kind: 'refused', match: /^Agent execution (blocked|stopped): / },
      // It has tried to compress the conversation first.
      { kind: 'failed', match: /^Sending this message \(\d+/ },
    ],
    // A hook that runs after the reply is reported in the same words.
    notices: [{ mark: /^[⚠ℹ]/, afterEcho: true, between: /^Hook\(s\) |^Chat history compress/ }],
    gutter: /^ {2,3}/,
    margin: /^[▄▀]{8,}.*| [▄▀█]$/,
    thumb: / [▄▀█]$/,
  },
  dialogTop: /^ ?╭/,
  // Tab gives the keyboard to a running command, or to the panel of a background one. The minimal view lists no queue.
  cannotQueue: {
    in: ['screen'],
    keepsIndent: true,
    match: /^│ [⊶⊷ ] {2}Shel|^│ [⊶⊷ ] .* to focus\) │|^┌─+┐|^\S.* {3}press tab twice for more$/,
  },
  dialog: {
    pointer: '●',
    permission:
      /^\? +(?:Shell.*\n╭─+╮\n)?(?<subject>[\s\S]*)\n(?<question>(?:Allow execution|Apply this change|Do you want to proceed)[\s\S]*)$/,
    allow: /^Allow once$/,
    always: /^Allow .*(session|future)|^Trust /,
    deny: /^No, suggest changes/,
  },
  rules: [
    SHELL_MODE,
    { ...SHELL_FOCUS, in: ['screen'], match: /^│ [⊶⊷ ] .* to unfocus\) │|^│ +\d+: .*\(Focused\)/ },
    { rule: 'selecting', state: 'scrolled', in: ['screen'], keepsIndent: true, match: /^In Copy Mode\./ },
    { rule: 'shell-running', state: 'busy', in: ['screen'], keepsIndent: true, match: /^│ [⊶⊷ ] {2}Shell / },
    { rule: 'search', state: 'scrolled', in: ['prompt'], match: /\(r:\)/ },
    { rule: 'menu', state: 'blocked', in: ['footer'], match: /^\(\d+\/\d+\)$|\[Agent\]$/ },
    { rule: 'dialog', state: 'blocked', in: ['tail'], match: /^│ +● +\d+\. |^│.*\b(Esc|Enter) to [a-z]/ },
    { rule: 'dialog', state: 'blocked', in: ['tail'], match: /^│ +\d+\. .*\(esc\)|^│ +[2-9]\. \S/ },
    { rule: 'dialog', state: 'blocked', in: ['title'], match: /^✋ +Action Required/ },
    { rule: 'usage-limit', state: 'blocked', in: ['latest'], match: /^✕ .*(usage limit|daily quota)/i },
    { rule: 'title-working', state: 'busy', in: ['title'], match: /^[✦⏲] / },
  ],
  endings: [
    { outcome: 'failed', match: /^✕ \[API Error: / },
    { outcome: 'interrupted', match: /^ℹ\ufe0f? +Request cancelled\./ },
    { outcome: 'none', match: /^ℹ\ufe0f? +This request failed\./ },
  ],
};
