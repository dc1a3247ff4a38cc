import type { Profile, Rule } from '../profile.ts';
import { qwenTranscript } from '../transcripts/qwen.ts';
import { RULE, SHELL_FOCUS, SHELL_MODE } from './common.ts';

const FOOTER_FOCUS = {
  rule: 'footer-focus',
  state: 'blocked',
  question: 'The footer has the keyboard',
} satisfies Partial<Rule>;

// Its interface has nine languages. The names of keys are the same in all of them, so the patterns rest on those.
export const qwen: Profile = {
  kind: 'qwen',
  label: 'Qwen Code',
  version: '0.24.4',
  process: { names: ['qwen'], paths: /\/qwen-code\/(dist\/|lib\/)?(cli|index)[\w-]*\.[cm]?js$/ },
  transcript: qwenTranscript,
  input: {
    submitKey: 'Enter',
    // Enter would steer the running turn.
    queueKey: 'Ctrl-Q',
    clearKey: 'Ctrl-U',
    ifBusy: 'queue',
    // An early Enter submits only the marker of a folded paste.
    pauseMs: 150,
    garblesTabs: true,
    partialEcho: 'tail',
    markers: [{ pattern: /^\[PastedContent(\d+)chars\](?:#\d+)?$/, counts: 'chars' }],
  },
  boxes: [
    { edges: { top: RULE, bottom: RULE }, prompt: /^(?:[>*!]|\(r:\))(?: |$)/, gutter: /^ {2}/, maxRows: 10 },
  ],
  placeholder: {
    styles: ['dim'],
    colourOf: /\(shift \+|\? for shortcuts|Enter to steer|Ask permissions|Ctrl\+Q|-- (INSERT|NORMAL) --/i,
    words: /^(Type your message|Press '(i|Esc)' for [A-Z]+ mode)/,
    outline: /^ {2}\S[^@]*@( \p{Script=Han}|\p{L}+\/\p{L})|^ {2}.*'i'[^']*'Esc'/u,
  },
  widgets: [
    {
      name: 'attachments',
      head: /^ {2}[^\s>][^[]{1,16}([:：] ?\[[^\]]+\.\w{3,4}\]|\[clipboard-)/,
      body: /^ {2}/,
      touchesBox: true,
      attachments: /\[.*/,
    },
    // Only its words tell it from a turn's spinner.
    {
      name: 'compacting',
      head: /^ {2}(\.[. ]{1,2}|[⠁-⣿]) +(Compress(ing|ion de l'h)|Comprimin[dt]|Chatverlauf wird k|Сжатие ист|正在[压壓][缩縮]聊|チャット履歴を圧縮)/,
      body: /\S/,
      state: 'blocked',
    },
    // In a narrow pane its phrase overflows into the first column.
    { name: 'spinner', head: /^ {2}(\.{1,3}|[⠁-⣿]) /, body: /\S/, state: 'busy' },
    {
      name: 'notice',
      head: /^ {2}(Ctrl\+Q [^·]+·| *\.\.\. \(\+\d+ [^)]+\))/,
      body: /^ {2}/,
      touchesBox: true,
    },
    // A waiting message is one bare row.
    { name: 'queue', head: /^ {2}\S/, touchesBox: true, duringTurn: true, queue: { item: /^ {2}/ } },
  ],
  history: {
    user: /^ {2}> /,
    other: /^ {2}[^\s>]\ufe0e? |^(?=╭)/,
    gutter: /^ {2,4}/,
    margin: /[│█]$/,
    thumb: /█$/,
    failures: [
      { kind: 'refused', match: /^UserPromptSubmit operation blocked/ },
      { kind: 'failed', match: /^(✗ )?Session token limit exceeded|^\[API Error: Context is too large to/ },
    ],
    notices: [{ mark: /^ {2}✕/ }],
  },
  dialogTop: /^ {2}\? |^ {0,2}╭/,
  dialog: {
    pointer: '›',
    permission:
      /^\? (?:Shell [\s\S]*?\n\n)?(?<subject>[\s\S]*)\n *(?<question>(?:Allow execution|Apply this change|Do you want to proceed)[\s\S]*)$/,
    allow: /^Yes, allow once$/,
    always: /^Always allow|^Yes, allow always/,
    deny: /^No, suggest changes/,
  },
  rules: [
    SHELL_MODE,
    { rule: 'search', state: 'scrolled', in: ['prompt'], match: /\(r:\)/ },
    { ...SHELL_FOCUS, in: ['overlay'], match: /^ {2}[^\s>◆●].* \(Focused\)( +[\dhms]+)* *[│█]?$/ },
    // The tabs of an arena or a team. The one in view has a background colour.
    {
      rule: 'other-thread',
      state: 'scrolled',
      in: ['footer'],
      match: /^Main +│ /,
      unless: { in: ['highlight'], match: /^Main$/ },
    },
    // Down moves the keyboard to the tabs, the list of subagents or the count of tasks, which swallow a paste.
    { ...FOOTER_FOCUS, in: ['footer'], match: /←\/→ switch|^↑↓ .* · Enter / },
    { ...FOOTER_FOCUS, in: ['highlight'], match: /^\d+ (local agent|shell|task|monitor|dream|workflow)/ },
    { rule: 'menu', state: 'blocked', in: ['footer'], match: /^> \S|^\(\d+\/\d+\)$/ },
    {
      rule: 'dialog',
      state: 'blocked',
      in: ['tail'],
      match: /Waiting for user confirmation|^⠏ .*\.\.\.$|^(│ +)?[›●] +\d+\. |^│.*\b(Esc|Enter|Return)\b/,
    },
    // In this mode, Enter submits the marker of a folded paste in place of its text.
    {
      rule: 'vim-normal-mode',
      state: 'blocked',
      in: ['placeholder', 'footer'],
      match: /^Press 'i' for INSERT|-- NORMAL --|\[NORMAL\]/,
      unless: { in: ['footer'], match: /-- INSERT --/ },
      question: 'The box is in vim normal mode',
    },
    { rule: 'usage-limit', state: 'blocked', in: ['latest'], match: /^✕ .*(usage limit|quota exceeded)/i },
    { rule: 'queue', state: 'busy', in: ['footer'], match: /⏳ \d+ /, queued: true },
    {
      rule: 'steer-hint',
      state: 'busy',
      in: ['footer'],
      match: /\bEnter to steer\b|\b(Enter|Return) [^·]+· Ctrl\+Q/,
    },
    { rule: 'title-spinner', state: 'busy', in: ['title'], match: /^[◐◓◑◒]/ },
  ],
  endings: [
    { outcome: 'failed', match: /^✕\ufe0e? \[API Error: / },
    { outcome: 'interrupted', match: /^●\ufe0e? Request cancelled\./ },
    // A tool that was refused.
    { outcome: 'interrupted', match: /^- \S/, opensEntry: true },
  ],
};
