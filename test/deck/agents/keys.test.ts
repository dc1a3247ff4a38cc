import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listedAgents } from '../../../src/deck/agents/order.ts';
import { selectCounts } from '../../../src/deck/status/header.ts';
import { Failure } from '../../../src/system/errors.ts';
import { agent, asking, fakeApi, headlessDeck, NOW, receipt } from '../fixtures.ts';

const api = agent('api');
const web = agent('web', { state: 'scrolled', kind: 'grok' });
const qa = agent('qa', { state: 'draft', stuck: true, draft: 'ship it', draftSince: NOW - 60_000 });
const ops = agent('ops', { state: 'blocked' });
const open = (agents = [api, web, qa, ops]) => headlessDeck({ agents });
const listed = (deck) => listedAgents(deck.state()).map(({ name }) => name);
const recipients = (deck) => deck.send.mock.calls.map(([keys]) => keys);
const pasted = (text) => `\x1b[200~${text}\x1b[201~`;

describe('the list', () => {
  test('by attention has the most pressing first, and the selection keeps its agent', () => {
    const deck = open([api, web, qa, ops, agent('old', { state: 'blocked', since: NOW - 900_000 })]);
    deck.keys('o', ...'\rhello\r');
    expect(listed(deck)).toEqual(['old', 'ops', 'qa', 'web', 'api']);
    expect(recipients(deck)).toEqual([[api.key]]);
  });

  test('n goes by urgency and reaches everyone, past the filter', () => {
    const unread = ['docs', 'e2e'].map((name) => agent(name, { unread: true }));
    const agents = [api, ...unread, web, qa, agent('ci', { lastTurn: 'failed' }), ops];
    const deck = open(agents);
    deck.keys('/api', '\r');
    const next = () => {
      deck.keys('n');
      return deck.state().selected.name;
    };
    expect(Array.from({ length: 8 }, next)).toEqual(['ops', 'ci', 'qa', 'web', 'docs', 'e2e', 'ops', 'ci']);
    deck.observe({ agents: [...agents, asking('late')] });
    expect([next(), next()]).toEqual(['late', 'qa']);
  });

  test.each(['/srv/billing', 'REFUNDS', 'flaky test', 'failed'])(
    'the filter %s finds its agent',
    (filter) => {
      const facts = {
        cwd: '/srv/billing',
        branch: 'refunds',
        task: 'Fix the flaky test',
        lastTurn: 'failed',
      };
      const deck = open([api, agent('w-2', facts)]);
      deck.keys('/', filter, '\r');
      expect(listed(deck)).toEqual(['w-2']);
    },
  );

  test('the order, the grouping and what was read survive a quit', () => {
    const remote = agent('b1:web', { host: 'b1', unread: true, lastTurnAt: 5, repository: 'web' });
    const agents = [agent('api', { repository: 'shop-10' }), { ...ops, repository: 'shop-2' }, remote];
    const first = open(agents);
    expect(listed(first)).toEqual(['ops', 'api', 'b1:web']);
    first.keys('j', 'j', 'o', 'O');
    expect(first.api.markRead.mock.calls).toEqual([[remote.key]]);

    const second = headlessDeck({ agents }, undefined, first.api);
    expect(second.state()).toMatchObject({ order: 'attention', grouped: false });
    expect(selectCounts(second.state()).new).toBe(0);
    second.observe({ agents: [ops, { ...remote, lastTurnAt: 6 }] });
    expect(selectCounts(second.state()).new).toBe(1);
  });

  test.each(['', 'null', '{"order":7,"seen":"x"', '{"order":7,"seen":"x"}'])(
    'a saved %j is ignored',
    (text) => {
      const saved = fakeApi();
      writeFileSync(join(saved.home, 'deck.json'), text);
      expect(headlessDeck({}, undefined, saved).state()).toMatchObject({
        order: 'name',
        grouped: true,
        seen: {},
      });
    },
  );

  test('n stops at an agent that exited with mail undelivered', () => {
    const agents = [api, agent('done', { state: 'exited' }), agent('left', { state: 'exited' })];
    const deck = headlessDeck({ agents, receipts: [receipt('a1', 'left')] });
    deck.keys('n');
    expect(deck.state().selected.name).toBe('left');
  });

  test('a filter lists whoever a message could go to', () => {
    const deck = open();
    deck.keys(' ', '/BLOCKED claude', '\r');
    expect(listed(deck)).toEqual(['api', 'ops']);
    deck.observe({ agents: [api, { ...web, state: 'blocked', kind: 'claude' }, { ...ops, state: 'idle' }] });
    expect([listed(deck), deck.state().selected.name]).toEqual([['api', 'web', 'ops'], 'ops']);
  });

  test('a filter that finds nobody is not accepted, and Esc puts the selection back', () => {
    const deck = open();
    deck.keys('/', 'web', 'x', '\r', '\r');
    expect([deck.state().focus, deck.state().notice]).toEqual(['prompt', 'No agent matches.']);
    deck.keys('\x1b');
    expect([deck.state().filter, deck.state().selected.name]).toEqual(['', 'api']);
  });

  test('a marks the live agents that match', () => {
    const deck = open([api, web, qa, agent('done', { state: 'exited' })]);
    deck.keys('/claude', '\r', 'a', ...'\rhello\r');
    expect(recipients(deck)).toEqual([[api.key, qa.key]]);
  });

  test('a refused name says why', async () => {
    const deck = open();
    deck.api.rename.mockRejectedValue(new Failure('name', 'web is taken'));
    deck.keys('r', '\x15', 'webb', '\x7f', '\r');
    expect(deck.api.rename.mock.calls).toEqual([[{ key: api.key }, 'web']]);
    await expect.poll(() => deck.state().notice).toBe('Not renamed: web is taken');
  });
});

