import { describe, expect, test } from 'vitest';
import { judge, LAYOUT_MS, QUIET_MS, REPORT_MS, RESUME_MS, RULES, STALE_MS } from '../../src/turns/judge.ts';
import { foldWork } from '../../src/turns/work.ts';

const end = (kind, text = '') => ({ is: 'end', kind, text, at: 2000 });
const says = (text, kind = 'message') => ({ is: 'words', kind, text, at: 1500 });
const TOOL = { is: 'tool-call' };
const RETRY = { is: 'retry', text: '503', at: 1500 };
const ANSWER = [says('Done.'), end('answered')];
const starts = (kind) => [TOOL, { is: 'task-started', task: 'a1', kind }, says('Started.'), end('answered')];
const DELEGATES = starts('subagent');
const taskEnd = (how) => ({ is: 'task-ended', task: 'a1', how });
const report = (task, kind = 'unmarked') => ({ is: 'report', kind, tasks: [task] });
const OTHER_PROMPT = { is: 'prompt', kind: 'new', text: 'other', at: 3000 };
const RESET = 9_000_000;
const LIMIT = { ...end('failed', 'Limit hit'), failure: 'usage-limit', resetsAt: RESET };
const WAKEUP = [TOOL, { is: 'task-started', task: 'w', kind: 'wakeup', dueAt: RESET }, ...ANSWER];
const RESUMES = { is: 'resumes' };
const work = (...events) => foldWork([{ is: 'prompt', kind: 'new', text: 'go', at: 1000 }, ...events])[0];

const pane = (state, rule, shown = {}, reading = {}) => ({ reading: { state, rule, ...reading }, ...shown });
const idle = (shown = {}) => pane('idle', 'empty-box', shown);
const busy = (shown = {}) => pane('busy', 'spinner', shown);
const DIALOG = pane('blocked', 'dialog', {}, { question: 'Run it?' });
const SCROLLED = pane('scrolled', 'scrollbar');
const limited = (notice, resumes = false) =>
  pane('blocked', 'usage-limit', {}, { limit: { notice, resumes } });
const withShell = (shown = {}) => idle({ ...shown, hasTasks: true });
const SHELL = pane('unknown', 'shell-has-keys');
const NO_BOX = pane('unknown', 'no-box');
const draft = (text) => pane('draft', 'text-in-box', {}, { draft: text });

const WORKING = { outcome: 'working' };
const IN_BACKGROUND = { outcome: 'working', waitsFor: 'background' };
const WAITS_OUT = { outcome: 'blocked', waitsFor: 'usage-limit', resumesAt: RESET };
const INTERRUPTED = { outcome: 'interrupted' };
const answered = (text, source = 'transcript') => ({ outcome: 'answered', answer: { text, source } });
const failed = (detail, failure = 'other') => ({ outcome: 'failed', detail, failure });
const exited = (detail = 'the agent exited') => failed(detail, 'exited');
const unknown = (detail = 'nothing shows how its turn ended') => ({ outcome: 'unknown', detail });
const SHOWN = answered('On screen.', 'screen');
const LOST = unknown('its background work never reported');
const server = { work: work(...starts('shell')), releasedShells: new Set(['a1']) };
const rested = { restedMs: LAYOUT_MS };

