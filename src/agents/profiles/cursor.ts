import type { BoxShape, Profile } from '../profile.ts';

const BARE: BoxShape = {
  prompt: /^ {2}(?:→|(?<shell>!))(?: |$)/,
  gutter: /^ {4}/,
  margin: / {2}ctrl\+c to stop$/,
  // Its prompt is also the pointer of its dialogs, and a reply can start a row with one.
  notBelow: /^ *[┌╭━│▄▀]/,
  maxRows: 6,
};

export const cursor: Profile = {
  kind: 'cursor',
  label: 'Cursor',
  version: '2026.10.01',
  process: {
    names: ['cursor-agent'],
    paths: /\/cursor-agent\/versions\/[^/]+\/index\.js$/,
    alias: { name: 'agent', proof: /(^|\/)cursor-agent(\/|$)/ },
  },
  input: {
    submitKey: 'Enter',
    queueKey: 'Enter',
    clearKey: 'Ctrl-U',
    ifBusy: 'queue',
    // An Enter right behind the text leaves it in the box, to be sent again with the next message.
    pauseMs: 100,
    partialEcho: 'tail',
    markers: [{ pattern: /^\[Pastedtext#\d+\+(\d+)lines?\]$/, counts: 'lines', minChars: 800 }],
    keepsSentText: true,
  },
  boxes: [
    { ...BARE, edges: { top: /^ ?▄{8,}$/, bottom: /^ ?▀{8,}$/ } },
    {
      ...BARE,
      edges: { top: /^ ?┌─+┐$/, bottom: /^ ?└─+┘$/ },
      prompt: /^ ?│ → /,
      gutter: /^ ?│ {3}/,
      margin: /( {2}ctrl\+c to stop )?│$/,
    },
    { ...BARE, after: /^$/, before: /^ {2,3}\S/ },
  ],
  placeholder: {
    styles: ['dim', 'grey'],
    words: /^(Plan, search, build anything|Add a follow-up)( ctrl\+c to stop)?$/,
  },
  widgets: [
    { name: 'spinner', head: /^ ?[⠀-⣿]{1,2} \S/, body: /^ {2}|^\s*$/, state: 'busy' },
    { name: 'spinner', head: /^ {2}[⬡⬢] \w+ing\b/, touchesBox: true, state: 'busy' },
    {
      name: 'queue',
      head: /^ ?(┌─ follow-ups|│ ○ )/,
      body: /^ ?[│└]/,
      state: 'busy',
      queue: { item: /^ ?│ ○ /, trim: /^ ?│ (?! ).*|^ ?└.*|^ ?│/ },
    },
  ],
  history: {
    user: null,
    other: /^ {2}[⬡⬢] |^ {2}│ /,
    gutter: /^ │ |^ {2}/,
    margin: /│$|^ *[┌└]─+[┐┘]$/,
  },
  endings: [{ outcome: 'failed', match: /^Error: /, styled: true }],
  dialogTop: /^ {0,2}[┌╭━]/,
  dialog: {
    pointer: '→',
    // The command has a box of its own, just above the one that asks.
    top: /^ {0,2}[┌│└╭━]/,
    permission: /^\$ (?<subject>[\s\S]*)\n└─+┘\n┌─+┐\n *(?<question>Run this command\?)/,
    allow: /^Run (\(once\) )?\(y\)( \(enter\))?$/,
    always: /allowlist|^Auto-run|^Run Everything/,
    deny: /^(Reject|Skip) \(esc or \w\)$/,
  },
  rules: [
    { rule: 'resume-hint', state: 'exited', in: ['footer', 'tail'], match: /^To resume this session:/ },
    { rule: 'menu', state: 'blocked', in: ['footer'], match: /^→ \S/ },
    {
      rule: 'dialog',
      state: 'blocked',
      in: ['footer', 'tail'],
      match:
        /↑\/↓ (to navigate|option)|arrow keys to|Esc to (skip|cancel)|\((esc or \w|\w or esc)\)|→ [^→]*\(y\)|\[q\] Quit/,
    },
    {
      rule: 'dialog',
      state: 'blocked',
      in: ['box', 'tail'],
      match: /^(│ +)?→ Tell the agent what to do|\((esc or \w|\w or esc)\)$/,
    },
    { rule: 'stop-hint', state: 'busy', in: ['box'], match: /^(│ )?→ Add a follow-up +ctrl\+c to stop/ },
  ],
};
