import { expect, test } from 'vitest';
import { confirmationLines } from '../../../src/deck/shared/confirm.ts';
import { keyUntilSeen } from '../../../src/fleet/agent.ts';
import { Refusal } from '../../../src/system/errors.ts';
import { agent, headlessDeck, NOW } from '../fixtures.ts';

const started = (rest = {}) => headlessDeck({ agents: [agent('api', { startedAt: NOW, ...rest })] });
const asked = (deck) =>
  confirmationLines(deck.state())
    .flat()
    .map(({ text }) => text)
    .join('');

test('S starts an agent, even the first, and a refused start loses nothing that was typed', async () => {
  const deck = headlessDeck({});
  deck.api.start.mockRejectedValueOnce(new Refusal('no-folder', '/sho is not a folder.'));
  deck.keys('S', 'api', '\r', 'claude -c', '\r', '\x15/sho', '\r');
  await expect.poll(() => deck.state().notice).toBe('api did not start: /sho is not a folder.');
  deck.keys('S', '\r', '\r', 'p', '\r');
  await expect.poll(() => deck.state().info).toBe('api is ready, in a new conversation.');
  expect(deck.api.start).toHaveBeenLastCalledWith('api', 'claude -c', { cwd: '/shop' });
  expect(deck.state().selected?.name).toBe('api');
});

test('the selection and a mark follow a started agent from before its process shows, and no other', () => {
  const deck = started({ key: keyUntilSeen(NOW), state: 'starting' });
  deck.keys(' ');
  const real = agent('api', { startedAt: NOW });
  deck.observe({ agents: [agent('web', { startedAt: NOW + 1 }), real] });
  expect(deck.state()).toMatchObject({ selected: { key: real.key }, marked: [{ key: real.key }] });
  deck.observe({ agents: [{ ...real, key: 'another process' }] });
  expect(deck.state().selected.key).toBe(real.key);
});

test('an agent that comes up at a dialog is not called ready', async () => {
  const deck = started({ state: 'exited', ended: 'crashed' });
  deck.api.restart.mockResolvedValue({ ...agent('api', { state: 'blocked' }), ready: false, resumed: null });
  deck.keys('R');
  await expect.poll(() => deck.state().info).toContain('not ready yet: it is blocked');
  expect(deck.api.stop).not.toHaveBeenCalled();
});

test.each(['X', 'R'])('%s says what is lost, and acts only on a yes', async (key) => {
  const deck = started({ state: 'busy', task: 'Fix the cart', draft: 'and then' });
  deck.keys(key);
  expect(asked(deck)).toMatch(/at work on "Fix the cart".*draft/);
  deck.keys('\r', 'n');
  expect(deck.api.stop).not.toHaveBeenCalled();
  deck.keys(key, 'y');
  expect(deck.api.stop.mock.calls).toEqual([['api', { force: true }]]);
  await expect
    .poll(() => deck.state().info)
    .toMatch(key === 'X' ? /Stopped api/ : /its earlier conversation/);
});

test('work that began after the question is not cut off', () => {
  const deck = started();
  deck.keys('X');
  deck.observe({ agents: [agent('api', { startedAt: NOW, state: 'busy' })] });
  deck.keys('y');
  expect(deck.api.stop.mock.calls).toEqual([['api', { force: false }]]);
});

test('a pane that readback did not make is left alone', () => {
  const deck = headlessDeck({ agents: [agent('api')] });
  deck.keys('X');
  expect(deck.state()).toMatchObject({
    focus: 'agents',
    notice: expect.stringContaining('did not start api'),
  });
});

test('I interrupts after a yes, and a sentence typed in the list does not', () => {
  const deck = started({ state: 'busy' });
  deck.keys(...'Idly');
  expect(deck.api.interrupt).not.toHaveBeenCalled();
  deck.keys('I', 'y');
  expect(deck.api.interrupt.mock.calls).toEqual([['api']]);
});

test('P pauses after a yes, and unpauses at once', () => {
  const deck = started();
  deck.keys('P', 'y');
  deck.observe({ agents: [agent('api')], paused: true });
  deck.keys('P');
  expect([deck.api.pause.mock.calls, deck.api.unpause.mock.calls]).toEqual([[[]], [[]]]);
});

test('an agent at rest is not asked about an interrupt', () => {
  const deck = headlessDeck({ agents: [agent('api')] });
  deck.keys('I');
  expect(deck.state()).toMatchObject({ focus: 'agents', notice: 'api has no turn to interrupt.' });
});

test("an answer is edited with the composer's keys, and stays on one line", () => {
  const deck = headlessDeck({ agents: [agent('api')] });
  deck.keys('S', 'eb', '\x01', 'w', '\t', '\r', 'claude --fast', '\x17', '\r', '\r');
  expect(deck.api.start.mock.calls).toEqual([['web', 'claude', { cwd: '.' }]]);
});
