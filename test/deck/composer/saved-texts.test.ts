import { describe, expect, test } from 'vitest';
import { selectComposer } from '../../../src/deck/composer/view.ts';
import { agent, fakeApi, headlessDeck, receipt } from '../fixtures.ts';

const [UP, DOWN, CUT_LINE, UNDO] = ['\x1b[A', '\x1b[B', '\x15', '\x1f'];
const [api, web, ops] = [agent('api'), agent('web'), agent('ops')];

function open() {
  const fake = fakeApi();
  fake.send.mockImplementation(async (_keys, _text, { onRecorded }) => {
    onRecorded();
    return [];
  });
  const reopen = (agents = [api, web, ops]) => headlessDeck({ agents }, undefined, fake);
  return { ...reopen(), reopen };
}

describe('a draft, while earlier messages are recalled', () => {
  function drafting() {
    const deck = open();
    deck.keys('\r', 'first', '\r', '\r', 'second', '\r', '\r', 'draft');
    return deck;
  }

  test.each([
    ['an edit', [UP, '!', UP, DOWN, DOWN]],
    ['an erasure', [UP, CUT_LINE, DOWN]],
    ['an undo', [UP, UNDO, DOWN]],
  ])('is back after %s, and is gone once it is sent', (_, keys) => {
    const deck = drafting();
    deck.keys(...keys);
    expect(deck.text()).toBe('draft');
    deck.keys('\r');
    expect([deck.text(), deck.reopen().text()]).toEqual(['', '']);
  });

  test.each([
    ['alone beside a message as it was sent', [UP], 'draft'],
    ['beside an emptied one', [UP, CUT_LINE], 'draft'],
    ['alone after an erasure', [UP, CUT_LINE, DOWN], 'draft'],
    ['with an edited one', [UP, '!'], 'draft\nsecond!'],
    ['with an edited one that was stepped past', [UP, '!', UP], 'draft\nsecond!'],
  ])('is saved %s', (_, keys, saved) => {
    const deck = drafting();
    deck.keys(...keys);
    expect(deck.reopen().text()).toBe(saved);
  });

  test('leaves an edited message as it was edited', () => {
    const deck = drafting();
    deck.keys(UP, '!', UP, DOWN);
    expect(deck.text()).toBe('second!');
  });
});

describe('text that comes back after a quit', () => {
  test.each([
    ['the selected agent', 'j', [web.key]],
    ['the marked agents', 'j j ', [web.key, ops.key]],
  ])('still goes to %s', (_, keys, recipients) => {
    const deck = open();
    deck.keys(...keys, '\r', 'hello');
    deck.reopen().keys('\r', '\r');
    expect(deck.send.mock.calls.map(([to]) => to)).toEqual([recipients]);
  });

  test('names a recipient that has gone, and goes to nobody else', () => {
    const deck = open();
    deck.keys('j', '\r', 'hello');
    const next = deck.reopen([api]);
    expect(next.state().info).toContain('written for web');
    expect(selectComposer(next.state()).title).toMatchObject([{ text: 'To ' }, { text: 'web (gone)' }]);
    next.keys('\r', '\r');
    expect(deck.send).not.toHaveBeenCalled();
  });
});

test('a repeat says that nothing new was sent', async () => {
  const deck = open();
  deck.send.mockResolvedValue([receipt('k3f9x2', 'api', { repeat: true })]);
  deck.keys('\r', 'hello', '\r');
  await expect.poll(() => deck.state().info).toMatch(/Not sent twice.*api as k3f9x2/);
});
