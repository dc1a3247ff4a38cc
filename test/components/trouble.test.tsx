import { expect, test } from 'vitest';
import { hasNewAlarm } from '../../src/deck/status/alarms.ts';
import { agent, NOW, notice, receipt } from '../deck/fixtures.ts';
import { afterBadNight, BAD_NIGHT } from './night.tsx';
import { show } from './show.tsx';

test.each([
  [45, 30],
  [80, 24],
  [160, 44],
])(
  'at %i×%i, all the trouble is in view with no key pressed, and wherever the list scrolls',
  (width, height) => {
    const deck = afterBadNight(width, height);
    for (const keys of ['', 'j'.repeat(15), '\x1b[F']) {
      deck.keys(keys);
      for (const row of [
        /payments .*failed/,
        /release .*blocked/,
        /web .*stalled/,
        /search .*usage limit/,
        /tax .*recovering/,
        /▸ /,
      ])
        expect(deck.screen()).toMatch(row);
    }
  },
);

test('with more trouble than rows, the worst shows and the rest is counted', () => {
  const failed = Array.from({ length: 30 }, (_, index) => agent(`f${index}`, { lastTurn: 'failed' }));
  const deck = show({ agents: [...failed, agent('zed', { state: 'blocked', question: 'Go on?' })] });
  expect(deck.screen()).toMatch(/zed .*blocked.*14 more need you/s);
});

test('an alarm is one line for each cause, and A acknowledges all that it stands for', () => {
  const deck = afterBadNight(80, 24);
  expect(deck.screen().split('\n').slice(0, 4)).toEqual([
    expect.stringContaining('2 alarms'),
    ` ! 02:42 payments's login expired during "Add refunds"; 2 steps wait`,
    ' ! 02:42 web has stalled during "Fix the cart". To look: readback peek web',
    ' ◷ 02:42 search was held up during "Index the catalogue", and goes on at 11:42',
  ]);
  deck.keys('A');
  expect(deck.api.acknowledge.mock.calls.flat().sort()).toEqual(BAD_NIGHT.alarms.map(({ id }) => id).sort());
});

test('a fault that mends itself rings no bell, until it stops mending', () => {
  const deck = show({});
  const rings = [true, false].map((isMending) => {
    const before = deck.state();
    deck.api.notices.mockReturnValue([notice(BAD_NIGHT.alarms[0], { isMending })]);
    deck.observe({ alarms: [BAD_NIGHT.alarms[0]] });
    return hasNewAlarm(deck.state(), before);
  });
  expect(rings).toEqual([false, true]);
});

test.each([
  [{ reason: 'busy' }, false],
  [{ reason: 'scheduled' }, false],
  [{ reason: 'after' }, false],
  [{ reason: 'held', courier: false }, false],
  [{ reason: 'busy', courier: false }, true],
  [{ reason: 'not-submitted', typed: true }, true],
  [{ status: 'unconfirmed', reason: 'no-echo' }, true],
])('mail with %j has a read command, and its agent needs you: %s', (fields, needsYou) => {
  const deck = show({ agents: [agent('api'), agent('web')], receipts: [receipt('k3', 'web', fields)] });
  expect([deck.screen().includes('readback read k3'), deck.screen().includes('n next')]).toEqual([
    needsYou,
    needsYou,
  ]);
});

test('mail that needs a person is not pushed out by newer mail that waits its turn', () => {
  const planned = Array.from({ length: 20 }, (_, index) => receipt(`p${index}`, 'web', { reason: 'after' }));
  const deck = show({
    agents: [agent('web')],
    receipts: [receipt('lost', 'web', { status: 'unconfirmed' }), ...planned],
  });
  expect(deck.screen()).toMatch(/readback read lost.*\d+ more planned/s);
});

test('a row says that its agent crashed, is on a follow-up, or goes on at a time', () => {
  const agents = [
    agent('api', { state: 'busy' }),
    agent('db', { state: 'exited', ended: 'crashed' }),
    agent('web', { waitsFor: 'recovery', resumesAt: NOW + 60_000 }),
  ];
  const work = { status: 'delivered', outcome: 'working', recover: true, followUps: ['f1'] } as const;
  expect(show({ agents, receipts: [receipt('k3', 'api', work)] }).screen()).toMatch(
    /1 failed.*◐ api .*recovering.*✗ db .*crashed.*◷ web .*recovering.*goes on at 10:43/s,
  );
});

test('at 45 columns, a receipt that is browsed still says which brief it is', () => {
  const deck = afterBadNight(45, 30);
  deck.keys('\t');
  expect(deck.screen()).toMatch(/▸✓ 01:42 payments.*\n│ +Add refunds.*\n│ +Please run \/login/);
});

test('the first line counts each agent as its row shows it, and leaves out mail that goes as planned', () => {
  const deck = afterBadNight(160, 44);
  const tax = agent('tax', { lastTurn: 'failed', waitsFor: 'recovery', unread: true });
  deck.observe({ ...BAD_NIGHT, agents: BAD_NIGHT.agents.map((each) => (each.name === 'tax' ? tax : each)) });
  expect(deck.screen()).toContain(
    '55 agents · 1 blocked · 1 failed · 1 stalled · 2 undelivered · night 1 of 5',
  );
});

test('an alarm gives up its time to be whole', () => {
  expect(afterBadNight(66, 12).screen()).toContain(
    ` ! payments's login expired during "Add refunds"; 2 steps wait\n`,
  );
});

test('the receipts name the work that mail waits for, and leave out a follow-up and the marks of Markdown', () => {
  const done = { status: 'delivered', outcome: 'answered' } as const;
  const receipts = [
    receipt('k3f9x2', 'api', {
      ...done,
      preview: 'Paginate',
      answerPreview: '## Done **all** of `a_b`, 2 * 3',
    }),
    receipt('w8j2m4', 'web', { reason: 'after', detail: 'it goes after the answer to k3f9x2' }),
    receipt('f0ll0w', 'api', { ...done, continues: 'k3f9x2', preview: 'Go on' }),
  ];
  const screen = show({ agents: [agent('api')], receipts }, { width: 120, height: 30 }).screen();
  expect(screen).toMatch(
    /Paginate → Done all of a_b, 2 \* 3 .*\n.*changelog · it goes after the answer to "Paginate"/,
  );
  expect(screen).not.toContain('Go on');
});

test('on an agent whose work failed, Tab and r resume that work, with the receipts still in view', () => {
  const deck = afterBadNight(45, 30);
  deck.api.notices.mockReturnValue([]);
  deck.observe({ ...BAD_NIGHT, alarms: [] });
  deck.keys('/payments\r');
  expect(deck.screen()).toContain('tab to resume');
  deck.keys('\t', 'r');
  expect(deck.screen()).toMatch(/▸✓ 01:42 payments.*Resume payments/s);
  deck.keys('\r');
  expect(deck.api.resume.mock.calls).toEqual([['log001', undefined]]);
});
