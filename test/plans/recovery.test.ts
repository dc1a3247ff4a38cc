import { describe, expect, test } from 'vitest';
import { workOf } from '../../src/delivery/work.ts';
import { nextRemedy } from '../../src/plans/recovery.ts';
import { checkDue, closingWords, historyFrom, standingOf } from '../../src/plans/work.ts';

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const ENDED = 100 * HOUR;
const IDLE = { state: 'idle', resumesItself: false, wasPrompted: false };
const PRESSED = { awaited: { presses: 1 } };

const turn = (outcome, fields = {}) => ({
  status: 'delivered',
  paste: {},
  outcome,
  outcomeAt: ENDED,
  ...{ outcomeDetail: null, failure: null, waitsFor: null, resumesAt: null, stall: null, answer: null },
  ...fields,
});
const failed = (failure, fields = {}) => turn('failed', { failure, ...fields });
const says = (digest, endsWithQuestion = false) => turn('answered', { answer: { digest, endsWithQuestion } });
const stalled = (stall) => turn('working', { stall });
const ownLimit = turn('blocked', { waitsFor: 'usage-limit', resumesAt: ENDED + HOUR });
const waiting = (fields = {}) => ({ status: 'inbox', reason: 'draft', paste: null, ...fields });
const orphan = (presses) =>
  waiting({ status: 'unconfirmed', reason: 'sender-died', paste: { awaited: { presses } } });
const checked = (of, verdict, isEarly = false) => ({ of, verdict, isEarly, at: ENDED, how: '', output: '' });
const times = (count, purpose, progress) => Array(count).fill([purpose, progress]);

/** The first message is `m`, and its follow-ups are `f1`, `f2` and so on. */
function story(first, { followUps = [], options = {}, work = {}, after = HOUR, ...circumstances } = {}) {
  const stored = (id, options, progress) => ({ id, createdAt: ENDED, updatedAt: ENDED, options, progress });
  const message = stored('m', { recover: true, ...options }, first);
  const later = followUps.map(([purpose, progress], n) => stored(`f${n + 1}`, { purpose }, progress));
  const history = historyFrom(message, { ...workOf(message), ...work }, later);
  const now = ENDED + after;
  const able = { isPaused: false, mayComeBack: true, canCompact: true, canInterrupt: true };
  const step = nextRemedy(history, { now, agent: IDLE, ...able, ...circumstances });
  return { history, step, standing: standingOf(history, step, now) };
}

const followUp = (purpose) => ({ do: 'follow-up', purpose });
const giveUp = (limit) => ({ do: 'give-up', limit });
const [nothing, wait] = [{ do: 'nothing' }, { do: 'wait', until: null }];
const withdraw = (id) => ({ do: 'withdraw', id });
const outage = failed('transient');

test.each([
  ['an outage', outage, {}, 30 * SECOND, 'transient'],
  ['a second', outage, { followUps: times(1, 'transient', outage) }, 2 * MINUTE, 'transient'],
  ['a third', outage, { followUps: times(2, 'transient', outage) }, 8 * MINUTE, 'transient'],
  ['a fourth', outage, { followUps: times(3, 'transient', outage) }, 30 * MINUTE, 'transient'],
  ['a limit', failed('usage-limit', { resumesAt: ENDED + HOUR }), {}, HOUR, 'usage-limit'],
  ['a limit with no reset', failed('usage-limit'), {}, 30 * MINUTE, 'usage-limit'],
  ['a limit whose reset is past', failed('usage-limit', { resumesAt: 1 }), {}, 30 * SECOND, 'usage-limit'],
  ['a limit that the agent waits out', ownLimit, {}, HOUR + 3 * MINUTE, 'usage-limit'],
  [
    'a limit that it only says it waits out',
    failed('usage-limit', { resumesAt: ENDED + HOUR }),
    { agent: { ...IDLE, resumesItself: true } },
    HOUR + 3 * MINUTE,
    'usage-limit',
  ],
  ['a cut reply', failed('cut'), {}, 2 * SECOND, 'cut'],
  ['an empty reply', failed('empty'), {}, 2 * SECOND, 'empty'],
  ['a question', says('a', true), {}, 2 * SECOND, 'question'],
  ['a full context', failed('context'), {}, 2 * SECOND, 'compact'],
  ['a compacted context', failed('context'), { followUps: [['compact', says('')]] }, 2 * SECOND, 'context'],
  ['a crash', failed('exited'), {}, 2 * SECOND, 'exited'],
  [
    'our interrupt',
    turn('unknown'),
    { work: { interrupt: { of: 'm', stage: 'begun' } } },
    2 * SECOND,
    'stall',
  ],
])('%s is followed up at its time, and is no failure meanwhile', (_, first, facts, after, purpose) => {
  const before = story(first, { ...facts, after: after - 1 });
  expect(before.step).toEqual({ do: 'wait', until: ENDED + after });
  expect(before.standing).toMatchObject({
    failure: null,
    ...(purpose === 'usage-limit'
      ? { outcome: 'blocked', waitsFor: 'usage-limit' }
      : { outcome: 'working', waitsFor: 'recovery' }),
  });
  expect(story(first, { ...facts, after }).step).toEqual(followUp(purpose));
});

