import { join } from 'node:path';
import { openSshd } from '../machines/sshd.ts';
import type { RealAgent, Site } from '../real/agent.ts';
import { type LaunchOptions, launch } from '../real/launch.ts';
import { merge, writeFiles } from '../real/settings.ts';
import { openFleet } from '../rig/fleet.ts';

/** It compacts only a model whose window it knows. */
const OPENCODE = {
  permission: { bash: 'allow' },
  provider: { mock: { models: { m: { limit: { context: 128_000, output: 8000 } } } } },
};

/** Each agent's own way to run tools unasked. */
const UNASKED: Record<string, LaunchOptions> = {
  claude: {
    files: {
      '.claude/settings.json': { permissions: { allow: ['Bash', 'Workflow', 'Monitor', 'EnterWorktree'] } },
    },
  },
  codex: {
    files: { '.codex/config.toml': { approval_policy: 'never', sandbox_mode: 'danger-full-access' } },
  },
  grok: {
    files: { '.grok/config.toml': { ui: { permission_mode: 'always-approve' } } },
    ready: /always-approve ─╯/,
  },
  gemini: { args: ['--yolo'] },
  opencode: { files: { '.config/opencode/opencode.json': OPENCODE } },
  copilot: { args: ['--allow-all'] },
  qwen: { args: ['--yolo'], ready: /YOLO/ },
  kimi: { args: ['--yolo'] },
  omp: { files: { '.omp/agent/config.yml': { tools: { approvalMode: 'yolo' } } } },
  kilo: { files: { '.config/kilo/kilo.json': OPENCODE } },
  cline: { command: ['cline', '--auto-approve', 'true'] },
};

/** Starts an agent that runs its tools unasked, on a fleet of its own. */
export async function launchUnattended(agent: RealAgent, setUp: LaunchOptions, isBehindSsh: boolean) {
  const fleet = await openFleet();
  const closers: (() => Promise<unknown>)[] = [fleet.stop];
  async function close() {
    for (const each of closers) await each();
  }

  /** The far side gets the variables and the folder that `launch` gives the near side. */
  async function behindSsh({ command = agent.command, args = [] }: LaunchOptions): Promise<LaunchOptions> {
    const file = (name: string) => join(fleet.dir, name);
    const sshd = await openSshd(file);
    closers.push(sshd.stop);
    const words = [...command, ...(args as string[])].join(' ');
    await writeFiles(fleet.dir, {
      'near.sh': `unset TMUX TMUX_PANE; export -p > ${file('variables.sh')}\nexec ${sshd.login} sh ${file('far.sh')}\n`,
      'far.sh': `. ${file('variables.sh')}; cd ${file(`${agent.kind}/project`)}\nexec ${words}\n`,
    });
    return { command: ['sh', file('near.sh')], args: [] };
  }

  try {
    const { files = {}, ...unasked } = UNASKED[agent.kind] ?? {};
    const options = { width: 100, height: 32, ...unasked, ...setUp };
    const withFiles = {
      ...agent,
      files: (site: Site) => merge(agent.files(site), files) as Record<string, object>,
    };
    const pane = await launch(fleet, withFiles, {
      ...options,
      ...(isBehindSsh && (await behindSsh(options))),
    });
    closers.push(pane.model.close);
    return { pane, fleetDir: fleet.dir, close };
  } catch (error) {
    await close();
    throw error;
  }
}
