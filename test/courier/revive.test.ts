import { expect, onTestFinished, test, vi } from 'vitest';
import { Reviver } from '../../src/courier/revive.ts';
import * as lifecycle from '../../src/fleet/started/lifecycle.ts';
import { Refusal } from '../../src/system/errors.ts';
import { systemClock } from '../../src/system/time.ts';

/** An agent with work to recover, which has crashed again by every round. Returns the number of restarts tried. */
async function restartsIn(rounds: number, { typed = [], refuses = false } = {}) {
  const started = { name: 'api', socket: '/tmux', startedAt: 1, agent: 'key', ended: 'crashed', revivals: 0 };
  const work = { agent: 'key', options: { recover: true }, progress: { status: 'delivered' } };
  const ledger = {
    started: { on: () => [started], update: (_, changes) => Object.assign(started, changes) },
    messages: { openOn: () => [], underWay: () => [work], lastTyped: () => typed },
    pause: { current: () => undefined },
  };
  const restart = vi.spyOn(lifecycle, 'restartAgent').mockImplementation(async (_site, _name, revivals) => {
    if (refuses) throw new Refusal('name-taken', 'The name is taken.');
    return Object.assign(started, { revivals });
  });
  const tick = vi.spyOn(systemClock, 'tick');
  onTestFinished(() => tick.mockRestore());
  const reviver = new Reviver({ ledger, tmux: { socket: '/tmux' } });
  for (let round = 0; round < rounds; round++) {
    tick.mockReturnValue(round * 60_000);
    await reviver.round(() => {}).catch((error) => expect(error.code).toBe('name-taken'));
  }
  return { restarts: restart.mock.calls.length, ended: started.ended };
}

const answered = (options) => ({ options, progress: { status: 'delivered', outcome: 'answered' } });

test('an agent that keeps crashing is restarted twice', async () => {
  expect(await restartsIn(6)).toEqual({ restarts: 2, ended: 'failed' });
});

test('the answer to a follow-up starts that count again', async () => {
  const typed = [answered({ continues: 'first' })];
  expect(await restartsIn(6, { typed })).toEqual({ restarts: 6, ended: 'crashed' });
});

test('a restart that is refused is tried three times, whatever the agent once answered', async () => {
  expect(await restartsIn(6, { typed: [answered({})], refuses: true })).toEqual({
    restarts: 3,
    ended: 'failed',
  });
});