test.each([
  ['no --recover', outage, { options: { recover: undefined } }, nothing],
  ['an expired login', failed('auth'), {}, nothing],
  ['any other failure', failed('other'), {}, nothing],
  ['a dialog', turn('blocked', { waitsFor: 'dialog' }), {}, nothing],
  ["a person's interrupt", turn('interrupted'), {}, nothing],
  [
    'one after ours failed',
    turn('interrupted'),
    { work: { interrupt: { of: 'm', stage: 'failed' } } },
    nothing,
  ],
  [
    'an answer that beat our interrupt',
    says('a'),
    { work: { interrupt: { of: 'm', stage: 'begun' } } },
    nothing,
  ],
  ['an agent that was quit', failed('exited'), { mayComeBack: false }, nothing],
  ['a crash, until the restart', failed('exited'), { agent: 'gone' }, wait],
  ['a quit during the wait', outage, { agent: 'gone', mayComeBack: false }, giveUp('gone')],
  ['a fifth outage', outage, { followUps: times(4, 'transient', outage) }, giveUp('cap')],
  ['a second cut', failed('cut'), { followUps: times(1, 'cut', failed('cut')) }, giveUp('cap')],
  ['a third crash', outage, { followUps: times(2, 'exited', failed('exited')) }, giveUp('cap')],
  ['a ninth follow-up', outage, { followUps: times(8, 'usage-limit', outage) }, giveUp('cap')],
  ['a day', outage, { after: 24 * HOUR }, giveUp('day')],
  ['a reset in two days', failed('usage-limit', { resumesAt: ENDED + 48 * HOUR }), {}, giveUp('day')],
  ['--until', outage, { options: { until: ENDED + 30 * SECOND }, after: 0 }, giveUp('until')],
  ['a cancel', outage, { work: { calledOff: 'cancel' } }, giveUp('cancel')],
  ["a person's prompt", outage, { agent: { ...IDLE, wasPrompted: true } }, { do: 'call-off' }],
  ['no compact command', failed('context'), { canCompact: false }, giveUp('no-compact')],
  ['a compaction that runs', failed('context'), { followUps: [['compact', turn('working')]] }, wait],
  [
    'a compact command that never went',
    failed('context'),
    { followUps: [['compact', { ...orphan(0), status: 'cancelled' }]] },
    followUp('compact'),
  ],
  ['a busy agent', outage, { agent: { ...IDLE, state: 'busy' } }, wait],
  ['an agent that was not looked at', outage, { agent: undefined }, wait],
  ['a pause', outage, { isPaused: true }, wait],
  ['a stalled model', stalled('model'), {}, { do: 'interrupt' }],
  [
    'its courier died',
    stalled('model'),
    { work: { interrupt: { of: 'm', stage: 'begun' } } },
    { do: 'interrupt' },
  ],
  [
    'a key that did nothing',
    stalled('model'),
    { work: { interrupt: { of: 'm', stage: 'failed' } } },
    nothing,
  ],
  ['a stall in a pause', stalled('model'), { isPaused: true }, nothing],
  ['a stall in a tracked pane', stalled('model'), { canInterrupt: false }, nothing],
  ['a stall after --until', stalled('model'), { options: { until: ENDED } }, giveUp('until')],
  ['a second stall', turn('interrupted'), { followUps: [['stall', stalled('model')]] }, giveUp('cap')],
  ['a stalled tool', stalled('tool'), {}, nothing],
])('the next step after %s', (_, first, facts, step) => {
  expect(story(first, facts).step).toEqual(step);
});

