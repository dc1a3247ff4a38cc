import type { BoxShape, Profile } from '../profile.ts';
import { geminiTranscript } from '../transcripts/gemini.ts';
import { RULE, SHELL_MODE } from './common.ts';

const BOX: BoxShape = {
  prompt: /^ (?:[>*!]|\(r:\))(?: |$)/,
  gutter: /^ {3}/,
  // An echo is drawn just like the box, but never under the status rule.
  under: /^─{8}/,
  notBelow: /^ ?[╭│╰✦]/,
  maxRows: 10,
};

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
    { ...BOX, edges: { top: /^▄{8,}$/, bottom: /^▀{8,}$/ } },
    // With 256 colours, the box has a background colour and no edges.
    { ...BOX, after: /^$/, footerInGutter: true, before: /^ {1,2}\S|\S {3}/ },
    { ...BOX, after: /^$/ },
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
  placeholder: { styles: [], words: /^(Type your (message|shell command)|Press '(i|Esc)' for [A-Z]+ mode)/ },
  widgets: [
    { name: 'status', head: /^─{8,}$/, body: /^ |^$/ },
    { name: 'compacting', head: /^ ?[⠁-⣿] Compressing/, body: /^ /, state: 'blocked' },
    { name: 'spinner', head: /^ ?[⠁-⣿] /, body: /^ /, state: 'busy' },
    {
      name: 'queue',
      head: /^ {2}Queued \(press ↑ to edit\):$/,
      body: /^ {4}/,
      duringTurn: true,
      queue: { item: /^ {4}(?!\.\.\. \(\+\d)/, trim: /^ *\.\.\. \(\+\d+ more\)$/ },
    },
    { name: 'notice', head: /^ (?!> )\S|^ {3,}\? for shortcuts$/ },
  ],
  history: {
    user: /^ ?> /,
    other: /^[✦✕ℹ⚠]\ufe0f? |^ ?(?=╭)/,
    gutter: /^ {2,3}/,
    margin: /^[▄▀]{8,}.*| [▄▀█]$/,
    thumb: / [▄▀█]$/,
  },
  dialogTop: /^ ?╭/,
  rules: [
    SHELL_MODE,
    { rule: 'search', state: 'scrolled', in: ['prompt'], match: /\(r:\)/ },
    { rule: 'menu', state: 'blocked', in: ['footer'], match: /^\(\d+\/\d+\)$|\[Agent\]$/ },
    { rule: 'dialog', state: 'blocked', in: ['tail'], match: /^│ +● +\d+\. |^│.*\b(Esc|Enter) to [a-z]/ },
    { rule: 'dialog', state: 'blocked', in: ['tail'], match: /^│ +\d+\. .*\(esc\)|^│ +[2-9]\. \S/ },
    { rule: 'dialog', state: 'blocked', in: ['title'], match: /^✋ +Action Required/ },
    { rule: 'usage-limit', state: 'blocked', in: ['latest'], match: /^✕ .*(usage limit|daily quota)/i },
    { rule: 'title-working', state: 'busy', in: ['title'], match: /^[✦⏲] / },
  ],
};
