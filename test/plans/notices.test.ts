import { expect, test } from 'vitest';
import { faultOf } from '../../src/plans/faults.ts';
import { mendingOf } from '../../src/plans/mended.ts';
import { noticesOf } from '../../src/plans/notices.ts';
import { FAILURE_KINDS } from '../../src/turns/turn.ts';

const HOUR = 3_600_000;
const NOW = new Date(2026, 0, 5, 6, 0).getTime();

const message = (id, to, progress, options = {}) => ({
  id,
  recipient: to,
  agent: `key-${to}`,
  socket: '/tmux',
  preview: 'Add pagination',
  createdAt: NOW - HOUR,
  updatedAt: NOW - HOUR,
  options,
  progress: { status: 'inbox', paste: null, remote: null, ...progress },
});
const work = (id, to, outcome, more = {}, options = {}) =>
  message(id, to, { status: 'delivered', outcome, outcomeAt: NOW - HOUR, ...more }, options);
const held = (id, to, by, end = 'failed') =>
  message(id, to, { reason: 'held', cause: { is: 'bad-end', id: by, end } }, { after: [by] });
const after = (id, to, ids, options = {}) =>
  message(id, to, { reason: 'after', cause: { is: 'unanswered', ids } }, { after: ids, ...options });

const NONE_STARTED = { find: () => undefined };

/** `raised` is as in "failed a, held b". */
function notices(mail, raised: string, paused = undefined) {
  const alarms = raised
    .split(', ')
    .map((each) => ({ cause: each.split(' ')[0], id: each.split(' ')[1], at: NOW }));
  const messages = {
    find: (id) => mail.find((each) => each.id === id),
    open: () => mail.filter(({ progress }) => progress.status === 'inbox'),
    underWay: () => mail.filter(({ progress }) => ['working', 'blocked'].includes(progress.outcome)),
  };
  return noticesOf(alarms, { messages, started: NONE_STARTED, pause: { current: () => paused } }, NOW);
}
const details = (...args: Parameters<typeof notices>) => notices(...args).map(({ detail }) => detail);

test('three faults make three notices, by agent and brief, with what waits and what mends it', () => {
  const mail = [
    work('a', 'api', 'failed', { failure: 'auth' }),
    held('b', 'docs', 'a'),
    after('c', 'web', ['slow', 'b']),
    work('slow', 'qa', 'working'),
    work('d', 'db', 'blocked', { waitsFor: 'dialog', outcomeDetail: 'Run npm publish?' }),
    message('e', 'db', { reason: 'busy' }),
    message('f', 'lint', { reason: 'scrolled' }),
    message('g', 'lint', { reason: 'behind' }),
  ];
  expect(details(mail, 'failed a, held b, overdue e, blocked d, overdue f, overdue g')).toEqual([
    `api's login expired during "Add pagination"; 2 steps wait. Log in, then: readback resume a`,
    'db waits at a dialog during "Add pagination" (Run npm publish?); 1 step waits. To see its choices: readback peek db',
    '"Add pagination" has not reached lint (lint is scrolled up); 1 step waits. To look: readback peek lint',
  ]);
});

test('a later alarm of the same cause has the same key, and a second failure another', () => {
  const chain = (outcomeAt) => [
    work('a', 'api', 'failed', { failure: 'cut', outcomeAt }),
    held('b', 'docs', 'a'),
    after('c', 'web', ['b'], { due: NOW }),
  ];
  const [{ key }] = notices(chain(1), 'failed a');
  expect(notices(chain(1), 'due c')).toMatchObject([{ key, id: 'a' }]);
  expect(notices(chain(2), 'failed a')[0].key).not.toBe(key);
});

test.each(['usage-limit', 'recovery'])('a wait for %s wakes nobody, until a time is missed', (waitsFor) => {
  const mail = [
    work('a', 'api', 'blocked', { waitsFor }, { due: NOW }),
    message('b', 'api', { reason: 'busy' }),
  ];
  expect(notices(mail, 'overdue b')).toMatchObject([{ id: 'a', isMending: true }]);
  expect(notices(mail, 'due a')).toMatchObject([
    { isMending: false, detail: expect.stringContaining('the 06:00 due time was missed') },
  ]);
});

