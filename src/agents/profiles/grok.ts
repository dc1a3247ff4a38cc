import type { Profile } from '../profile.ts';
import { grokTranscript } from '../transcripts/grok.ts';

export const grok: Profile = {
  kind: 'grok',
  label: 'Grok',
  version: '1.0.41',
  process: {
    names: ['grok'],
    paths: /\/\.grok\/(bin|downloads)\/(agent|grok-[^/]+)$|(^|\/)grok-\d+\.\d+\.\d+[\w-]*$/,
  },
  transcript: grokTranscript,
  input: {
    submitKey: 'Enter',
    queueKey: 'Enter',
    clearKey: 'Ctrl-U',
    // Enter approves a dialog, and the default answer is "always".
    ifBusy: 'inbox',
    pauseMs: 0,
    maxBytes: 96_000,
    partialEcho: 'head',
    markers: [
      { pattern: /^\[Pasted:(\d+)lines?\]$/, counts: 'lines' },
      { pattern: /^\[Pasted:([\d.]+)KB\]$/, counts: 'kilobytes' },
    ],
  },
  cursorShowsFocus: true,
  boxes: [
    {
      edges: { top: /^ {0,2}╭─[^│]*╮$/, bottom: /^ {0,2}╰─[^│]*╯$/ },
      prompt: /^ {0,2}│ (?:❯|(?<shell>[!?#])) /,
      gutter: /^ {0,2}│ {3}/,
      margin: /([▁-█] )?│$/,
      notBelow: /^\s*[┃│]/,
      overflow: /[▁-█] │$/,
    },
    // The layout of `grok --minimal`.
    {
      prompt: /^(?:❯|(?<shell>!))(?: |$)/,
      gutter: /^ {2}/,
      before: /^\S.* · [\d.]+[KM]? \/ [\d.]+[KM]|^\S.* · ctrl\+o transcript$/,
      notBelow: /^\s*┃|\([●○]\)/,
      history: { user: /^❯ /, other: /^(?=\S)/, gutter: /^ {2}/, clock: undefined, header: undefined },
    },
  ],
  placeholder: {
    styles: ['dim', 'italic'],
    words: /^Build anything$/,
    emptyHint: { in: ['footer'], match: /^Tab\/→:accept suggestion/ },
  },
  widgets: [
    { name: 'menu', head: /^─{8,}$/, touchesBox: true, state: 'blocked', hidesHistory: true },
    { name: 'more-below', head: /^ {8,}▼$/, state: 'scrolled' },
    { name: 'paste-preview', head: /╭─+╮/, body: /[│╰]/, onlyWith: /\[Pasted/ },
    { name: 'compacting', head: /^( {2})?[⠁-⣿] Compacting/, state: 'blocked' },
    { name: 'spinner', head: /^( {2})?[⠁-⣿] \S|^ {2}\S.*\[stop\]$/, state: 'busy' },
    { name: 'queue', head: /^ {2}#\d+ /, queue: { item: /^ {2}#\d+ /, trim: /\(\+\d+ lines?\)$/ } },
    { name: 'side-answer', head: /^╭─ \/btw /, body: /^[│╰]/ },
    { name: 'notice', head: /^ \S|^minimal · / },
  ],
  history: {
    user: /^ {3}❯ /,
    other: /^ {3}◆ |^┃ +|^ {3}(?=Worked for \d|⚠ Prompt blocked)/,
    // A turn goes on after the compaction before it has failed.
    notices: [
      { mark: /^ *⚠ /, afterEcho: true },
      { mark: /^┃ /, last: true },
    ],
    failures: [
      { kind: 'refused', match: /^⚠ Prompt blocked by / },
      { kind: 'failed', match: /^Compaction failed - / },
    ],
    gutter: /^ {3}( {2})?/,
    margin: /[▁-█]$|^ {8,}▲$|(?<= {2})([▴▾─]|━━)$/,
    clock: / {2}\d\d?:\d\d( [AP]M)?$/,
    header: { rows: 2, match: /^ ?\S/ },
    inset: true,
  },
  endings: [
    { outcome: 'interrupted', match: /^Turn cancelled\b.* in \d/ },
    { outcome: 'failed', match: /^┃ |^Turn failed in \d/ },
    { outcome: 'none', match: /^Worked for \d/ },
  ],
  dialogTop: /^ {0,2}┃/,
  dialog: {
    pointer: '●',
    permission:
      /^(?=(?<question>.+))(?:Allow Edit to |.+\n?)(?<subject>[\s\S]*?)(?:\n?← → .*|\?(?<=^Allow Edit to [\s\S]*))?$/,
    // In a low pane it leaves the command out, and its key hints offer to expand it.
    cut: /\d:select .*Ctrl\+f|\n\n.+\n *← → /,
    allow: /^Yes(, proceed)?$/,
    always: /^Always allow|^Yes, (and don't ask|allow all)/,
    deny: /^No, reject/,
  },
  rules: [
    // Its box starts a new agent, or answers another one.
    {
      rule: 'agents-view',
      state: 'scrolled',
      in: ['footer'],
      match: /(^|│ +)(Enter:create|Tab:list|\?:shortcuts)/,
    },
    {
      rule: 'multiline-mode',
      state: 'blocked',
      in: ['box'],
      match: /^╰─.*[─ ]multiline ─╯$/,
      question: 'Multiline mode is on, so Enter would not send',
    },
    { rule: 'other-thread', state: 'scrolled', in: ['tail'], match: /^│ +q\/Esc:back/ },
    // A modal leaves the box and its hints drawn.
    { rule: 'modal', state: 'blocked', in: ['unfocused'], match: /^└─+┘/, question: 'A modal is open' },
    { rule: 'block-viewer', state: 'scrolled', in: ['tail'], match: /^Esc:close +│ +Enter:quote/ },
    // The key hints are those of whatever has the focus, and the box stays drawn without it.
    {
      rule: 'focus-elsewhere',
      state: 'scrolled',
      in: ['footer'],
      match: /^\S+:[a-z]/,
      unless: {
        in: ['footer'],
        match: /^(Enter:(send|queue)|Shift\+Tab:mode|Tab\/→:accept)|│ +Shift\+Tab:mode/,
      },
    },
    {
      rule: 'dialog',
      state: 'blocked',
      in: ['tail'],
      match: /^(┃ +)?\d \([●○]\) |^\S+:select\b|^Yes, proceed +y$|↑↓ nav|└─+┘/,
    },
    { rule: 'dialog', state: 'blocked', in: ['title'], match: /^⚠ Action Required - / },
    { rule: 'usage-limit', state: 'blocked', in: ['latest'], match: /^┃ .*(usage limit|out of credits)/i },
    { rule: 'cancel-hint', state: 'busy', in: ['footer'], match: /Ctrl\+c:cancel|Enter:(queue|send now)/ },
  ],
};
