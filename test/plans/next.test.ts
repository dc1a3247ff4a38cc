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
const heldByHand = mail({ reason: 'held', cause: { is: 'failure-before' } });
const limit = (at, resumesAt = null) => ({
  ...mail({ status: 'delivered', outcome: 'failed', outcomeAt: at, failure: 'usage-limit', resumesAt }),
  id: 'first',
});
const failedByHand = (lastTurnAt = NOW - MINUTE) => ({ lastTurn: 'failed', lastTurnAt, failure: 'auth' });

const saying = (words) => ({
  asymmetricMatch: (cause) => describeCause({ socket: '', options: {}, progress: { cause } }).includes(words),
});
const held = (words) => ({ type: 'postponed', reason: 'held', cause: saying(words) });
const released = (since) => ({ type: 'released', since });
const trial = { ...released(NOW), isTrial: true };
const heldUntil = (until) => ({
  type: 'postponed',
  reason: 'held',
  cause: { is: 'failure-before', id: 'first', until },
});
const follows = { type: 'postponed', reason: 'after', cause: unanswered };

test.each([
  ['before its time', timed(NOW + 1), {}, undefined],
  ['at its time', timed(NOW), {}, released(NOW)],
  ['after a sleep past its time', timed(NOW - 9 * HOUR), {}, released(NOW)],
  ['after a sleep of over a day', mail({ reason: 'scheduled' }, { at: HOUR }, 0), {}, released(HOUR)],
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
  ['after an answer', follower, { after: [turn('answered')] }, released(NOW)],
  ['after an answer older than itself', follower, { after: [turn('answered', 0)] }, released(NOW)],
  ['after one answer of two', follower, { after: [turn('answered'), turn('working')] }, follows],
  ['after a turn at a dialog', follower, { after: [turn('blocked')] }, follows],
  ['after held mail', follower, { after: [{ ...heldForPerson, id: 'first' }] }, follows],
  ['after a failure', follower, { after: [turn('failed')] }, held('whose turn failed')],
  ['after an interrupt', follower, { after: [turn('interrupted')] }, held('was interrupted')],
  ['after an unknown end', follower, { after: [turn('unknown')] }, held('not known')],
  ['after cancelled mail', follower, { after: [mail({ status: 'cancelled' })] }, held('cancelled')],
  ['after expired mail', follower, { after: [mail({ reason: 'busy' }, {}, 0)] }, held('expired')],
  ['after dropped mail', follower, { after: [undefined] }, held('no longer in the ledger')],
  ['held, and the failed work is answered', heldForPerson, { after: [turn('answered')] }, released(NOW)],
  ['held, and the failed work is taken up', heldForPerson, { after: [turn('working')] }, follows],
  [
    'held, and answered before its time',
    { ...heldForPerson, options: { after: ['first'], at: NOW + 1 } },
    { after: [turn('answered')] },
    { type: 'postponed', reason: 'scheduled', cause: { is: 'not-yet-time' } },
  ],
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
    { lastEnded: limit(NOW - HOUR, NOW + 1), agent: { state: 'blocked' } },
    heldUntil(NOW + 1),
  ],
  [
    'behind a limit that never showed',
    waiting,
    { lastEnded: limit(NOW - MINUTE), agent: { state: 'idle', since: NOW - MINUTE } },
    heldUntil(NOW + 29 * MINUTE),
  ],
  [
    'behind a limit that has just lapsed',
    heldByFailure,
    { lastEnded: limit(NOW - MINUTE), agent: { state: 'idle', since: NOW } },
    trial,
  ],
  [
    'behind a limit of an hour ago',
    heldByFailure,
    { lastEnded: limit(NOW - HOUR), agent: { state: 'idle', since: null } },
    trial,
  ],
  ['behind a limit at its stated end', heldByFailure, { lastEnded: limit(NOW - MINUTE, NOW) }, released(NOW)],
  [
    'behind a stated limit that the screen no longer shows',
    waiting,
    { lastEnded: limit(NOW - HOUR, NOW + HOUR), agent: { state: 'idle', since: NOW } },
    heldUntil(NOW + HOUR),
  ],
  [
    'while another brief tries the limit',
    heldByFailure,
    { lastEnded: limit(NOW - HOUR), unfinished: () => [{ ...turn('working'), options: { isTrial: true } }] },
    held('before it failed'),
  ],
  [
    'after that brief has met the limit too',
    heldByFailure,
    { lastEnded: { ...limit(NOW - HOUR), options: { isTrial: true } } },
    held('before it failed'),
  ],
  ...['check', 'cut', 'empty', 'question'].map((failure) => [
    `after the failure "${failure}" of other work`,
    timed(NOW),
    { lastEnded: turn('failed', NOW - MINUTE, failure) },
    released(NOW),
  ]),
  ['planned after a cut reply', follower, { after: [turn('failed', NOW, 'cut')] }, held('whose turn failed')],
  ['a follow-up', mail({ reason: 'busy' }, { continues: 'first' }), { lastEnded: turn('failed') }, undefined],
  ["after a person's turn failed", timed(NOW), { agent: failedByHand() }, held('typed in the pane')],
  [
    "released unseen after a person's turn failed",
    mail({ reason: 'released', releasedAt: NOW }),
    { agent: failedByHand() },
    held('typed in the pane'),
  ],
  [
    "sent to the limit that a person's turn met",
    mail({ reason: 'blocked', cause: { is: 'usage-limit', notice: null } }),
    { agent: failedByHand() },
    undefined,
  ],
  [
    "after a cut reply, and then a person's failed turn",
    waiting,
    {
      lastEnded: mail({ status: 'delivered', outcome: 'failed', outcomeAt: NOW - MINUTE, failure: 'cut' }),
      agent: failedByHand(NOW),
    },
    held('typed in the pane'),
  ],
  ["sent after a person's turn failed", timed(NOW), { agent: failedByHand(SENT - 1) }, released(NOW)],
  [
    "retried after a person's turn failed",
    mail({ reason: 'busy', releasedAt: NOW }),
    { agent: failedByHand() },
    undefined,
  ],
  [
    'while failed work is being mended',
    waiting,
    { agent: failedByHand(), unfinished: () => [turn('working')] },
    undefined,
  ],
  ["held by a person's turn, with no look at the agent", heldByHand, {}, held('typed in the pane')],
  [
    "held by a person's turn, and their next is answered",
    heldByHand,
    { agent: { lastTurn: 'answered' } },
    released(NOW),
  ],
])('the next step of mail: %s', (_, message, circumstances, step) => {
  expect(nextStep(message, { now: NOW, after: [], unfinished: () => [], ...circumstances })).toEqual(
    step && { ...step, at: NOW },
  );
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
  expect(all.map((each) => mayGoUnaided(each, NOW))).toEqual([true, true, true, true]);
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
