import { expect, test } from 'vitest';
import { firstWait, hasSamePlan } from '../../src/delivery/waiting.ts';
import { describeCause } from '../../src/delivery/wording.ts';
import { mayGoUnaided, nextStep } from '../../src/plans/next.ts';

const [MINUTE, HOUR] = [60_000, 3_600_000];
const NOW = 100 * HOUR;
const SENT = NOW - 2 * HOUR;

const mail = (progress, options = {}, createdAt = SENT) => ({
  id: 'mail',
  createdAt,
  updatedAt: createdAt,
  options,
  progress: { status: 'inbox', paste: null, remote: null, ...progress },
});
const turn = (outcome, outcomeAt = NOW - MINUTE, failure = null) => ({
  ...mail({ status: 'delivered', outcome, outcomeAt, failure }),
  id: 'first',
});
const timed = (at) => mail({ reason: 'scheduled' }, { at });
const unanswered = { is: 'unanswered', ids: ['first'] };
const follower = mail({ reason: 'after', cause: unanswered }, { after: ['first'] });
const waiting = mail({ reason: 'busy' });
const heldByFailure = mail({ reason: 'held', cause: { is: 'failure-before', id: 'first' } });
const heldForPerson = mail(
  { reason: 'held', cause: { is: 'bad-end', id: 'first', end: 'failed' } },
  { after: ['first'] },
);
const limit = (at) => turn('failed', at, 'usage-limit');

const saying = (words) => ({
  asymmetricMatch: (cause) => describeCause({ socket: '', options: {}, progress: { cause } }).includes(words),
});
const held = (words) => ({ type: 'postponed', reason: 'held', cause: saying(words) });
const released = (since) => ({ type: 'released', since });
const follows = { type: 'postponed', reason: 'after', cause: unanswered };

test.each([
  ['before its time', timed(NOW + 1), {}, undefined],
  ['at its time', timed(NOW), {}, released(NOW)],
  ['after a sleep past its time', timed(NOW - HOUR), {}, released(NOW - HOUR)],
  ['planned days ago', mail({ reason: 'scheduled' }, { at: NOW }, 0), {}, released(NOW)],
  [
    'at its time, with an answer to come',
    mail({ reason: 'scheduled' }, { at: NOW, after: ['first'] }),
    { after: [turn('working')] },
    follows,
  ],
  [
    'answered before its time',
    mail({ reason: 'scheduled' }, { at: NOW + 1, after: ['first'] }),
    { after: [turn('answered')] },
    undefined,
  ],
  ['after an answer', follower, { after: [turn('answered')] }, released(NOW - MINUTE)],
  ['after an answer older than itself', follower, { after: [turn('answered', 0)] }, released(SENT)],
  ['after one answer of two', follower, { after: [turn('answered'), turn('working')] }, follows],
  ['after a turn at a dialog', follower, { after: [turn('blocked')] }, follows],
  ['after held mail', follower, { after: [{ ...heldForPerson, id: 'first' }] }, follows],
  ['after a failure', follower, { after: [turn('failed')] }, held('whose turn failed')],
  ['after an interrupt', follower, { after: [turn('interrupted')] }, held('was interrupted')],
  ['after an unknown end', follower, { after: [turn('unknown')] }, held('not known')],
  ['after cancelled mail', follower, { after: [mail({ status: 'cancelled' })] }, held('cancelled')],
  ['after expired mail', follower, { after: [mail({ reason: 'busy' }, {}, 0)] }, held('expired')],
  ['after dropped mail', follower, { after: [undefined] }, held('no longer in the ledger')],
  ['held for a person, whatever follows', heldForPerson, { after: [turn('answered')] }, undefined],
  ['waiting when a turn failed', waiting, { lastEnded: turn('failed') }, held('before it failed')],
  ['timed, and a turn has failed since', timed(NOW), { lastEnded: turn('failed') }, held('before it failed')],
  ['sent after the failure', waiting, { lastEnded: turn('failed', SENT - 1) }, undefined],
  [
    'retried since the failure',
    mail({ reason: 'busy', releasedAt: NOW }),
    { lastEnded: turn('failed') },
    undefined,
  ],
  ['typed already', mail({ reason: 'not-submitted', paste: {} }), { lastEnded: turn('failed') }, undefined],
  ['on another host', mail({ reason: 'scheduled', remote: {} }, { at: 0 }), {}, undefined],
  ['held, and a message is answered', heldByFailure, { lastEnded: turn('answered') }, released(NOW)],
  [
    "held, and a person's prompt is answered",
    heldByFailure,
    { lastEnded: turn('failed'), agent: { state: 'idle', lastTurn: 'answered', lastTurnAt: NOW } },
    released(NOW),
  ],
  [
    'behind a limit that shows',
    waiting,
    { lastEnded: limit(NOW - HOUR), agent: { state: 'blocked' } },
    held('failed'),
  ],
  [
    'behind a limit that never showed',
    waiting,
    { lastEnded: limit(NOW - MINUTE), agent: { state: 'idle', since: NOW - MINUTE } },
    held('failed'),
  ],
  [
    'behind a limit that has just lapsed',
    heldByFailure,
    { lastEnded: limit(NOW - MINUTE), agent: { state: 'idle', since: NOW } },
    released(NOW),
  ],
  [
    'behind a limit of an hour ago',
    heldByFailure,
    { lastEnded: limit(NOW - HOUR), agent: { state: 'idle', since: null } },
    released(NOW),
  ],
])('the next step of mail: %s', (_, message, circumstances, step) => {
  expect(nextStep(message, { now: NOW, after: [], ...circumstances })).toEqual(step && { ...step, at: NOW });
});

test('a new message waits for its time first, and for nothing if that has passed', () => {
  const plans = [{ at: NOW + 1, after: ['a'] }, { at: NOW, after: ['a'] }, { at: NOW }, {}];
  expect(plans.map((plan) => firstWait(plan, NOW)?.reason)).toEqual([
    'scheduled',
    'after',
    undefined,
    undefined,
  ]);
});

test('only mail that may go without a person keeps a courier', () => {
  const all = [timed(NOW + 48 * HOUR), follower, heldByFailure, heldForPerson];
  expect(all.map((each) => mayGoUnaided(each, NOW))).toEqual([true, true, true, false]);
  expect(all.map((each) => mayGoUnaided(each, NOW + 24 * HOUR))).toEqual([true, true, false, false]);
});

test.each([
  ['no plan', {}, {}, true],
  ['the same time', { at: NOW + HOUR }, { at: NOW + HOUR }, true],
  ['the same delay', { at: NOW + HOUR + 7 }, { at: NOW + HOUR - MINUTE + 90 }, true],
  ['the next minute, a minute later', { at: NOW + HOUR }, { at: NOW + HOUR - MINUTE }, false],
  ['another delay', { at: NOW + HOUR + 7 }, { at: NOW + 2 * HOUR }, false],
  ['now, and not later', {}, { at: NOW + HOUR }, false],
  ['the same ids in another order', { after: ['a', 'b'] }, { after: ['b', 'a'] }, true],
  ['other ids', { after: ['a'] }, { after: ['b'] }, false],
])('a repeat with %s', (_, asked, earlier, isSame) => {
  expect(hasSamePlan(asked, mail({}, earlier, NOW - MINUTE), NOW)).toBe(isSame);
});
