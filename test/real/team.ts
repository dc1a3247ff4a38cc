import { onTestFinished } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import type { RealAgent } from './agent.ts';
import { attend } from './attend.ts';
import { type LaunchOptions, launch } from './launch.ts';

export type Member = Awaited<ReturnType<Awaited<ReturnType<typeof startTeam>>['hire']>>;

/** A fleet for several real agents, which ends with the running test. */
export async function startTeam() {
  const fleet = await startFleet();

  /** Resolves once the agent is idle. */
  async function hire(name: string, agent: RealAgent, options?: LaunchOptions) {
    const pane = await launch(fleet, agent, { ...options, name });
    const member = { agent, ...pane, ...attend(agent, pane) };
    onTestFinished(async ({ task }) => {
      if (task.result?.state === 'fail') await member.saveFrame(task.name);
      await pane.model.close();
    });
    await member.becomes('idle');
    return member;
  }

  return { fleet, hire };
}
