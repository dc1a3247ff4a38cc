// Every real agent behind ssh, where readback has only its screen.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lacksSshd, startSshd } from '../../machines/sshd.ts';
import { startFleet } from '../../rig/fleet.ts';
import { send } from '../../rig/mail.ts';
import type { RealAgent } from '../agent.ts';
import { agentsNamed } from '../agents.ts';
import { launch } from '../launch.ts';
import { MARKER_FILE } from '../model.ts';

async function behindSsh(agent: RealAgent) {
  const fleet = await startFleet();
  const file = (name: string) => join(fleet.dir, name);
  const { login } = await startSshd(file);
  writeFileSync(
    file('near.sh'),
    `unset TMUX TMUX_PANE; export -p > ${file('env')}\n${login} sh ${file('far.sh')}\n`,
  );
  writeFileSync(
    file('far.sh'),
    `. ${file('env')}; cd ${file('far/project')}; exec ${agent.command.join(' ')}\n`,
  );
  const pane = await launch(fleet, agent, { name: 'far', command: ['sh', file('near.sh')] });
  onTestFinished(pane.model.close);
  const json = async (...args: string[]) => (await fleet.readback([...args, '--json'])).json[0];
  await expect.poll(() => json('track', 'far', '--as', agent.kind)).toMatchObject({ state: 'idle' });
  return { fleet, pane, json };
}

test.skipIf(lacksSshd).for(agentsNamed([]))(
  'tracked $kind $version takes mail, and can be denied',
  async (agent) => {
    const { fleet, pane, json } = await behindSsh(agent);
    const becomes = (state: string) => expect.poll(async () => (await json('ls')).state).toBe(state);
    for (const text of [
      'Fix the build',
      'Careful ⚠️ done ✅ 👍🏽',
      'LONGLATER please',
      'Fix the build again',
    ]) {
      await becomes('idle');
      const sent = await send(fleet, 'far', text);
      expect(sent.status, `${JSON.stringify(sent)}\n${await pane.screen()}`).toBe('delivered');
      await expect.poll(() => pane.model.copiesOf(text)).toBe(1);
      if (text.includes('LONGLATER')) {
        await expect.poll(pane.model.isHolding).toBe(true);
        pane.model.release();
      }
      await json('reply', sent.id, '--wait', '20s');
    }
    if (!agent.signs.dialog) return;

    await becomes('idle');
    await send(fleet, 'far', 'ASKFIRST please');
    await expect.poll(async () => (await json('ls')).dialog).toBeTruthy();
    const { number } = (await json('ls')).dialog.options.find(({ effect }) => effect === 'deny');
    const chosen = await json('choose', 'far', String(number));
    expect(chosen).toMatchObject({ effect: 'deny', closed: true });
    await becomes('idle');
    expect(existsSync(join(pane.cwd, MARKER_FILE))).toBe(false);
  },
);
