import { describe, expect, test } from 'vitest';
import { Failure } from '../../../src/system/errors.ts';
import { agent, headlessDeck } from '../fixtures.ts';

const [api, web, ops] = [agent('api'), agent('web'), agent('ops')];
const open = () => headlessDeck({ agents: [api, web, ops] });
const sent = (deck) => deck.send.mock.calls.map(([keys, text]) => [keys, text]);

describe('who a message goes to', () => {
  test('the first agent, to begin with', () => {
    const deck = open();
    deck.keys(...'\rhello\r');
    expect(sent(deck)).toEqual([[[api.key], 'hello']]);
  });

  test('the marked agents, once', () => {
    const deck = open();
    deck.keys(...' jj \rall\r', '\x1b', ...'\rone\r');
    expect(sent(deck)).toEqual([
      [[api.key, ops.key], 'all'],
      [[ops.key], 'one'],
    ]);
  });

  test('the same agent after the list is reordered', () => {
    const deck = open();
    deck.keys('j');
    deck.observe({ agents: [web, ops, api] });
    deck.keys('\r', 'hello');
    deck.observe({ agents: [ops, api, web] });
    deck.keys('\r');
    expect(sent(deck)).toEqual([[[web.key], 'hello']]);
  });

  test('nobody once a recipient has gone, even if another takes its name and place', () => {
    const deck = open();
    deck.keys('\r', 'hello');
    deck.observe({ agents: [agent('api', { key: 'restarted' }), web] });
    deck.keys('\r', '\x1b', '\r', '\r');
    expect(sent(deck)).toEqual([]);
    expect(deck.state().notice).toContain('api has gone');

    deck.keys('\x1b', 'j', '\r', '\r');
    expect(sent(deck)).toEqual([[['restarted'], 'hello']]);
  });
});

describe('what sends', () => {
  test('a second Enter does not', () => {
    const deck = open();
    deck.keys('\r', 'hello', '\r\r', '\x1f', '\r');
    expect(sent(deck)).toHaveLength(1);
  });

  test.each([
    ['a paste', ['\x1b[200~a\r', 'b\r\x1b[201~']],
    ['a paste without brackets', ['a\rb\r']],
    ['Alt-Enter and Shift-Enter', ['a', '\x1b\r', 'b', '\x1b[13;2u']],
    ['Ctrl-J', ['a', '\n', 'b', '\n']],
  ])('%s only adds lines', (_, chunks) => {
    const deck = open();
    deck.keys('\r', ...chunks);
    expect([sent(deck), deck.text()]).toEqual([[], 'a\nb\n']);
  });

  test('nothing after a quit, nor in a terminal too small to show it', () => {
    const deck = open();
    deck.keys('\r', 'hello', '\x03\r');
    deck.set({ size: { width: 20, height: 5 } });
    deck.keys('\r');
    expect([sent(deck), deck.text()]).toEqual([[], 'hello']);
  });
});

describe('a failed send', () => {
  test('keeps the text, with what was typed meanwhile, and says why', async () => {
    const deck = open();
    deck.send.mockRejectedValue(new Failure('ledger', 'the disk is full'));
    deck.keys('\r', 'hello', '\r', '\r', 'more');
    await expect.poll(() => deck.state().notice).toBe('Not sent: the disk is full');
    expect(deck.text()).toBe('hello\nmore');
  });

  test('does not hand back a text that was recorded', async () => {
    const deck = open();
    deck.send.mockImplementation(async (_keys, _text, { onRecorded }) => {
      onRecorded();
      throw new Failure('no-server', 'tmux went away');
    });
    deck.keys('\r', 'hello', '\r');
    await expect.poll(() => deck.state().notice).toMatch(/do not send it again.*tmux went away/);
    expect(deck.text()).toBe('');
  });
});

test('q is text in the composer and quits from the list; Esc keeps the text', () => {
  const deck = open();
  deck.keys('\r', 'q');
  expect(deck.controls.quit).not.toHaveBeenCalled();
  deck.keys('\x1b', 'q');
  expect(deck.controls.quit).toHaveBeenCalledOnce();
  expect(deck.text()).toBe('q');
});