test('a follow-up that cannot be typed is not taken for work that is mending itself', () => {
  const mail = [
    work('a', 'api', 'working', { waitsFor: 'recovery' }),
    message('b', 'api', { reason: 'draft' }, { continues: 'a' }),
  ];
  expect(notices(mail, 'overdue b')).toMatchObject([{ id: 'b', isMending: false }]);
});

test('a lost server, or a pause, is one cause for the mail of every agent', () => {
  const mail = ['api', 'web'].map((to) => message(to, to, { reason: 'released' }));
  expect(details(mail, 'stranded api, stranded web, overdue web')).toEqual([
    expect.stringMatching(/^tmux went away .*2 steps wait/),
  ]);
  expect(details(mail, 'overdue api, overdue web', { at: 1 })).toEqual([
    'mail is paused; 2 steps wait. To let it go: readback unpause',
  ]);
});

test.each(FAILURE_KINDS)('the notice of %s has only the start of a brief or an error', (failure) => {
  const failed = work('a', 'api', 'failed', { failure, outcomeDetail: `\x1b[31m${'why\n'.repeat(500)}` });
  const [detail] = details([{ ...failed, preview: 'secret '.repeat(30) }], 'failed a');
  expect(detail).toMatch(/^api[^\n\x1b]{0,300}: readback resume a$/);
  expect(detail.match(/secret/g).length).toBeLessThan(7);
});

test.each([
  ['that is planned', message('a', 'api', { reason: 'scheduled' }), 'receipt a'],
  [
    'that may have arrived',
    message('a', 'my api', { status: 'unconfirmed', reason: 'no-echo' }),
    "peek 'my api'",
  ],
  ['held by a cancelled one', held('a', 'api', 'gone', 'cancelled'), 'retry a'],
  [
    "held by a person's failed turn",
    message('a', 'api', { reason: 'held', cause: { is: 'failure-before' } }),
    'peek api',
  ],
])('the remedy for mail %s types nothing twice, early or into a fault', (_, root, command) => {
  expect(faultOf(root, NOW, NONE_STARTED).remedy).toBe(`readback ${command}`);
});

test('the remedy brings back a started agent, unless it is back', () => {
  const remedy = (root, started) => faultOf(root, NOW, { find: () => started }).remedy;
  const cut = work('a', 'my api', 'failed', { failure: 'exited' });
  const both = "readback restart 'my api'; readback resume a";
  expect(remedy(cut, { ended: 'crashed', agent: cut.agent })).toBe(both);
  expect(remedy(cut, { ended: null, agent: cut.agent })).toBe(both);
  expect(remedy(cut, { ended: null, agent: 'next' })).toBe('readback resume a');
  expect(remedy(message('b', 'api', { reason: 'exited' }), { ended: 'quit' })).toBe('readback restart api');
});

test("the remedy also brings back a host's started agent", () => {
  const remedy = (root) => faultOf(root, NOW, NONE_STARTED).remedy;
  const cut = (isStarted) =>
    work('a', 'b1:api', 'failed', { failure: 'exited', remote: { hints: { isStarted } } });
  expect(remedy(cut(true))).toBe('readback restart b1:api; readback resume a');
  expect(remedy(cut(false))).toBe('readback resume a');
  expect(remedy(message('b', 'b1:api', { reason: 'exited', remote: { hints: { isStarted: true } } }))).toBe(
    'readback restart b1:api',
  );
});

test('mended work says what it met, and how long that took', () => {
  const done = work('a', 'api', 'answered', { work: { turn: { outcomeAt: NOW - 2 * HOUR } } });
  const followUp = (purpose) => work('b', 'api', 'answered', { evidence: { at: NOW } }, { purpose });
  const waitedOut = [
    { kind: 'usage-limit', at: 0 },
    { kind: 'working', at: 3 * HOUR },
  ];
  expect(mendingOf(done, ['compact', 'context', 'check', 'check'].map(followUp), [])).toBe(
    'finished after a full context and a failed check, 2h late',
  );
  expect(mendingOf(done, [], waitedOut)).toBe('finished after a usage limit, 3h late');
  expect([mendingOf(done, [], []), mendingOf(work('a', 'api', 'failed'), [], waitedOut)]).toEqual([
    null,
    null,
  ]);
});
