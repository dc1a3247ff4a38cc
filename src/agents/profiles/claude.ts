import type { Profile } from '../profile.ts';
import { claudeTranscript } from '../transcripts/claude.ts';
import { RULE } from './common.ts';

export const claude: Profile = {
  kind: 'claude',
  label: 'Claude Code',
  version: '2.1.358',
  process: {
    names: ['claude'],
    daemon: {
      command: / (daemon run|--bg-pty-host)( |$)/,
      environment: /^CLAUDE_JOB_DIR=/,
      sessionVariable: 'CLAUDE_CODE_SESSION_ID',
    },
    paths: /\/@anthropic-ai\/claude-code\/cli[\w-]*\.[cm]?js$|\/claude\/versions\/\d[^/]*$/,
  },
  transcript: claudeTranscript,
  input: {
    submitKey: 'Enter',
    queueKey: 'Enter',
    clearKey: 'Ctrl-U',
    ifBusy: 'queue',
    pauseMs: 0,
    partialEcho: 'tail',
    markers: [
      { pattern: /^\[Pastedtext#\d+\+(\d+)lines?\]$/, counts: 'newlines' },
      { pattern: /^\[Pastedtext#\d+\]$/, counts: null, minChars: 800 },
    ],
  },
  panel: 'aboveRight',
  boxes: [
    {
      edges: { top: RULE, bottom: RULE },
      prompt: /^(?:[❯>]|(?<shell>!))(?: |$)/,
      gutter: /^ {2}/,
      overflow: /^─.* [↑↓] \d+ more/,
    },
  ],
  placeholder: {
    styles: ['dim', 'grey'],
    words:
      /^(Try ".*["…]|Press up to edit queued.*|(Once fixed, s|S)end a message( to try again)?|describe a task for a new.*|Message @\S+…)$/,
    emptyHint: { in: ['footer'], match: /\? for shortcuts/ },
  },
  footerTop: /^ {2}(-- [A-Z ]+ -- )?(⏸|⏵⏵) /,
  widgets: [
    // Text that arrives while a dialog is open lands in a box below it.
    { name: 'dialog', head: /^─{8,}$/, body: /^[ ╌]|^$/, state: 'blocked' },
    {
      name: 'menu',
      head: /^ {2}❯ \/|^ {2}[❯ ] \+ /,
      body: /^ {4}/,
      touchesBox: true,
      onlyWith: /^\/|@\S*$/,
      state: 'blocked',
      hidesHistory: true,
    },
    // A message sent during a compaction can be dropped with the old context.
    { name: 'compacting', head: /^[·✢✳✶✻✽*] Compacting/, body: /^ {2}/, state: 'blocked' },
    { name: 'spinner', head: /^[·✢✳✶✻✽*] (?!\S+ for \d).*(…|[Rr]etrying)/, body: /^ {2}/, state: 'busy' },
    // With prefersReducedMotion the spinner has a reply's mark, so it takes a timer or another sign of a turn.
    { name: 'compacting', head: /^● Compacting[^…]*… \(\d/, body: /^ {2}/, state: 'blocked' },
    {
      name: 'compacting',
      head: /^● Compacting[^…]*…\s*$/,
      body: /^ {2}/,
      state: 'blocked',
      duringTurn: true,
    },
    { name: 'spinner', head: /^● [^…(]+… \((?:[^()]* · )?(\d+[hm] )*\d+s\b/, body: /^ {2}/, state: 'busy' },
    { name: 'spinner', head: /^● [^…(]+…( \(|\s*$)/, body: /^ {2}/, state: 'busy', duringTurn: true },
    {
      name: 'queue',
      head: /^ {2}> /,
      body: /^(?![·✢✳✶✻✽*●⏺>❯] | {2}⎿)/,
      touchesBox: true,
      onlyWith: /^Press up to edit/,
      queue: { item: /^ {2}> / },
    },
    { name: 'tasks', head: /^ {2}(\d+\/)?\d+ tasks (done|\()/, body: /^ {2}[◼◻✔… ]/ },
    { name: 'notice', head: /^ {3,}\S|^ {2}(?!⎿)\S.*…$/, touchesBox: true },
  ],
  history: {
    user: /^[❯>] /,
    other: /^[●⏺∷✻※] |^ {2}⎿ +/,
    gutter: /^ {2}/,
    notices: [{ mark: /^∷ / }, { mark: /^ {2}⎿ /, afterEcho: true }],
    failures: [
      { kind: 'refused', match: /^(UserPromptSubmit operation blocked|Operation stopped by hook)/ },
      { kind: 'failed', match: /^(Prompt is too long|(Error: )?Error during compaction)/ },
    ],
    waiting: {
      tag: /^ {2}⎿ +Queued\b/,
      trim: /… \+\d+ lines.*$/,
      unreliable: true,
      turnEnd: /^✻ \S+ for \d|^▝▜/,
    },
  },
  endings: [
    { outcome: 'interrupted', match: /^[∷⎿] +Interrupted\b/ },
    {
      outcome: 'failed',
      match:
        /^[∷⎿] +(API Error|.*Please run \/login|Invalid API key|Credit balance|Request timed out|Prompt is too long)/,
    },
    { outcome: 'working', match: /^✻ Waiting for \d+ background/ },
    { outcome: 'none', match: /^✻ \S+ for \d/ },
  ],
  subagents: /^ {2}◯ \S|^ {2}\S.* · ↓ to manage/,
  dialogTop: /^[─▔]{8}/,
  dialog: {
    pointer: '❯',
    permission:
      /^(?:Bash command.*\n(?:[^╌]*╌+\n)?|(?:Edit|Create|Overwrite|Read) file.*\n|(?!Ask\b))(?<subject>[\s\S]*)\n(?<question>Do you want to\s+(?:proceed|make\s+this\s+edit|create|overwrite|allow\s+Claude\s+to\s+fetch)[\s\S]*)$/,
    heading: /^Ask( ·| {2}|$)|^Ready to code\?$|^Here is Claude's plan:$/,
    allow: /^Yes$/,
    always: /^Yes, (and (don.t ask|always|switch to|use auto)|allow|auto-accept|I trust|set auto)/,
    deny: /^No($|, and tell Claude)/,
    needsText: /^(Type (something|here)|Tell Claude what)/,
    overBox: true,
  },
  rules: [
    // The list below the box marks the thread in view with ●.
    { rule: 'other-thread', state: 'scrolled', in: ['footer'], match: /^(❯ )?◯ main( {2}|$)/ },
    { rule: 'other-thread', state: 'scrolled', in: ['placeholder'], match: /^Message @\S/ },
    {
      rule: 'external-editor',
      state: 'blocked',
      in: ['tail'],
      match: /^Save and close (the )?editor/,
      question: 'An external editor is open',
    },
    {
      rule: 'jump-to-bottom',
      state: 'scrolled',
      in: ['aboveBox'],
      match: /(Jump to bottom|\b\d+ new messages?)( \(\S+\))? ↓/,
    },
    {
      rule: 'transcript-view',
      state: 'scrolled',
      in: ['footer', 'tail'],
      match: /^Showing detailed transcript/,
    },
    {
      rule: 'search',
      state: 'scrolled',
      in: ['footer', 'tail'],
      match: /^⌕ |^(search prompts|no matching prompt):/,
    },
    {
      rule: 'agents-view',
      state: 'scrolled',
      in: ['footer', 'placeholder'],
      match: /enter to return|^session still running|^describe a task for a new/,
    },
    { rule: 'agents-view', state: 'scrolled', in: ['title'], match: /(^|· )claude agents$/ },
    {
      rule: 'dialog',
      state: 'blocked',
      in: ['footer', 'tail'],
      match:
        /esc to (cancel|decline|close|exit|go back)|enter to (confirm|continue|select)|↑\/↓ to navigate|^❯ \d+\. /i,
    },
    {
      rule: 'dialog',
      state: 'blocked',
      in: ['footer', 'aboveBox'],
      match: /^Send or clear your message to answer/,
    },
    {
      rule: 'focus-elsewhere',
      state: 'blocked',
      in: ['footer'],
      match: /· enter to view\b|^↑\/↓ to select|^❯ [●◯] /i,
      question: 'The footer has the focus',
    },
    { rule: 'survey', state: 'blocked', in: ['aboveBox'], match: /^1: Bad +2: Fine|\b0: Dismiss$/ },
    {
      rule: 'usage-limit',
      state: 'blocked',
      in: ['latest'],
      match: /^[⎿∷] .*(hit your [\w -]*limit|limit reached|out of extra usage)/i,
    },
    {
      rule: 'interrupt-hint',
      state: 'busy',
      in: ['footer'],
      match: /esc to interrupt|· esc( to?( i\w*)?)? ?…/,
    },
    // A draft, vim mode or a narrow pane takes that hint away.
    {
      rule: 'muted-prompt',
      state: 'busy',
      in: ['mutedPrompt'],
      match: /^[❯>]/,
      unless: { in: ['footer'], match: /\? for shortcuts/ },
    },
    { rule: 'queue', state: 'busy', in: ['placeholder'], match: /^Press up to edit queued/, queued: true },
  ],
};
