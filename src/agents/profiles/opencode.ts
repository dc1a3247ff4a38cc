import type { BoxShape, Profile } from '../profile.ts';
import { opencodeTranscript } from '../transcripts/opencode.ts';
import { SHELL_MODE } from './common.ts';

const BAR = /^ *┃(?: {2}| *$)/;

const BOX: BoxShape = { padding: /^ *┃$/, prompt: BAR, gutter: BAR, notBelow: /^ {2}┃/, maxRows: 6 };

export const opencode: Profile = {
  kind: 'opencode',
  label: 'opencode',
  version: '1.19.5',
  process: { names: ['opencode', '.opencode'] },
  transcript: opencodeTranscript,
  input: {
    submitKey: 'Enter',
    queueKey: 'Enter',
    clearKey: 'Ctrl-U',
    // Enter approves a dialog.
    ifBusy: 'inbox',
    keepsDroppedQueue: true,
    pauseMs: 0,
    partialEcho: 'tail',
    markers: [
      { pattern: /^\[Pasted~(1)lines\]$/, counts: 'lines', minChars: 150 },
      { pattern: /^\[Pasted~([2-9]|\d\d+)lines?\]$/, counts: 'lines' },
    ],
  },
  pageEdge: /^ {2}╹▀+ {2}|^ {2}┃.* enter confirm {4}|^ {3}\S.* {2}\S+ commands {2}(?= +• OpenCode)/,
  boxes: [
    { ...BOX, edges: { bottom: /^ *╹▀{8,}$/ } },
    // A theme with a transparent box draws no bottom edge, so the caption ends it.
    { ...BOX, edges: { bottom: /^ *┃ {2}(\S.* · \S|Shell$)/ }, before: /^ {3,}[^\s┃╹]/, notBelow: /^ *[┃╹]/ },
  ],
  placeholder: {
    styles: [],
    words: /^(Ask anything|Run a command)(…|\.\.\.)/,
    colourOf: /(?<=ctrl\+p )commands/,
  },
  widgets: [
    { name: 'menu', head: /^ *┃ \S.*┃$/, touchesBox: true, state: 'blocked', hidesHistory: true },
    { name: 'compacting', head: /^ {3}▣ +Compaction · [^·]*$/, duringTurn: true, state: 'blocked' },
  ],
  history: {
    // The bar runs down the whole echo, from one row above its text.
    user: /^┃ {2}/,
    lead: [/^$/, /^┃$/],
    other: /^ {3}(▣ +)?/,
    gutter: /^┃ {0,2}/,
    inset: true,
    // A compaction that ran to its end also gives the time that it took.
    failures: [{ kind: 'failed', match: /^Compaction · [^·]*$/ }],
    notices: [{ mark: /^ {3}▣/, last: true, causeAbove: true }],
    waiting: { tag: /^┃ {3}QUEUED$/ },
  },
  dialogTop: /^ {2}┃/,
  dialog: {
    buttons: /(?<= {2})(Allow once|Allow always|Reject|Confirm|Cancel)(?= {2}|$)/,
    permission: /^△ (?<question>Permission required)\n(?: *# .*\n+\$ | *→ )?(?<subject>[\s\S]*)$/,
    // The dialog grows to 14 rows, and then drops the rest with no sign.
    cut: /△ (?=(?:.*\n){13})[\s\S]*\S\n{1,3} *Allow once/,
    allow: /^Allow once$/,
    always: /^(Allow always|Confirm)$/,
    deny: /^Reject$/,
  },
  rules: [
    { ...SHELL_MODE, in: ['footer'], match: /\besc exit shell mode/ },
    { ...SHELL_MODE, in: ['box'], match: /┃ {2}Shell ╹/ },
    { rule: 'other-thread', state: 'scrolled', in: ['tail'], match: /^┃ .*\bParent \S+ +(┃ +)?Prev\b/ },
    // A picker floats over the conversation, with `esc` at the end of its heading.
    { rule: 'dialog', state: 'blocked', in: ['overlay'], match: /\S {3,}esc( {4}|$)/ },
    {
      rule: 'dialog',
      state: 'blocked',
      in: ['tail'],
      match: /^┃.*(△ |Allow once|enter (confirm|submit|toggle)|esc dismiss|⇆ )/,
    },
    // At its end, a conversation shows a turn's summary or a barred block.
    {
      rule: 'more-below',
      state: 'scrolled',
      in: ['latest'],
      match: /\w/,
      unless: { in: ['latest'], match: /^[▣┃]/ },
    },
    { rule: 'spinner', state: 'busy', in: ['footer'], match: /^[■⬝]{4}|^\[⋯\]|\besc (again to )?interrupt/ },
  ],
  endings: [
    { outcome: 'interrupted', match: /^▣ .* · interrupted$/ },
    // Only a turn that came to an answer is given its duration.
    { outcome: 'none', match: /^▣ .* · (\d[\d.]*(ms|[smhd]) ?)+$/ },
    // An error or a refused tool.
    { outcome: 'unknown', match: /^▣ / },
  ],
};
