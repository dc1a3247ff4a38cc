import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { startFleet } from '../../rig/fleet.ts';
import { receipt, send } from '../../rig/mail.ts';
import { realAgent } from '../agents.ts';
import { type LaunchOptions, launch } from '../launch.ts';
import type { Reply } from '../script.ts';

const UNASKED = {
  claude: { '.claude/settings.json': { permissions: { allow: ['Bash', 'EnterWorktree'] } } },
  codex: { '.codex/config.toml': { approval_policy: 'never', sandbox_mode: 'danger-full-access' } },
};

/** A real agent that runs tools unasked, on a model that follows a script. It ends with the running test. */
export async function scriptedAgent(kind: keyof typeof UNASKED, options: LaunchOptions = {}) {
  const fleet = await startFleet();
  const pane = await launch(fleet, realAgent(kind), { files: UNASKED[kind], ...options });
  onTestFinished(pane.model.close);
  let briefs = 0;

  /** Sends a brief, to which the model gives these replies. */
  async function brief(replies: Reply[], command = '') {
    const word = `BRIEF_${++briefs}`;
    const requests = pane.model.play({ replies }, word);
    const sent = await send(fleet, kind, `${command}Please do ${word} now`, ...(command ? ['--slash'] : []));
    return { sent, requests, receipt: () => receipt(fleet, sent.id) };
  }

  const git = (...args: string[]) =>
    execa('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: pane.cwd,
      env: fleet.env,
      extendEnv: false,
    });

  return { fleet, pane, brief, git };
}