/** By stage and rule: facts in which that rule decides, and its verdict. */
const NEEDED = {
  closed: {
    shownNotice: [
      { isClosed: true, work: work(says('So far', 'maybe-last')), watch: { closedEnd: INTERRUPTED } },
      INTERRUPTED,
    ],
    recordedEnd: [{ isClosed: true, work: work(...ANSWER), screen: busy() }, answered('Done.')],
    command: [{ isClosed: true, work: work(), typed: '/clear' }, answered('')],
    neverSaved: [{ isClosed: true, work: work(), isLate: true }, INTERRUPTED],
    noEnd: [{ isClosed: true, work: work(TOOL) }, unknown()],
  },
  gone: {
    abortedByExit: [{ work: work(end('aborted')) }, { ...exited(), since: 2000 }],
    recordedEnd: [{ work: work(...ANSWER) }, answered('Done.')],
    suspended: [{ work: work(says('So far', 'maybe-last')), isSuspended: true }, 'no-news'],
    mayHaveEnded: [{ mayHaveEnded: true }, unknown('the agent exited')],
    exited: [{ work: work(RETRY) }, exited('the agent exited, after: 503')],
  },
  active: {
    exitedBehindWrapper: [
      { screen: SHELL, boxlessMs: QUIET_MS },
      exited('the agent exited, by the look of its pane'),
    ],
    setAside: [{ work: work(...DELEGATES, OTHER_PROMPT), screen: DIALOG }, IN_BACKGROUND],
    waitsOutLimit: [{ work: work(LIMIT, RESUMES), screen: SCROLLED, quietMs: STALE_MS }, WAITS_OUT],
    busyWithServer: [{ ...server, screen: busy(), quietMs: QUIET_MS }, answered('Started.')],
    laterEcho: [{ screen: busy({ isClosed: true, isMarkedOver: true, end: SHOWN }) }, SHOWN],
    hiddenHook: [{ work: work(...ANSWER), screen: SCROLLED, quietMs: QUIET_MS, busyAt: 9000 }, 'no-news'],
    standingEnd: [{ work: work(...ANSWER), screen: DIALOG, quietMs: LAYOUT_MS }, answered('Done.')],
    dialog: [
      { work: work(TOOL), screen: DIALOG, quietMs: STALE_MS },
      { outcome: 'blocked', waitsFor: 'dialog', detail: 'Run it?' },
    ],
    busy: [{ work: work(...ANSWER), screen: busy(), quietMs: STALE_MS - 1 }, WORKING],
  },
  resting: {
    waitsOutLimit: [{ work: work(LIMIT, RESUMES), screen: idle(), ...rested }, WAITS_OUT],
    wrappedUp: [
      { work: work(...ANSWER), screen: idle({ end: failed('Approaching', 'usage-limit') }) },
      failed('Approaching', 'usage-limit'),
    ],
    tasksAtWork: [{ work: work(...DELEGATES), screen: idle(), ...rested }, IN_BACKGROUND],
    reportDue: [{ work: work(...DELEGATES, taskEnd('reports')), screen: idle(), ...rested }, IN_BACKGROUND],
    shownTasks: [{ screen: withShell({ end: SHOWN }), ...rested }, IN_BACKGROUND],
    shownGoal: [
      { screen: pane('idle', 'empty-box', { end: SHOWN }, { hasGoal: true }), ...rested },
      IN_BACKGROUND,
    ],
    freshAnswer: [{ work: work(...ANSWER), screen: idle({ end: SHOWN }) }, 'settling'],
    recordLags: [
      { work: work(says('Half', 'maybe-last')), screen: idle({ end: SHOWN }), ...rested },
      'settling',
    ],
    uncountedReply: [{ screen: idle({ end: SHOWN }), watch: { isUncounted: true }, ...rested }, INTERRUPTED],
    unseenStream: [
      {
        screen: idle({ end: SHOWN }),
        watch: { isUncounted: true, grewUnseenAt: 0 },
        now: QUIET_MS,
        ...rested,
      },
      WORKING,
    ],
    recordedAnswer: [
      { work: work(...ANSWER), screen: idle() },
      { ...answered('Done.'), since: 2000 },
    ],
    recordedFailure: [
      { work: work(end('failed', '400')), screen: idle({ end: INTERRUPTED }), ...rested },
      failed('400'),
    ],
    settling: [{ screen: idle({ end: SHOWN }), restedMs: LAYOUT_MS - 1 }, 'settling'],
    tasksLost: [
      {
        work: work(...DELEGATES),
        screen: idle(),
        watch: { hasSeenTasks: true },
        ...rested,
        quietMs: STALE_MS,
      },
      LOST,
    ],
    shownNotice: [
      { work: work(says('Half', 'maybe-last')), screen: idle({ end: INTERRUPTED }), ...rested },
      INTERRUPTED,
    ],
    shownRefusal: [{ screen: idle({ end: SHOWN, refusal: failed('No') }), ...rested }, failed('No')],
    lastWords: [
      { work: work(says('On screen.', 'maybe-last')), screen: idle({ end: SHOWN }), ...rested },
      answered('On screen.'),
    ],
    shownAnswer: [{ screen: idle({ end: SHOWN }), ...rested }, SHOWN],
    command: [{ screen: idle(), typed: '/clear', ...rested }, answered('', 'screen')],
    neverSaved: [{ work: work(), screen: idle(), isLate: true, ...rested }, INTERRUPTED],
    takenBack: [{ work: work(), screen: draft('g\no'), typed: 'go', ...rested }, INTERRUPTED],
    mayGoOn: [{ work: work(TOOL), screen: idle(), ...rested, quietMs: QUIET_MS - 1 }, 'no-news'],
    retriesOver: [
      { work: work(RETRY), screen: idle(), ...rested, quietMs: QUIET_MS },
      failed('503', 'transient'),
    ],
    noEnd: [{ work: work(TOOL), screen: idle({ end: SHOWN }), ...rested, quietMs: STALE_MS }, unknown()],
  },
};

