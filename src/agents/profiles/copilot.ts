import type { Profile } from '../profile.ts';
import { copilotTranscript } from '../transcripts/copilot.ts';
import { RULE, SHELL_MODE } from './common.ts';

export const copilot: Profile = {
  kind: 'copilot',
  label: 'Copilot CLI',
  version: '1.0.102',
  process: { names: ['copilot'], paths: /\/@github\/copilot\/(index|npm-loader)\.js$/ },
  transcript: copilotTranscript,
  input: {
    submitKey: 'Enter',
    // Enter would move a running command to the background.
    queueKey: 'Ctrl-Q',
    clearKey: 'Ctrl-U',
    ifBusy: 'queue',
    pauseMs: 0,
    // A longer paste reaches the model as the name of a file.
    maxBytes: 20_480,
    partialEcho: 'tail',
    markers: [{ pattern: /^\[Paste#\d+-(\d+)lines?\]$/, counts: 'lines' }],
  },
  panel: 'left',
  cursorShowsFocus: true,
  shift: {
    prompt: '❯ ',
    footer: /^ (-- [A-Z]+ -- · )?(← open sidebar|[○◎◉●∙] \S.*\besc |.*(\/ commands|@ files))/,
    emptyHint: /\/ commands/,
  },
  boxes: [
    {
      edges: { top: RULE, bottom: RULE },
      // The placeholder of shell mode has no style of its own.
      prompt: /^(?:! Execute shell command|[❯!](?: |$)|\((?:failed )?reverse-i-search\))/,
      gutter: /^ {2}/,
      notBelow: /^[╭│╰]/,
      maxShare: 0.35,
    },
    // Where the terminal reports its colours, the box is shaded and has no prompt.
    {
      edges: { top: /^╻▄{8,}$/, bottom: /^╹▀{8,}$/ },
      prompt: /^┃(?: Execute shell command| \((?:failed )?reverse-i-search\)| |$)/,
      gutter: /^┃ ?/,
      notBelow: /^[╭│╰]/,
      maxShare: 0.35,
    },
  ],
  placeholder: { styles: ['dim', 'grey'], words: /^(Type @ to mention files|Message this subagent)/ },
  widgets: [
    { name: 'menu', head: /^┃ ❯ \//, body: /^┃/, onlyWith: /^\//, state: 'blocked', hidesHistory: true },
    {
      name: 'menu',
      head: /^ {2}❯ [@#]/,
      body: /^ {4}/,
      onlyWith: /[@#]\S*$/,
      state: 'blocked',
      hidesHistory: true,
    },
    {
      name: 'queue',
      head: /^ {0,3}Queued \(\d+\)/,
      body: /^ {1,5}[├└│ ]/,
      duringTurn: true,
      queue: { item: /^ +[├└] / },
    },
    { name: 'folder', head: /^ (?![❯●✗] )\S/, touchesBox: true },
  ],
  history: {
    user: /^ {1,2}❯ /,
    other: /^ (?=! )|^ [^\s❯] /,
    // A hook's refusal has only the hook's words. Its warning looks the same, but a turn follows.
    notices: [
      { mark: /^ ! /, afterEcho: true, last: true },
      { mark: /^ ✗ /, last: true },
    ],
    failures: [
      { kind: 'refused', match: /^! / },
      { kind: 'failed', match: /^Compaction Failed: / },
    ],
    gutter: /^ {3,4}/,
    margin: / \d\d?:\d\d(?<=^ {1,2}❯ .*)( [AP]M)?( +[┃█])?$|[┃█]$|^ [▄▀]{8}.*/,
    // Without colours, its thumb differs from its track.
    thumb: /█$/,
    header: { rows: 1, match: /^ +\[?Current\]? / },
    waiting: { tag: /^ {3}└ \[pending\b/, suffix: /\(pending(\s+·\s+↑\s+recall)?\)$/ },
  },
  endings: [
    { outcome: 'interrupted', match: /^[●✗] Operation (cancelled|aborted) by user/ },
    { outcome: 'failed', match: /^✗ / },
  ],
  dialogTop: /^╭/,
  dialog: {
    pointer: '❯',
    permission:
      /^(?:(?:.*\n){1,4}╭─+╮\n|\w+ file\n─+\n)?(?<subject>[\s\S]*)\n *(?<question>Do you want to\s+(?:run|edit|create|update|use)\s[\s\S]*)$/,
    allow: /^Yes$/,
    always: /^Yes, and (don't ask|approve|remember|add)/,
    escapeDenies: true,
    deny: /^No\b.*\(Esc( to stop)?\)$/,
  },
  rules: [
    { rule: 'panel-focused', state: 'scrolled', in: ['footer'], match: /^→ focus timeline/ },
    {
      rule: 'awaits-key',
      state: 'blocked',
      in: ['belowBox'],
      match: /\bany key close|\bctrl\+e text editor/,
      question: 'It waits for a key',
    },
    { rule: 'other-thread', state: 'scrolled', in: ['belowBox'], match: /(^|· )Esc back to /i },
    { rule: 'other-tab', state: 'scrolled', in: ['tail'], match: /(^|· )tab switch tabs/ },
    {
      rule: 'vim-normal-mode',
      state: 'blocked',
      in: ['belowBox'],
      match: /^-- (?!INSERT)[A-Z ]+ --/,
      question: 'The box is in vim normal mode, which drops a paste',
    },
    {
      rule: 'external-editor',
      state: 'blocked',
      in: ['tail'],
      match: /^Waiting for editor process/,
      question: 'An external editor is open',
    },
    SHELL_MODE,
    { ...SHELL_MODE, in: ['footer'], match: /(^|· )Shell( ·|$)|exit shell mode/ },
    { rule: 'search', state: 'scrolled', in: ['prompt'], match: /reverse-i-search/ },
    // At its end, the conversation leaves an empty row above the folder.
    { rule: 'more-below', state: 'scrolled', in: ['aboveBox'], match: /^[^┃█▀].*[┃█] [~/]/ },
    {
      rule: 'dialog',
      state: 'blocked',
      in: ['tail'],
      match:
        /^(│ +)?❯ \d+\. |↑\/?↓ (to )?(navigate|select)|enter (to )?(select|confirm)|esc (to )?(cancel|close|dismiss)/i,
    },
    { rule: 'compacting', state: 'blocked', in: ['belowBox'], match: /(^|-- · )[○◎◉●∙] Compacting/ },
    {
      rule: 'usage-limit',
      state: 'blocked',
      in: ['latest'],
      match: /^✗ .*(usage limit|no quota|quota exceeded)/i,
    },
    { rule: 'loading', state: 'starting', in: ['footer'], match: /^[○◎◉●∙] Loading\b/ },
    // The user's status line comes further down, and can start with a dot too.
    { rule: 'spinner', state: 'busy', in: ['belowBox'], match: /(^|-- · )[○◎◉●∙] \S/ },
    { rule: 'spinner', state: 'busy', in: ['footer'], match: /\besc (interrupt|edit prompt)/ },
  ],
};
