import type { BoxShape, Profile } from '../profile.ts';
import { codexTranscript } from '../transcripts/codex.ts';
import { RULE } from './common.ts';

// The status line quotes the user's first message and can wrap, so footer patterns skip it and are anchored.
const STATUS_LINE = / · [~/]/;
const BOX: BoxShape = { prompt: /^(?:[›»]|(?<shell>!))(?: |$)/, gutter: /^ {2}/ };

export const codex: Profile = {
  kind: 'codex',
  label: 'Codex',
  version: '0.177.3',
  process: {
    names: ['codex'],
    daemon: {
      command: / app-server( |$)/,
      environment: /^PATH=.*\/app-server-daemon\//,
      sessionVariable: 'CODEX_THREAD_ID',
    },
    paths: /(^|\/)codex-(x86_64|aarch64)-[\w-]+$/,
  },
  transcript: codexTranscript,
  input: {
    submitKey: 'Enter',
    // Enter would cut the reply short.
    queueKey: 'Tab',
    clearKey: 'Ctrl-U',
    ifBusy: 'queue',
    pauseMs: 0,
    partialEcho: 'tail',
    markers: [{ pattern: /^\[PastedContent(\d+)chars\](?:#\d+)?$/, counts: 'chars' }],
  },
  panel: 'right',
  cursorShowsFocus: true,
  boxes: [
    { ...BOX, edges: { top: RULE, bottom: RULE }, scrollMark: /[↑↓]$/ },
    // With no edges, only its footer tells it from an echo or from the pointer of a dialog.
    {
      ...BOX,
      footerInGutter: true,
      before:
        /^ {2}\S.* · ([~…]|\/\S)|^ +(← for agents|\? for shortcuts|esc to interrupt|tab to queue|\d+% context left)/,
      notBelow: /^\S/,
      maxShare: 0.6,
    },
    // tui.status_line can hold anything. A dialog's last paragraph names its keys, and this footer does not.
    {
      ...BOX,
      prompt: /^(?:[›»]|(?<shell>!))(?: (?!\d+\. )|$)/,
      footerInGutter: true,
      before: /^ {2}/,
      notBelow: /^\S|(^ +|[·|] )(Press )?(enter|esc(?! to interrupt)) /,
      maxShare: 0.6,
    },
  ],
  placeholder: { styles: ['dim', 'grey'], words: /^Ask (Codex to do anything|a follow-up question)$/ },
  widgets: [
    { name: 'compacting', head: /^([•◦] )?Compacting.*\(\d/, body: /^ {2}/, state: 'blocked' },
    {
      name: 'spinner',
      // With tui.animations off, it has no mark.
      head: /^[•◦] .*\((\d+[hm] )*\d+s( •|…|$)|^[^\s›■].*\((\d+[hm] )*\d+s • esc/,
      body: /^ {2}|^(•|esc|to|interrupt\))/,
      state: 'busy',
    },
    {
      name: 'queue',
      head: /^• (Queued follow-up|Messages to be submitted)/,
      body: /^ {2}/,
      state: 'busy',
      queue: { item: /^ {2}↳ /, trim: /^ +\S+( \+ \S+)? edit last queued.*|^ +(queued )?message$/ },
    },
    {
      name: 'menu',
      head: /^› \//,
      body: /^ {2}/,
      touchesBox: true,
      onlyWith: /^\//,
      state: 'blocked',
      hidesHistory: true,
    },
    {
      name: 'menu',
      head: /^ {2}.*(enter(\/tab)?( to)? insert|esc( to)? close)/,
      body: /^ {2}/,
      touchesBox: true,
      state: 'blocked',
      hidesHistory: true,
    },
    { name: 'notice', head: /^ +\S/, touchesBox: true },
  ],
  history: {
    user: /^› /,
    other: /^[•◦▸✗✓✔⚠] |^(?=■ )|^ {2}(?=Worked for )|^ {4}▸ /,
    notices: [
      { mark: /^• (?!■)/, notDim: true },
      { mark: /^■ /, afterEcho: true, last: true },
    ],
    failures: [
      { kind: 'refused', match: /^(Blocked by hook|Hook stopped)$/ },
      // A failed compaction shows only the server's error, which can say anything.
      { kind: 'failed', match: /^■ (?!Conversation interrupted)/ },
    ],
    gutter: /^ {2}/,
    header: { rows: 1, match: /^› / },
  },
  endings: [
    { outcome: 'interrupted', match: /^■ Conversation interrupted/ },
    { outcome: 'failed', match: /^■ / },
    { outcome: 'none', match: /^Worked for [\d<]/ },
  ],
  dialogTop: /^ {2}(Would you like to|Do you want to|Where should)/,
  dialog: {
    pointer: '›',
    top: /^ {2}(Would you like to|Do you want to|Where should|Folder access|Hooks need review|Question \d+\/)/,
    permission:
      /^(?<question>Would you like to\s+(?:run|make)\s[^?]*\?)\n(?:(?<=command\?\n)[\s\S]*?\n\$ )?(?<subject>[\s\S]*)$/,
    // The lower heading may be a line of the command, which hides the lines above it.
    cut: /^ {2}Would you like to (run|make)[\s\S]*^ {2}Would you like to (run|make)/m,
    allow: /^Yes, proceed \(y\)$/,
    always: /^Yes, and don't ask again|^Trust /,
    deny: /^No\b.*\(esc\)$/,
  },
  rules: [
    // In a narrow pane a side chat fills the screen, under a row of tabs.
    { rule: 'other-thread', state: 'scrolled', in: ['topRow'], match: /^[^›•].* × .*\+ +›$/ },
    { rule: 'other-thread', state: 'scrolled', in: ['placeholder'], match: /^Ask a follow-up question/ },
    {
      rule: 'other-thread',
      state: 'scrolled',
      in: ['footer'],
      match: /(^|· )Side from main thread|^Viewing sub-agent/,
    },
    // The status line ends with the thread's name, which alone has no colour: `Main [default]`, or a subagent's.
    {
      rule: 'other-thread',
      state: 'scrolled',
      in: ['plainFooter'],
      match: /▒ · (?!Main\b)[A-Z]\w+( the \w+)?( \[[^\]]+\])?($| [←?▒]| esc | tab )/,
    },
    // While a panel has the keys, the box loses its placeholder.
    {
      rule: 'panel-focused',
      state: 'scrolled',
      in: ['box'],
      match: /^[›»]$/,
      unless: { in: ['box'], match: /[^›»\s]/ },
    },
    // It lies over the box, and leaves the cursor there.
    {
      rule: 'popup',
      state: 'blocked',
      in: ['footer', 'tail'],
      match: /\b(esc · close|n · new|d · delete)\b/,
      question: 'A popup is open',
    },
    { rule: 'activity-view', state: 'scrolled', in: ['footer', 'tail'], match: /^↑ previous · ↓ next/ },
    {
      rule: 'external-editor',
      state: 'blocked',
      in: ['footer', 'tail'],
      match: /^Save and close external editor/,
      question: 'An external editor is open',
    },
    { rule: 'back-to-bottom', state: 'scrolled', in: ['aboveBox'], match: /↓ Back to bottom · esc$/ },
    {
      rule: 'back-to-bottom',
      state: 'scrolled',
      in: ['footer'],
      skip: STATUS_LINE,
      match: /^enter\/esc latest/,
    },
    {
      rule: 'transcript-view',
      state: 'scrolled',
      in: ['footer', 'tail'],
      match: /^Browsing( transcript)? · |^↑\/↓ to scroll|^q close/,
    },
    { rule: 'search', state: 'scrolled', in: ['footer', 'tail'], match: /^(reverse-i-search|Find):/ },
    { rule: 'agents-view', state: 'scrolled', in: ['tail'], match: /^\? help · esc back/ },
    {
      rule: 'dialog',
      state: 'blocked',
      in: ['tail'],
      match:
        /\benter (to )?(confirm|select|continue|submit|accept|open)|\besc (to )?(cancel|back|skip|dismiss)|^› \d+\. /,
    },
    { rule: 'dialog', state: 'blocked', in: ['footer'], match: /^› \d+\. |^Press enter to confirm or esc/ },
    { rule: 'dialog', state: 'blocked', in: ['title'], match: /^\[ . \] Action Required/ },
    {
      rule: 'usage-limit',
      state: 'blocked',
      in: ['latest'],
      match: /^■ .*(hit your usage limit|usage limit reached|out of credits)/i,
    },
    // The box is drawn before the session is ready, and the status line after.
    {
      rule: 'no-status-line',
      state: 'starting',
      in: ['footer'],
      match: /^\? for shortcuts$/,
      unless: { in: ['screen'], match: /^• | ·( |$)/ },
    },
    {
      rule: 'interrupt-hint',
      state: 'busy',
      in: ['footer'],
      skip: STATUS_LINE,
      match: /(^|(←|agents) · )esc to interrupt|^tab to queue/,
    },
    { rule: 'title-spinner', state: 'busy', in: ['title'], match: /^[⠁-⣿] / },
  ],
};