describe('a stuck draft', () => {
  test('is submitted once, as it was shown', () => {
    const deck = open([qa]);
    deck.keys('s');
    deck.observe({ agents: [{ ...qa, draft: 'something else' }] });
    deck.keys('y', 'y');
    expect(deck.api.submitDraft.mock.calls).toEqual([[qa.key, 'ship it']]);
  });

  test.each([
    ['Enter', ['s', '\r', '\r', '\r']],
    ['a paste', ['s', pasted('y')]],
    ['a paste without brackets', ['s', 'oh my']],
    ['a word that spells the keys', ['sy']],
  ])('is not submitted by %s', (_, chunks) => {
    const deck = open([qa]);
    deck.keys(...chunks);
    expect(deck.api.submitDraft).not.toHaveBeenCalled();
  });

  test('that did not arrive is reported as a failure', async () => {
    const deck = open([qa]);
    deck.api.submitDraft.mockResolvedValue(receipt('a', 'qa', { status: 'unconfirmed', detail: 'No echo.' }));
    deck.keys('s', 'y');
    await expect.poll(() => deck.state().notice).toMatch(/unconfirmed.*No echo/);
  });

  test('once cleared, can be put in the composer', () => {
    const deck = open([qa]);
    deck.keys('x', 'y', '\r', '\x19');
    expect([deck.api.clearDraft.mock.calls, deck.text()]).toEqual([[[qa.key, 'ship it']], 'ship it']);
  });
});

test.each([
  ['s', 'api shows no draft to submit.'],
  ['b', 'api is not scrolled up.'],
])('%s with nothing to do says so', (key, reason) => {
  const deck = open();
  deck.keys(key);
  expect(deck.state().notice).toBe(reason);
});

describe('typing in a pane', () => {
  const typed = (deck) => deck.api.typeThrough.mock.calls.map(([, input]) => input.bytes ?? input);

  test('passes every key as it came, until Ctrl-]', () => {
    const deck = open([web, api]);
    const keys = ['q', '\r', '\x03', '\x1a', '\x1b', '\x1b[B', '\x1b[15~', '\x1bb', '文'];
    deck.keys('t', ...keys, '\x1b[<0;5;4M', pasted('a\rb'), '\x1b\x1d', 'j');
    expect(typed(deck)).toEqual([...keys, { paste: 'a\rb' }, '\x1b']);
    expect(deck.state().selected.name).toBe('api');
    expect(deck.controls.quit).not.toHaveBeenCalled();
  });

  test('is not begun by a paste without brackets', () => {
    const deck = open([ops]);
    deck.keys('t1\r');
    expect(typed(deck)).toEqual([]);
  });

  test('ends when the agent goes, and keys meant for it do nothing', () => {
    const deck = open([web, api]);
    deck.keys('t');
    deck.observe({ agents: [api] });
    deck.keys('\x03', 'j\rhello\r');
    expect([typed(deck), recipients(deck), deck.controls.quit.mock.calls]).toEqual([[], [], []]);
    expect(deck.state().notice).toContain('web has gone');
    deck.clock.now += 1000;
    deck.keys('q');
    expect(deck.controls.quit).toHaveBeenCalledOnce();
  });
});
