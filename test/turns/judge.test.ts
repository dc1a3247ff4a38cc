import { describe, expect, test } from 'vitest';
import { judge, LAYOUT_MS, QUIET_MS, RULES, STALE_MS } from '../../src/turns/judge.ts';
import { foldWork } from '../../src/turns/work.ts';

const end = (kind, text = '') => ({ is: 'end', kind, text, at: 2000 });
const says = (text, kind = 'message') => ({ is: 'words', kind, text, at: 1500 });
const TOOL = { is: 'tool-call' };
const RETRY = { is: 'retry', text: '503', at: 1500 };
const ANSWER = [says('Done.'), end('answered')];
const DELEGATES = [TOOL, { is: 'task-started', task: 'a1' }, says('Started.'), end('answered')];
const work = (...events) => foldWork([{ is: 'prompt', kind: 'new', text: 'go', at: 1000 }, ...events])[0];

const pane = (state, rule, shown = {}, reading = {}) => ({ reading: { state, rule, ...reading }, ...shown });
const idle = (shown = {}) => pane('idle', 'empty-box', shown);
const busy = (shown = {}) => pane('busy', 'spinner', shown);
const DIALOG = pane('blocked', 'dialog', {}, { question: 'Run it?' });
const SCROLLED = pane('scrolled', 'copy-mode');
const SHELL = pane('unknown', 'shell-has-keys');
const NO_BOX = pane('unknown', 'no-box');
const draft = (text) => pane('draft', 'text-in-box', {}, { draft: text });

const WORKING = { outcome: 'working' };
const INTERRUPTED = { outcome: 'interrupted' };
const answered = (text, source = 'transcript') => ({ outcome: 'answered', answer: { text, source } });
const failed = (detail, failure = 'other') => ({ outcome: 'failed', detail, failure });
const unknown = (detail = 'nothing shows how its turn ended') => ({ outcome: 'unknown', detail });
const SHOWN = answered('On screen.', 'screen');
const rested = { restedMs: LAYOUT_MS };

/** By stage and rule: facts in which that rule decides, and its verdict. */
const NEEDED = {
  closed: {
    recordedEnd: [{ isClosed: true, work: work(...ANSWER), screen: busy() }, answered('Done.')],
    command: [{ isClosed: true, work: work(), typed: '/clear' }, answered('')],
    neverSaved: [{ isClosed: true, work: work(), isLate: true }, INTERRUPTED],
    noEnd: [{ isClosed: true, work: work(TOOL) }, unknown()],
  },
  gone: {
    abortedByExit: [{ work: work(end('aborted')) }, { ...failed('the agent exited'), since: 2000 }],
    recordedEnd: [{ work: work(...ANSWER) }, answered('Done.')],
    suspended: [{ work: work(says('So far', 'maybe-last')), isSuspended: true }, 'no-news'],
    mayHaveEnded: [{ mayHaveEnded: true }, unknown('the agent exited')],
    exited: [{ work: work(RETRY) }, failed('the agent exited, after: 503')],
  },
  active: {
    exitedBehindWrapper: [
      { screen: SHELL, boxlessMs: QUIET_MS },
      failed('the agent exited, by the look of its pane'),
    ],
    laterEcho: [{ screen: busy({ isClosed: true, end: SHOWN }) }, SHOWN],
    standingEnd: [{ work: work(...ANSWER), screen: DIALOG, quietMs: LAYOUT_MS }, answered('Done.')],
    dialog: [
      { work: work(TOOL), screen: DIALOG, quietMs: STALE_MS },
      { outcome: 'blocked', detail: 'Run it?' },
    ],
    busy: [{ work: work(...ANSWER), screen: busy(), quietMs: STALE_MS - 1 }, WORKING],
  },
  resting: {
    tasksAtWork: [{ work: work(...DELEGATES), screen: idle(), ...rested }, WORKING],
    recordedAnswer: [
      { work: work(...ANSWER), screen: idle() },
      { ...answered('Done.'), since: 2000 },
    ],
    recordedFailure: [
      { work: work(end('failed', '400')), screen: idle(), quietMs: LAYOUT_MS },
      failed('400'),
    ],
    settling: [{ screen: idle({ end: SHOWN }), restedMs: LAYOUT_MS - 1 }, 'settling'],
    tasksLost: [
      { work: work(...DELEGATES), screen: idle(), ...rested, quietMs: STALE_MS },
      unknown('its subagents never reported'),
    ],
    shownNotice: [
      { work: work(says('Half', 'maybe-last')), screen: idle({ end: INTERRUPTED }), ...rested },
      INTERRUPTED,
    ],
    shownRefusal: [{ screen: idle({ end: SHOWN, refusal: failed('No') }), ...rested }, failed('No')],
    lastWords: [
      { work: work(says('Done.', 'maybe-last')), screen: idle({ end: SHOWN }), ...rested },
      answered('Done.'),
    ],
    shownAnswer: [{ screen: idle({ end: SHOWN }), ...rested }, SHOWN],
    command: [{ screen: idle(), typed: '/clear', ...rested }, answered('', 'screen')],
    neverSaved: [{ work: work(), screen: idle(), isLate: true, ...rested }, INTERRUPTED],
    takenBack: [{ work: work(), screen: draft('g\no'), typed: 'go', ...rested }, INTERRUPTED],
    mayGoOn: [{ work: work(TOOL), screen: idle(), ...rested, quietMs: QUIET_MS - 1 }, 'no-news'],
    retriesOver: [{ work: work(RETRY), screen: idle(), ...rested, quietMs: QUIET_MS }, failed('503')],
    noEnd: [{ work: work(TOOL), screen: idle({ end: SHOWN }), ...rested, quietMs: QUIET_MS }, unknown()],
  },
};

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
    { work: work(...ANSWER), screen: busy(), quietMs: STALE_MS },
    answered('Done.'),
  ],
  ['subagents under a busy screen', { work: work(...DELEGATES), screen: busy(), quietMs: Infinity }, WORKING],
  [
    'subagents that the screen still lists',
    { work: work(...DELEGATES), screen: idle({ hasTasks: true }), quietMs: Infinity },
    WORKING,
  ],
  ['subagents of an agent that exited', { work: work(...DELEGATES) }, failed('the agent exited')],
  ['a fresh error, which may be retried', { work: work(end('failed', '503')), screen: idle() }, 'settling'],
  [
    'an error, then an answer',
    { work: work(end('failed', '503'), ...ANSWER), screen: idle() },
    answered('Done.'),
  ],
  ['an error, then an interrupt', { work: work(end('failed', '503'), end('interrupted')) }, failed('503')],
  [
    'a dialog soon after an error',
    { work: work(end('failed', '503')), screen: DIALOG, quietMs: QUIET_MS - 1 },
    { outcome: 'blocked' },
  ],
  [
    'an error under a usage limit',
    { work: work(end('failed', '429')), screen: pane('blocked', 'usage-limit'), ...rested },
    failed('usage limit: 429', 'usage-limit'),
  ],
  [
    'an old error under a later usage limit',
    { work: work(end('failed', '400')), screen: pane('blocked', 'usage-limit'), isClosed: true },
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
])('%s', (_, facts, verdict) => {
  expect([judge(facts)]).toMatchObject([verdict]);
});
