import { expect, test, vi } from 'vitest';
import { Sweeper } from '../../src/fleet/sweeper.ts';
import { Tmux } from '../../src/system/tmux/tmux.ts';
import { startFleet } from '../rig/fleet.ts';
import { builtIn } from '../rig/profiles.ts';

test('panes at rest are not captured, and each kind of change is still seen', async () => {
  const fleet = await startFleet();
  const [steady, changing] = [
    await fleet.standIn('a', 'claude'),
    await fleet.standIn('b', 'codex', { shell: true }),
  ];
  const tmux = new Tmux({ socketPath: fleet.socket });
  const batch = vi.spyOn(tmux, 'batch');
  const sweeper = new Sweeper(tmux, builtIn);
  const states = async () =>
    (await sweeper.sweep()).running.map(({ pane, reading }) => `${pane.session} ${reading.state}`);
  const captured = () =>
    batch.mock.calls.flatMap(([commands]) => commands.filter(([name]) => name === 'capture-pane'));
  const rests = async () => {
    batch.mockClear();
    await sweeper.sweep();
    return captured().length === 0;
  };

  for (const [change, expected] of [
    [() => changing.openDialog(), ['a idle', 'b blocked']],
    [() => changing.copyMode(), ['a idle', 'b scrolled']],
    [() => changing.press('-X', 'cancel').then(changing.exit), ['a idle']],
    [() => changing.start(), ['a idle', 'b idle']],
    [() => fleet.tmux('rename-session', '-t', changing.pane, 'c'), ['a idle', 'c idle']],
    [() => fleet.tmux('kill-pane', '-t', changing.pane), ['a idle']],
  ]) {
    await expect.poll(rests).toBe(true);
    await change();
    await expect.poll(states).toEqual(expected);
    expect(captured().filter((words) => words.includes(steady.pane))).toEqual([]);
  }
});
