import { expect, test } from 'vitest';
import { agent, frame, receipt } from '../deck/fixtures.ts';
import { FLEET, show } from './show.tsx';

const NARROW = { width: 40, height: 12 };
const rowAt = (deck, y) => deck.screen().split('\n').at(y).trim();
const times = (count, make) => Array.from({ length: count }, (_, index) => make(`w${index}`));
const mouse = (button, x, y) => `\x1b[<${button};${x + 1};${y + 1}M`;

test('the first line always has the three counts', () => {
  const calm = show({ agents: [agent('api')] });
  expect(rowAt(calm, 0)).toMatch(/^readback {2}1 agent · 0 stuck · 0 blocked · 0 undelivered +courier on$/);
  expect(calm.ansi().split('\n')[0]).toMatch(/\x1b\[2m[^\x1b]*0 blocked/);
  expect(rowAt(show(FLEET, NARROW), 0)).toMatch(/^readback 1 stuck 1 blocked 2 undelivered$/);

  const agents = times(120, (name) => agent(name, { state: 'blocked', stuck: true }));
  const swamped = show({ agents, receipts: times(12, (id) => receipt(id, 'w0')) }, NARROW);
  expect(rowAt(swamped, 0)).toMatch(/^readback {2}120✎ {2}120! {2}12✉ +courier on$/);
});

test('a stuck message of our own shows its id before its text', () => {
  const stuck = agent('api', { state: 'draft', stuck: true, draft: 'Ship\nit', draftId: 'k3f9x2' });
  expect(show({ agents: [stuck] }).screen()).toContain('k3f9x2 “Ship it”');
});

test('problems out of view are counted', () => {
  const deck = show({ agents: [...times(40, agent), agent('last', { state: 'blocked' })] });
  expect(deck.screen()).toContain('1 more needs you');
  deck.keys('n');
  expect(deck.screen()).toContain('▸ ! last');
  expect(deck.screen()).not.toContain('needs you');
});

test('an agent that ended a turn is new until it is selected', () => {
  const deck = show({ agents: [agent('api', { state: 'busy' }), agent('web', { state: 'busy' })] });
  deck.observe({ agents: [agent('api'), agent('web', { state: 'blocked' })] });
  expect(deck.screen()).not.toContain('◆');
  deck.observe({ agents: [agent('api'), agent('web')] });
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
  expect(deck.screen()).toContain('╰ failed: 401 token expired');
  deck.keys('n');
  expect(deck.screen()).toMatch(/▸ +○ web/);
  deck.observe({ agents: [agent('api'), agent('web', { ...failed, state: 'busy' })] });
  expect(deck.screen()).not.toContain('failed');
});

test('an age that is not known is not shown as a time', () => {
  const deck = show({ agents: [agent('api', { sinceKnown: false }), agent('web', { sinceKnown: true })] });
  expect(deck.screen()).toMatch(/api +claude +idle +\? /);
  expect(deck.screen()).toMatch(/web +claude +idle +\d+[smh] /);
});