test('a paste in the list opens the composer, and is not read as keys', () => {
  const deck = open();
  deck.keys('\x1b[200~jq\r\x1b[201~');
  expect([deck.state().focus, deck.state().selected.name, deck.text()]).toEqual(['composer', 'api', 'jq\n']);
});

describe('a paste without brackets', () => {
  test.each([
    ['the list', []],
    ['the composer', ['\r']],
    ['the help', ['?']],
    ['the inbox', ['i']],
  ])('into %s is text for the selected agent', (_, keys) => {
    const deck = open();
    deck.keys(...keys, 'deploy plan\rwipe the cache\r');
    expect([sent(deck), deck.state().marked, deck.text()]).toEqual([[], [], 'deploy plan\nwipe the cache\n']);
  });

  test.each(['one line\r', 'y\r', 'a\r\r', 'a\rb\r', 'page\x0c\rtwo\r', '\x1b[31mred\x1b[0m\r\r'])(
    '%j sends nothing from outside the composer',
    (text) => {
      for (const keys of [['\x1b'], ['\x1b', '/'], ['\x1b', '?']]) {
        const deck = open();
        deck.keys('\r', 'kept', ...keys, text);
        expect(sent(deck)).toEqual([]);
      }
    },
  );

  test.each(['page\x0c\rtwo\r', '\rone line\r'])('%j sends nothing from the composer', (text) => {
    const deck = open();
    deck.keys('\r', 'kept', text);
    expect(sent(deck)).toEqual([]);
  });

  test('reaches a pane as a paste', () => {
    const deck = open();
    deck.keys('t', 'wipe\rthe cache\r');
    expect(deck.api.typeThrough.mock.calls).toEqual([[api.key, { paste: 'wipe\rthe cache\r' }]]);
  });

  test('of one line is not taken for commands', () => {
    const deck = open();
    deck.keys('deploy plan\r');
    expect([deck.state().marked, deck.text()]).toEqual([[], 'deploy plan\n']);
  });
});

test('keys that a slow link brings in one read still filter, send and type through', () => {
  const deck = open();
  deck.keys('/web\r', '\r', 'run the tests\r', '\x1b', 't', 'go on\r');
  expect(sent(deck)).toEqual([[[web.key], 'run the tests']]);
  expect(deck.api.typeThrough.mock.calls.map(([, { bytes }]) => bytes)).toEqual(['go on', '\r']);
});

describe('an Alt key that means nothing', () => {
  const drafting = () => headlessDeck({ agents: [agent('api', { state: 'draft', draft: 'mine' })] });

  test.each(['t', 's', 'x', 'q'])('alt-%s leaves a writer writing', (letter) => {
    const deck = drafting();
    deck.keys('\r', `\x1b${letter}`, ...'they');
    expect([deck.state().focus, deck.text()]).toEqual(['composer', 'they']);
    deck.keys('\x1b', '/', `\x1b${letter}`, ...'they');
    expect([deck.state().focus, deck.state().filter]).toEqual(['prompt', 'they']);
  });

  test.each([[['\x1bj\r']], [['\x1bj', '\r']]])(
    'may have been Esc, so the Enter after %j does not send',
    (keys) => {
      const deck = open();
      deck.keys('\r', 'half a thought', ...keys);
      expect([sent(deck), deck.text()]).toEqual([[], 'half a thought']);
    },
  );

  test('elsewhere is Esc and that key, unless the key acts on a pane', () => {
    const deck = drafting();
    deck.keys('?', '\x1bt', '\x1bs', '\x1bg');
    expect([deck.state().focus, deck.api.visit.mock.calls]).toEqual(['agents', []]);
    deck.keys('?', '\x1bi');
    expect(deck.state().focus).toBe('inbox');
  });
});

test('the wheel over the list leaves the selection on whoever is being written to', () => {
  const deck = open();
  deck.keys('\r', '\x1b[<65;5;4M');
  expect(deck.state().selected.name).toBe('api');
});
