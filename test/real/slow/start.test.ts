import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { shellQuote } from '../../../src/system/text.ts';
import { startFleet } from '../../rig/fleet.ts';
import { freePort } from '../../rig/port.ts';
import { descendantsOf, killIfAlive } from '../../rig/processes.ts';
import { REAL_AGENTS } from '../agents.ts';
import { install } from '../install.ts';
import { startModel } from '../model.ts';
import { writeFiles } from '../settings.ts';

test.for(REAL_AGENTS)(
  '$kind $version is started, killed and restarted with its conversation',
  async (agent) => {
    const fleet = await startFleet();
    const model = await startModel(agent);
    onTestFinished(() => model.close());
    const site = {
      url: model.url,
      home: join(fleet.dir, 'agent'),
      cwd: join(fleet.dir, 'project'),
      port: await freePort(),
    };
    await writeFiles(site.cwd, { 'notes.txt': 'Notes.\n' });
    await execa('git', ['init', '-q', site.cwd]);
    await writeFiles(site.home, agent.files(site));
    fleet.adoptProcessesOf(site.home);
    // The login shell gives the environment, as it does a user's keys.
    const port = agent.portVariable && { [agent.portVariable]: String(site.port) };
    const PATH = [...(await install(agent)), fleet.env.PATH].join(delimiter);
    const variables = Object.entries({ ...agent.env(site), ...port, HOME: site.home, PATH });
    const profile = variables.map(([name, value]) => `export ${name}=${shellQuote(value)}\n`).join('');
    await writeFiles(fleet.env.HOME, { '.profile': profile });

    async function succeeds(...args) {
      const { exitCode, json, stderr } = await fleet.readback(['--json', ...args]);
      const screen = await fleet.tmux('capture-pane', '-p', '-t', 'api').catch(() => '');
      expect(exitCode, `${args[0]}: ${stderr}${JSON.stringify(json)}\n${screen}`).toBe(0);
      return json[0];
    }
    async function crashAndRestart() {
      const pid = Number(await fleet.tmux('display-message', '-p', '-t', 'api', '#{pane_pid}'));
      const family = [pid, ...descendantsOf(pid)];
      for (const each of family) killIfAlive(each);
      // Copilot takes its session to be in use until the process that had it has been reaped.
      await expect.poll(() => family.filter((each) => existsSync(`/proc/${each}`))).toEqual([]);
      await expect.poll(() => succeeds('ls')).toMatchObject({ state: 'exited', ended: 'crashed' });
      const { state, resumed } = await succeeds('restart', 'api');
      expect({ state, resumed }).toEqual({ state: 'idle', resumed: expect.any(String) });
    }
    async function ask(text) {
      await succeeds('send', 'api', text, '--wait', '30s');
      await expect.poll(() => model.copiesOf(text)).toBe(1);
      await succeeds('wait', 'api', '--timeout', '60s');
    }

    const started = await succeeds('start', 'api', '--cwd', site.cwd, '--', ...agent.command);
    expect(started).toMatchObject({ kind: agent.kind, state: 'idle', cwd: site.cwd });
    await ask('The first word is heliotrope.');
    await crashAndRestart();
    await ask('The second word is marzipan.');
    expect(model.lastRequest()).toMatch(/heliotrope.*marzipan/s);

    if (agent.newConversation) {
      await fleet.tmux('send-keys', '-t', 'api', '-l', agent.newConversation);
      await expect.poll(() => succeeds('ls')).not.toMatchObject({ state: 'idle' });
      await fleet.tmux('send-keys', '-t', 'api', 'Enter');
      await succeeds('wait', 'api', '--timeout', '30s');
      await ask('The third word is obsidian.');
      await crashAndRestart();
      await ask('The fourth word is quince.');
      expect(model.lastRequest()).toMatch(/obsidian.*quince/s);
      expect(model.lastRequest()).not.toContain('heliotrope');
    }
    await succeeds('stop', 'api');
  },
);
