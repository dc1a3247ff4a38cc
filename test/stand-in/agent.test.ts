import { describe, expect, test } from 'vitest';
import type { Kind } from '../../src/demo/stand-in/behaviours.ts';
import { decodeKeys, type Keystroke } from '../../src/demo/stand-in/keys.ts';
import { FaultyAgent } from './agent.ts';
import type { Command, Faults } from './protocol.ts';

type Action = Keystroke | Command | 'second';

const paste = (text: string): Action => ({ key: 'paste', text });
const ENTER: Action = { key: 'enter' };
const HOLD: Action = { do: 'hold-turn' };
const FINISH: Action = { do: 'finish-turn' };

function play(kind: Kind, actions: Action[], faults: Faults = {}) {
  const log: string[] = [];
  const agent = new FaultyAgent(
    kind,
    { faults },
    {
      log: ({ event, text }) => log.push(text === undefined ? event : `${event} ${text}`),
      later() {},
    },
  );
  for (const action of actions) {
    if (action === 'second') agent.tick();
    else if ('key' in action) agent.receive(action);
    else agent.obey(action);
  }
  const echoes = agent.transcript.filter(({ by }) => by === 'user').map(({ text }) => text);
  return { log, box: agent.shownText, echoes, agent };
}

describe('input', () => {
  test('decodes the same wherever a paste is split', () => {
    const input = '\x1b[200~one\ntwo\x1b[201~\r';
    for (let cut = 2; cut < input.length; cut++) {
      const first = decodeKeys(input.slice(0, cut));
      const second = decodeKeys(first.rest + input.slice(cut));
      expect([...first.keystrokes, ...second.keystrokes]).toEqual([paste('one\ntwo'), ENTER]);
    }
  });

  test.each([
    ['claude', 'a\nb\nc', 'a\nb\nc'],
    ['claude', 'a\nb\nc\nd', '[Pasted text #1 +3 lines]'],
    ['cursor', 'x'.repeat(801), '[Pasted text #1 +1 lines]'],
    ['grok', 'a\nb\nc\nd', '[Pasted: 4 lines]'],
    ['codex', 'x'.repeat(1001), '[Pasted Content 1001 chars]'],
  ])('%s folds only a long paste, and submits its text (%#)', (kind, text, shown) => {
    expect(play(kind, [paste(text)]).box).toBe(shown);
    expect(play(kind, [paste(text), ENTER]).log).toEqual([`submitted ${text}`]);
  });

  test.each([
    ['!touch x', 'shell-command !touch x'],
    ['/compact', 'slash-command /compact'],
    ['exit', 'exited'],
    ['see C:\\', 'line-continued see C:\\'],
    ['ask @ann', 'mention-completed ask @ann'],
    ['ask @ann ', 'submitted ask @ann '],
    ['Note: !touch x', 'submitted Note: !touch x'],
  ])('%j and Enter: %s', (text, logged) => {
    expect(play('claude', [paste(text), ENTER]).log).toEqual([logged]);
  });

  test('a filter box takes the text', () => {
    const { log, box } = play('grok', [{ do: 'view', view: 'filter' }, paste('hi'), ENTER]);
    expect([log, box]).toEqual([['filtered hi'], '']);
  });
});

describe('when busy', () => {
  test('a message waits, and is echoed when the turn ends', () => {
    expect(play('claude', [HOLD, paste('hi'), ENTER])).toMatchObject({ log: ['queued hi'], echoes: [] });
    expect(play('claude', [HOLD, paste('hi'), ENTER, FINISH]).echoes).toEqual(['hi']);
  });

  test('Codex queues on Tab, and cuts the turn on Enter', () => {
    expect(play('codex', [HOLD, paste('hi'), { key: 'tab' }]).log).toEqual(['queued hi']);
    expect(play('codex', [HOLD, paste('hi'), ENTER]).log).toEqual(['turn-cut', 'submitted hi']);
  });

  test("Grok's second Enter cuts the turn", () => {
    expect(play('grok', [HOLD, paste('hi'), ENTER, ENTER]).log).toEqual([
      'queued hi',
      'turn-cut',
      'taken hi',
    ]);
  });

  test('Enter answers a dialog, but in Claude first queues the text in the box', () => {
    const actions: Action[] = [paste('hi'), { do: 'open-dialog' }, ENTER];
    expect(play('grok', actions).log).toEqual(['dialog-answered enter', 'chose-always rm -rf build']);
    expect(play('claude', [...actions, ENTER]).log).toEqual([
      'queued hi',
      'dialog-answered enter',
      'chose-allow rm -rf build',
    ]);
  });
});

describe('faults', () => {
  const send = [paste('hello'), ENTER];

  test.each([
    [{ swallowEnters: 1 }, { log: ['enter-swallowed'], box: 'hello' }],
    [{ swallowAfterFold: 1 }, { log: ['submitted hello'] }],
    [{ dropSubmitted: 1 }, { log: ['dropped hello'], box: '', echoes: [] }],
    [{ losePasteStart: 2 }, { log: ['paste-cut llo', 'submitted llo'] }],
    [{ keepSentText: true }, { echoes: ['hello'], box: 'hello' }],
    [{ pasteLag: 'held' }, { log: [], box: '' }],
    [{ echoLag: 'held' }, { log: ['submitted hello'], echoes: [] }],
    [{ onNextPaste: 'exit' }, { log: ['exited'] }],
    [{ onNextPaste: { type: ' you' } }, { log: ['submitted hello you'] }],
  ])('%j', (faults, outcome) => {
    expect(play('cursor', send, faults)).toMatchObject(outcome);
  });

  test.each([{ pasteLag: 'held' }, { echoLag: 'held' }])('%j ends on catch-up', (faults) => {
    expect(play('claude', [...send, { do: 'catch-up' }], faults).echoes).toEqual(['hello']);
  });

  test('text kept in a busy box is queued again by each Enter', () => {
    const { log } = play('cursor', [HOLD, ...send, ENTER], { keepSentText: true });
    expect(log).toEqual(['queued hello', 'queued hello']);
  });

  test('a queued message can vanish with no echo', () => {
    const outcome = play('claude', [HOLD, ...send, FINISH], { dropQueued: 1 });
    expect(outcome).toMatchObject({ log: ['queued hello', 'turn-ended', 'dropped hello'], echoes: [] });
  });

  test('chaos follows its seed and its rate, and leaves the agent fit for the next send', () => {
    const round = [...send, { do: 'catch-up' }, ...Array(8).fill('second'), FINISH, FINISH];
    const run = (seed: number) =>
      play('claude', Array(200).fill(round).flat(), { chaos: { seed, rate: 0.5 } });
    const { log, agent } = run(1);
    const faults = log.filter((line) => line.startsWith('fault'));
    expect(run(1).log).toEqual(log);
    expect(run(2).log).not.toEqual(log);
    expect(faults.length).toBeGreaterThan(70);
    expect(faults.length).toBeLessThan(130);
    expect(new Set(faults).size).toBeGreaterThan(10);
    expect(agent).toMatchObject({ box: [], dialog: null, view: 'live', turn: null });
  });
});
