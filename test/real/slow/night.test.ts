import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished, test } from 'vitest';
import { shellQuote } from '../../../src/system/text.ts';
import { call } from '../../endings/endings.ts';
import { startFleet } from '../../rig/fleet.ts';
import { type Act, workTwoNights } from '../../rig/night.ts';
import { realAgent } from '../agents.ts';
import { USAGE_LIMITS } from '../faults.ts';
import { install } from '../install.ts';
import { startModel } from '../model.ts';
import { type Reply, say } from '../script.ts';
import { writeFiles } from '../settings.ts';

const KINDS = { api: 'codex', billing: 'pi', web: 'claude', docs: 'pi' };
/** They run tools unasked, and leave retries to readback. */
const SETTINGS = {
  claude: { '.claude/settings.json': { permissions: { allow: ['Bash'] } } },
  codex: { '.codex/config.toml': { approval_policy: 'never', sandbox_mode: 'danger-full-access' } },
  pi: { '.pi/agent/settings.json': { retry: { enabled: false } } },
};
const RUN = {
  claude: (command: string) => call('Bash', { command }),
  codex: (cmd: string) => call('exec_command', { cmd }),
  pi: (command: string) => call('bash', { command }),
};

function repliesFor(kind: string, { meets, does, leaves, says }: Act, journal: string): Reply[] {
  const mishaps: Record<Act['meets'], Reply> = {
    limit: { fault: USAGE_LIMITS[kind], resetsIn: 15 },
    outage: { fault: 529 },
    hang: say('I am about to say more.\n\nAnd so\n', { stream: 'hang' }),
    login: { fault: 401 },
  };
  if (meets) return [mishaps[meets]];
  if (leaves)
    return [
      call('Bash', { command: leaves, run_in_background: true }),
      say('The tests are running.'),
      say(says),
    ];
  return [...(does ? [RUN[kind](`echo ${does} >> ${journal}`)] : []), say(says)];
}

test('Codex, Claude Code and pi finish both nights', { timeout: 1_200_000 }, async () => {
  const fleet = await startFleet();
  const profile: string[] = [];

  async function hire(name: string, acts: Act[], journal: string) {
    const agent = realAgent(KINDS[name]);
    const model = await startModel(agent);
    onTestFinished(() => model.close());
    model.play({ replies: acts.flatMap((act) => repliesFor(agent.kind, act, journal)) });
    const site = {
      url: model.url,
      home: join(fleet.dir, name, 'home'),
      cwd: join(fleet.dir, name, 'project'),
    };
    await writeFiles(site.cwd, { 'notes.txt': 'Notes.\n' });
    await execa('git', ['init', '-q', site.cwd]);
    for (const files of [agent.files(site), SETTINGS[agent.kind]]) await writeFiles(site.home, files);
    fleet.adoptProcessesOf(site.home);
    // The login shell gives each its environment, also in a tmux server that the courier has started.
    const PATH = [...(await install(agent)), fleet.env.PATH].join(delimiter);
    const variables = Object.entries({ ...agent.env(site), HOME: site.home, PATH });
    const exports = variables.map(([key, value]) => `${key}=${shellQuote(value)}`).join(' ');
    profile.push(`[ "$(pwd -P)" != ${site.cwd} ] || export ${exports}\n`);
    await writeFiles(fleet.env.HOME, { '.profile': profile.join('') });
    return { command: agent.command, cwd: site.cwd, heard: () => model.requests().map(({ got }) => got) };
  }

  await workTwoNights(fleet, { hire, stallAfter: '25s', patienceMs: 150_000 });
});