test.each([
  ['the same words', { end: answered('Done.', 'screen') }, {}, answered('Done.')],
  ['a failure', { end: failed('API Error') }, {}, 'settling'],
  ['nothing yet', { isBlank: true }, {}, 'settling'],
  ['other words, after a rest', { end: SHOWN }, rested, answered('Done.')],
  ['other words, long after', { end: SHOWN }, { quietMs: REPORT_MS }, answered('Done.')],
])('a recorded answer on a screen that shows %s', (_, shown, spans, verdict) => {
  expect([judge({ work: work(...ANSWER), screen: idle(shown), ...spans })]).toMatchObject([verdict]);
});

describe.each(Object.keys(RULES))('%s', (stage) => {
  test.each(Object.keys(RULES[stage]))('the rule %s is needed', (name) => {
    const [facts, verdict] = NEEDED[stage][name];
    const { [name]: _, ...others } = RULES[stage];
    expect([judge(facts)]).toMatchObject([verdict]);
    expect([judge(facts, { ...RULES, [stage]: others })]).not.toMatchObject([verdict]);
  });
});

test.each([
  [
    'words under a busy screen, however old',
    { work: work(says('So', 'maybe-last')), screen: busy(), quietMs: Infinity },
    WORKING,
  ],
  [
    'an answer under a screen that stays busy',
    { work: work(...ANSWER), screen: busy(), quietMs: Infinity },
    WORKING,
  ],
  ['subagents under a busy screen', { work: work(...DELEGATES), screen: busy(), quietMs: Infinity }, WORKING],
  [
    'subagents that the screen still lists',
    { work: work(...DELEGATES), screen: idle({ hasTasks: true }), quietMs: Infinity },
    WORKING,
  ],
  ['subagents of an agent that exited', { work: work(...DELEGATES) }, exited()],
  ['a fresh error, which may be retried', { work: work(end('failed', '503')), screen: idle() }, 'settling'],
  [
    'an error, then an answer',
    { work: work(end('failed', '503'), ...ANSWER), screen: idle() },
    answered('Done.'),
  ],
  [
    'an error, then an interrupt',
    { work: work(end('failed', '503'), end('interrupted')) },
    failed('503', 'transient'),
  ],
  [
    'a dialog soon after an error',
    { work: work(end('failed', '503')), screen: DIALOG, quietMs: QUIET_MS - 1 },
    { outcome: 'blocked' },
  ],
  [
    'an error under a usage limit',
    { work: work(end('failed', '429')), screen: limited('Limit hit'), ...rested },
    failed('usage limit: 429', 'usage-limit'),
  ],
  [
    'an old error under a later usage limit',
    { work: work(end('failed', '400')), screen: limited('Limit hit'), isClosed: true },
    failed('400'),
  ],
  [
    'an abort with the agent still there',
    { work: work(end('aborted')), screen: idle(), ...rested },
    INTERRUPTED,
  ],
  ['an abort by a suspended agent', { work: work(end('aborted')), isSuspended: true }, 'no-news'],
  ['an answer by a suspended agent', { work: work(...ANSWER), isSuspended: true }, answered('Done.')],
  [
    'a reply in chunks',
    { work: work(says('Do', 'chunk'), says('ne.', 'chunk'), end('answered')) },
    answered('Done.'),
  ],
  ['a cut reply', { work: work(says('Half', 'cut')), screen: idle(), ...rested }, INTERRUPTED],
  [
    'a scrolled view with no transcript',
    { screen: { ...SCROLLED, end: SHOWN }, quietMs: Infinity },
    'no-news',
  ],
  [
    'old last words under a scrolled view',
    { work: work(says('Done.', 'maybe-last')), screen: SCROLLED, quietMs: QUIET_MS },
    answered('Done.'),
  ],
  ['a tracked pane that has just lost its box', { screen: NO_BOX, boxlessMs: STALE_MS - 1 }, 'no-news'],
  [
    'a draft, which can hide the busy sign',
    { work: work(TOOL), screen: draft('hm'), restedMs: STALE_MS - 1 },
    'no-news',
  ],
  [
    'a long rest after the clock stepped back',
    { work: work(TOOL), screen: idle(), restedMs: QUIET_MS, quietMs: -1e6 },
    unknown(),
  ],
  ['a command that ran a tool', { work: work(TOOL), screen: idle(), typed: '/review', ...rested }, 'no-news'],
  ['a path, which is no command', { screen: idle(), typed: '/etc/hosts is wrong', ...rested }, 'no-news'],
  ['an end of an unknown kind', { work: work(says('So'), end('unknown', 'paused')) }, unknown('paused')],
  ['a turn with no words and no tool call', { work: work(end('answered')) }, { failure: 'empty' }],
  [
    'a stop hook',
    { work: work(...ANSWER, says('Now lint.'), TOOL, says('Clean.'), end('answered')) },
    answered('Done.\n\nClean.'),
  ],
  ['a broken attempt', { work: work(says('Half'), RETRY, ...ANSWER) }, answered('Done.')],
  [
    'a remark above a screen that cannot be read',
    { work: work(says('Let me run that.', 'maybe-last')), screen: NO_BOX, quietMs: STALE_MS },
    'no-news',
  ],
  [
    "an earlier task's report in mid-turn",
    { work: work(TOOL, report('b2', 'joined'), ...ANSWER), screen: idle() },
    answered('Done.'),
  ],
  [
    "an earlier task's report after a turn that left no end",
    { work: work(TOOL, says('So f'), report('b2', 'new'), ...ANSWER), isClosed: true },
    unknown(),
  ],
  [
    'the report of an earlier task',
    { work: work(...ANSWER, report('b2'), says('Other.'), end('answered')) },
    answered('Done.'),
  ],
  [
    'chatter after a compaction',
    { work: work(...ANSWER, { is: 'compaction' }, says('Nothing more.'), end('answered')) },
    answered('Done.'),
  ],
  [
    'work after a compaction',
    { work: work(...ANSWER, { is: 'compaction' }, TOOL), screen: idle(), ...rested },
    'no-news',
  ],
  [
    'a shell that no footer shows',
    {
      work: work(...starts('shell')),
      screen: idle(),
      watch: { hasSeenTasks: true },
      ...rested,
      quietMs: Infinity,
    },
    IN_BACKGROUND,
  ],
  [
    'subagents that no screen shows',
    { work: work(...DELEGATES), screen: idle(), ...rested, quietMs: Infinity },
    IN_BACKGROUND,
  ],
  [
    'a wake-up',
    { work: work(...WAKEUP), screen: idle(), ...rested, quietMs: Infinity, now: RESET },
    { ...IN_BACKGROUND, resumesAt: RESET },
  ],
  [
    'a wake-up that never came',
    { work: work(...WAKEUP), screen: idle(), ...rested, quietMs: Infinity, now: 2 * RESET },
    LOST,
  ],
  ['a later prompt that may have joined the turn', { screen: busy({ isClosed: true, end: SHOWN }) }, WORKING],
  [
    'rows that scrolled away after a later echo',
    { screen: idle(), watch: { closedEnd: SHOWN }, ...rested },
    SHOWN,
  ],
  ['a server', { ...server, screen: withShell(), watch: { startedTasks: true } }, answered('Started.')],
  [
    'a server, while another turn runs',
    { ...server, work: work(...starts('shell'), OTHER_PROMPT), screen: busy() },
    answered('Started.'),
  ],
  [
    'a task that a later turn stops',
    { work: work(...DELEGATES, OTHER_PROMPT, taskEnd('stopped')), screen: busy() },
    LOST,
  ],
  [
    'a task that wakes nobody',
    { work: work(...DELEGATES, taskEnd('reports')), screen: idle(), quietMs: REPORT_MS },
    answered('Started.'),
  ],
  [
    'a task of which no record tells',
    { work: work(...ANSWER), screen: withShell(), watch: { startedTasks: true } },
    IN_BACKGROUND,
  ],
  [
    "an earlier turn's shell on the screen",
    { screen: withShell({ end: SHOWN }), watch: { startedTasks: false }, ...rested },
    SHOWN,
  ],
  [
    'a limit that is not waited out',
    { work: work(LIMIT), screen: idle(), ...rested },
    { failure: 'usage-limit', resumesAt: RESET },
  ],
  [
    'a wait that the screen has given up',
    { work: work(LIMIT, RESUMES), screen: limited('Press enter'), ...rested },
    { failure: 'usage-limit' },
  ],
  [
    'a wait that is overdue',
    { work: work(LIMIT, RESUMES), screen: idle(), ...rested, now: RESET + RESUME_MS + 1 },
    { failure: 'usage-limit' },
  ],
  [
    'a wait that only the screen shows',
    { screen: limited('resets in 30s', true), now: RESET, watch: { limitShownAt: RESET - 30_000 } },
    WAITS_OUT,
  ],
  ['failed work that is taken up again', { work: work(LIMIT, ...ANSWER) }, answered('Done.')],
  [
    'a dialog under copy mode',
    { screen: pane('scrolled', 'copy-mode', {}, { live: DIALOG.reading }) },
    { outcome: 'blocked', detail: 'Run it?' },
  ],
])('%s', (_, facts, verdict) => {
  expect([judge(facts)]).toMatchObject([verdict]);
});