test.each([
  ['waits behind a draft', outage, ['transient', waiting()], {}, wait],
  ['lost its sender at the key', outage, ['transient', orphan(1)], {}, wait],
  [
    'was left in the box',
    outage,
    ['transient', orphan(1)],
    { agent: { ...IDLE, state: 'draft', unsentId: 'f1' } },
    { do: 'submit', id: 'f1' },
  ],
  ['is being sent', outage, ['transient', { status: 'sending' }], {}, wait],
  ['may have arrived', outage, ['transient', waiting({ status: 'unconfirmed', paste: PRESSED })], {}, wait],
  ['was never pressed', outage, ['transient', orphan(0)], {}, withdraw('f1')],
  ['is overtaken by the agent', turn('working'), ['transient', waiting()], {}, withdraw('f1')],
  ['reaches --until', outage, ['transient', waiting()], { options: { until: ENDED + HOUR } }, withdraw('f1')],
  [
    'is a command with no echo',
    failed('context'),
    ['compact', waiting({ paste: PRESSED })],
    {},
    withdraw('f1'),
  ],
  ["is a person's", failed('auth'), ['resume', waiting()], { options: { recover: undefined } }, wait],
])('no other goes while a follow-up %s', (_, first, open, facts, step) => {
  expect(story(first, { followUps: [open], ...facts }).step).toEqual(step);
});

test('a second question is the failure `question`', () => {
  const { standing } = story(says('a', true), { followUps: [['question', says('b', true)]] });
  expect(standing).toMatchObject({ outcome: 'failed', failure: 'question' });
});

describe('with a check', () => {
  const withCheck = (first, checks, followUps = []) =>
    story(first, { options: { check: 'npm test' }, work: { checks }, followUps });

  test('an answer waits for it, even one that asks', () => {
    const { history, standing, step } = withCheck(says('a', true), []);
    expect(standing).toMatchObject({ outcome: 'working', waitsFor: 'check', answer: null });
    expect([checkDue(history), step]).toEqual([{ of: 'm', isEarly: false }, nothing]);
    expect(withCheck(says('a', true), [checked('m', 'passed')]).standing.outcome).toBe('answered');
  });

  test('a failure is followed up twice, unless the command is at fault', () => {
    const fails = ['m', 'f1', 'f2'].map((of) => checked(of, 'failed'));
    const after = (count) =>
      withCheck(says('a'), fails.slice(0, count + 1), times(count, 'check', says('b')));
    expect([0, 1, 2].map((count) => after(count).step)).toEqual([
      followUp('check'),
      followUp('check'),
      giveUp('cap'),
    ]);
    expect(withCheck(says('a'), [checked('m', 'unusable')])).toMatchObject({
      step: nothing,
      standing: { outcome: 'failed', failure: 'check' },
    });
  });

  test('a stalled shell holds the work only while the check fails', () => {
    const shell = stalled('background');
    expect(checkDue(withCheck(shell, []).history)).toEqual({ of: 'm', isEarly: true });
    expect(withCheck(shell, [checked('m', 'passed', true)]).standing).toMatchObject({
      outcome: 'answered',
      stall: null,
    });
    const held = withCheck(shell, [checked('m', 'failed', true)]);
    expect([held.standing.outcome, held.step, checkDue(held.history)]).toEqual([
      'working',
      nothing,
      undefined,
    ]);
    expect(checkDue(withCheck(says('a'), [checked('m', 'failed', true)]).history)).toEqual({
      of: 'm',
      isEarly: false,
    });
  });

  test('the answer leaves out a turn that failed it, a broken attempt and a compaction', () => {
    const { history } = withCheck(
      says('wrong'),
      [checked('m', 'failed')],
      [
        ['check', failed('context', { answer: { digest: 'broken' } })],
        ['compact', says('summary')],
        ['context', failed('cut', { answer: { digest: 'first half' } })],
        ['cut', says('second half')],
      ],
    );
    expect(closingWords(history).map(({ digest }) => digest)).toEqual(['first half', 'second half']);
  });
});
