import { expect, test } from 'vitest';
import { selectAgentList } from '../../../src/deck/agents/list.ts';
import { agent, asking, frame, NOW, receipt } from '../../deck/fixtures.ts';
import { FLEET, show } from '../show.tsx';

const NARROW = { width: 40, height: 12 };
const rowAt = (deck, y) => deck.screen().split('\n').at(y).trim();
const times = (count, make) => Array.from({ length: count }, (_, index) => make(`w${index}`));
const mouse = (button, x, y) => `\x1b[<${button};${x + 1};${y + 1}M`;

test('the first line always has the three counts', () => {
  const calm = show({ agents: [agent('api')] });
  expect(rowAt(calm, 0)).toMatch(/^readback {2}1 agent · 0 blocked · 0 stuck · 0 undelivered +courier on$/);
  expect(calm.ansi().split('\n')[0]).toMatch(/\x1b\[2m[^\x1b]*0 blocked/);
  expect(rowAt(show(FLEET, NARROW), 0)).toMatch(/^readback 1 blocked 1 stuck 2 undelivered$/);

  const agents = times(120, (name) => agent(name, { state: 'blocked', stuck: true }));
  const swamped = show({ agents, receipts: times(12, (id) => receipt(id, 'w0')) }, NARROW);
  expect(rowAt(swamped, 0)).toMatch(/^readback {2}120! {2}120✎ {2}12✉ +courier on$/);
});

test('a stuck message of our own shows its id before its text', () => {
  const stuck = agent('api', { state: 'draft', stuck: true, draft: 'Ship\nit', draftId: 'k3f9x2' });
  expect(show({ agents: [stuck] }).screen()).toContain('k3f9x2 “Ship it”');
});

test('a problem that the filter hides is counted', () => {
  const deck = show({ agents: [...times(40, agent), agent('last', { state: 'blocked' })] });
  deck.keys('/w', '\r');
  expect(deck.screen()).toContain('1 more needs you');
  deck.keys('n');
  expect(deck.screen()).toContain('▸ ! last');
  expect(deck.screen()).not.toContain('needs you');
});

test('an agent that ended a turn is new until it is selected', () => {
  const deck = show({ agents: [agent('api', { state: 'busy' }), agent('web', { state: 'busy' })] });
  deck.observe({
    agents: [agent('api', { unread: true }), agent('web', { state: 'blocked', unread: true })],
  });
  expect(deck.screen()).not.toContain('◆');
  deck.observe({ agents: [agent('api'), agent('web', { unread: true })] });
  expect(deck.screen()).toMatch(/web +claude +idle ◆ new/);
  deck.keys('n', 'k');
  expect(deck.screen()).not.toContain('◆');
});

test('the footer leads with what the selected agent needs', () => {
  const deck = show(FLEET, NARROW);
  for (const start of ['s submit  x clear', 't type in pane', 'b to bottom', '↑↓ select']) {
    expect(rowAt(deck, -1)).toMatch(new RegExp(`^${start}.*\\? help$`));
    deck.keys('j');
  }
});

test('a long draft can be read to its end before the yes', () => {
  const draft = times(60, (word) => word).join('\n');
  const deck = show({ agents: [agent('api', { state: 'draft', draft })] }, NARROW);
  deck.keys('s');
  expect(deck.screen()).toMatch(/w0 .*↓ 52 more/s);
  deck.keys('j'.repeat(60));
  expect(deck.screen()).toContain('w59');
});

test('a click selects the agent under it, by its row or its quote, and focuses', () => {
  const deck = show(FLEET);
  const click = (text) =>
    deck.keys(
      mouse(
        0,
        8,
        deck
          .screen()
          .split('\n')
          .findIndex((row) => row.includes(text)),
      ),
    );
  click('Run rm -rf');
  expect(deck.screen()).toContain('▸ ! mgr-ops');
  click('To mgr-ops');
  expect(deck.state().focus).toBe('composer');
  click('↕ mgr-web');
  expect([deck.state().focus, deck.state().selected.name]).toEqual(['agents', 'mgr-web']);
});

test('the wheel scrolls what is under it', () => {
  const frames = new Map([['key-api', frame(times(30, (word) => `line ${word}`))]]);
  const deck = show({ agents: [agent('api'), agent('web')], frames });
  expect(deck.screen()).not.toContain('line w0');
  deck.keys(mouse(64, 60, 4).repeat(20));
  expect(deck.screen()).toContain('line w0');
  deck.keys(mouse(65, 5, 4));
  expect(deck.screen()).toContain('▸ ○ web');
});

test('an agent that rests after a failed turn shows the cause, and needs a person until it works again', () => {
  const failed = { lastTurn: 'failed', lastTurnDetail: '401\ntoken expired' };
  const deck = show({ agents: [agent('api'), agent('web', failed)] });
  expect(deck.screen()).toContain('╰ 401 token expired');
  deck.keys('n');
  expect(deck.screen()).toMatch(/▸ ✗ web +claude +failed/);
  deck.observe({ agents: [agent('api'), agent('web', { ...failed, state: 'busy' })] });
  expect(deck.screen()).not.toContain('failed');
});

test('an age that is not known is not shown as a time', () => {
  const deck = show({ agents: [agent('api', { sinceKnown: false }), agent('web', { sinceKnown: true })] });
  expect(deck.screen()).toMatch(/api +claude +idle +\? /);
  expect(deck.screen()).toMatch(/web +claude +idle +\d+[smh] /);
});

const at = (repository, branch) => ({ repository, branch, task: 'Fix the flaky test', unread: false });

test('the rows say who is doing what, by repository', () => {
  const agents = [
    asking('api', { subject: 'cd dist\nnpm publish' }, at('shop-api', 'refunds')),
    agent('docs', { ...at('shop-web', 'main'), answerPreview: 'Changelog updated', unread: true }),
    agent('e2e', { state: 'blocked', blockedBy: 'usage-limit', question: 'Resets at 6am' }),
    agent('review', { ...at('shop-api', 'main'), lastTurn: 'failed', lastTurnDetail: 'out of credit' }),
    agent('web', { ...at('shop-web', 'cart'), state: 'busy' }),
  ];
  expect(`\n${show({ agents }, { width: 110, height: 17 }).screen()}`).toMatchInlineSnapshot(`
    "
     readback  5 agents · 2 blocked · 1 failed · 0 stuck · 1 busy · 1 new · 0 undelivered               courier on
    ╭ Agents ──────────────────────────────────────────────────────────────╮╭ api · claude · shop-api (refunds) ─╮
    │ shop-api                                                             ││ api has no screen to show.         │
    │▸ ! api    claude blocked      5m refunds cd dist ↵ npm publish       ││                                    │
    │  ✗ review claude failed       5m main    out of credit               ││                                    │
    │ shop-web                                                             ││                                    │
    │  ○ docs   claude idle ◆ new   5m main    Changelog updated           ││                                    │
    │  ◐ web    claude busy         5m cart    Fix the flaky test          ││                                    │
    │ no repository                                                        ││                                    │
    │  ! e2e    claude usage limit  5m         Resets at 6am               ││                                    │
    ╰──────────────────────────────────────────────────────────────────────╯╰──────────────────────────────── %1 ╯
    ╭ api asks: Do you want to proceed? ─────────────────────────────────────────────────────────────────────────╮
    │ cd dist                                                                                                    │
    │ npm publish                                                                                                │
    │ 1. Yes, and don't ask again (not just this once)   2. Yes   3. No                                          │
    ╰────────────────────────────────────────────────────────────────────────────────────────────────────────────╯
     y allow once  d deny  1-3 choose  ↑↓ select  n next  enter compose  v conversation  space mark  ? help"
  `);
});

test('a long list takes the rows of old receipts, but not of one that waits', () => {
  const agents = times(25, agent);
  const old = times(9, (id) => receipt(id, 'w1', { status: 'delivered', updatedAt: NOW - 900_000 }));
  const deck = show({ agents, receipts: old });
  const listed = () => deck.screen().match(/○ w/g).length;
  expect([listed(), deck.screen().includes('Receipts')]).toEqual([17, false]);
  deck.observe({ agents, receipts: [receipt('k3f9x2', 'w2', { updatedAt: NOW - 990_000 }), ...old] });
  expect([listed(), deck.screen().includes('✓')]).toEqual([13, false]);
  expect(deck.screen()).toContain('readback read k3f9x2');
});

test('a dialog is drawn whole wherever its keys are offered', () => {
  const subject = `${'make 界 &&\t'.repeat(14)}\ngit push --force`;
  const offered = [NARROW, { width: 40, height: 20 }, { width: 80, height: 12 }].map((size) => {
    const screen = show({ agents: [asking('api', { subject })] }, size).screen();
    const isWhole = screen.replace(/[│\s]/g, '').includes(`${subject.replace(/\s/g, '')}1.Yes`);
    expect(isWhole && screen.includes('3. No')).toBe(screen.includes('y allow once'));
    return screen.includes('y allow once');
  });
  expect(offered).toEqual([false, true, true]);
});

test('the ages of 25 resting agents change four times a minute, and a busy one counts seconds', () => {
  const resting = Array.from({ length: 25 }, (_, n) => agent(`a${n}`, { since: NOW - n * 2300 }));
  const deck = show({ agents: resting }, { width: 80, height: 40 });
  const lists = Array.from({ length: 60 }, (_, second) => {
    deck.set({ now: NOW + second * 1000 });
    return JSON.stringify(selectAgentList(deck.state()));
  });
  expect(new Set(lists).size).toBe(4);
  deck.observe({ agents: [resting[1], agent('web', { state: 'busy', since: NOW - 7000 })] });
  expect(deck.screen()).toMatch(/idle +<1m.*busy +7s/s);
});
