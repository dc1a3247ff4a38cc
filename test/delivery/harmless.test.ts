import { describe, expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';

const KINDS = ['claude', 'codex', 'cursor', 'grok'];

describe('a pane that a person is using gets no byte', () => {
  const SITUATIONS = [
    ['copy mode', 'scrolled', KINDS, (agent) => agent.copyMode()],
    ['its own scrolled view', 'scrolled', ['claude', 'codex', 'grok'], (agent) => agent.scroll()],
    ['a filter box', 'scrolled', ['grok'], (agent) => agent.openFilter()],
    ['a half-written line', 'draft', KINDS, (agent) => agent.draft('my own thought')],
    [
      'a half-written line, busy',
      'draft',
      KINDS,
      (agent) => agent.holdTurn().then(() => agent.draft('my own')),
    ],
    ['a permission dialog', 'blocked', KINDS, (agent) => agent.openDialog()],
  ];

  test.each(SITUATIONS)('%s', async (_, reason, kinds, arrange) => {
    const fleet = await startFleet();
    const agents = await Promise.all(kinds.map((kind) => fleet.standIn(`mgr-${kind}`, kind)));
    await Promise.all(agents.map(arrange));
    const places = () => Promise.all(agents.map((agent) => agent.fact('pane_in_mode}:#{scroll_position')));
    const before = await places();
    const writes = await fleet.countWrites();

    const { exitCode, json } = await fleet.readback(['send', 'mgr-*', '1', '--if-busy', 'queue', '--json']);

    expect(exitCode).toBe(4);
    expect(json).toMatchObject(agents.map(() => ({ status: 'inbox', reason, typed: false })));
    expect(await writes()).toBe(0);
    expect(agents.map((agent) => agent.bytes())).toEqual(agents.map(() => ''));
    expect(await places()).toEqual(before);
  });
});

test.each([
  ['!touch x', 'Note: !touch x'],
  ['/clear the table', 'Note: /clear the table'],
  ['exit', 'Note: exit'],
  ['the path is C:\\', 'the path is C:\\'],
  ['look at @README', 'look at @README'],
])('%s arrives as plain text', async (text, arrives) => {
  const fleet = await startFleet();
  const agents = await Promise.all(KINDS.map((kind) => fleet.standIn(`mgr-${kind}`, kind)));

  const { exitCode, json } = await fleet.readback(['send', 'mgr-*', text, '--json']);

  expect(agents.map((agent) => agent.received().map((got) => got.trimEnd()))).toEqual(
    KINDS.map(() => [arrives]),
  );
  expect(exitCode).toBe(0);
  expect(json.map(({ notes }) => notes.length)).toEqual([1, 1, 1, 1]);
});

test('a busy Grok is left alone by default, since its Enter could answer a dialog', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'grok');
  await agent.holdTurn();
  expect(await send(fleet, 'mgr', 'later')).toMatchObject({ exitCode: 4, reason: 'busy', typed: false });
  expect(agent.bytes()).toBe('');
});
