import type { Profile } from '../profile.ts';
import { qwenTranscript } from '../transcripts/qwen.ts';
import { RULE, SHELL_MODE } from './common.ts';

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
    colourOf: /\(shift \+|\? for shortcuts|Enter to steer|Ask permissions/,
    words: /^(Type your message|Press '(i|Esc)' for [A-Z]+ mode)/,
  },
  widgets: [
    { name: 'compacting', head: /^ {2}(\.[. ]{1,2}|[⠁-⣿]) +Compressing/, body: /\S/, state: 'blocked' },
    // In a narrow pane its phrase overflows into the first column.
    { name: 'spinner', head: /^ {2}(\.{1,3}|[⠁-⣿]) /, body: /\S/, state: 'busy' },
    {
      name: 'notice',
      head: /^ {2}(Ctrl\+Q to queue ·| *\.\.\. \(\+\d+ more\))/,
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
  },
  dialogTop: /^ {2}\? |^ {0,2}╭/,
  rules: [
    SHELL_MODE,
    { rule: 'search', state: 'scrolled', in: ['prompt'], match: /\(r:\)/ },
    { rule: 'menu', state: 'blocked', in: ['footer'], match: /^> \S|^\(\d+\/\d+\)$/ },
    {
      rule: 'dialog',
      state: 'blocked',
      in: ['tail'],
      match: /Waiting for user confirmation|^(│ +)?[›●] +\d+\. |^│.*\b(Esc|Enter) to [a-z]/,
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
    { rule: 'queue', state: 'busy', in: ['footer'], match: /⏳ \d+ q/, queued: true },
    { rule: 'steer-hint', state: 'busy', in: ['footer'], match: /\bEnter to steer\b/ },
    { rule: 'title-spinner', state: 'busy', in: ['title'], match: /^[◐◓◑◒]/ },
  ],
};
