import { rm } from 'node:fs/promises';
import { openFleet } from '../rig/fleet.ts';
import { profileOf } from '../rig/profiles.ts';
import type { RealAgent } from './agent.ts';
import { attend } from './attend.ts';
import { type LaunchOptions, launch } from './launch.ts';
import { sendingTo } from './sending.ts';

export type Session = Awaited<ReturnType<typeof openSession>>;

/** One running agent, with the means to act on it as readback and as a person. */
export async function openSession(agent: RealAgent, options: LaunchOptions = {}) {
  const fleet = await openFleet();
  const pane = await launch(fleet, agent, options).catch(async (error) => {
    await fleet.stop();
    throw error;
  });
  const { model } = pane;
  const { input } = profileOf(agent.kind);

  async function listing() {
    return (await fleet.readback(['ls', '--json'])).json[0];
  }

  return {
    agent,
    input,
    fleet,
    pane,
    model,
    listing,
    ...attend(agent, pane),
    ...sendingTo(fleet, agent, pane),

    async forget() {
      model.forget();
      await rm(fleet.env.READBACK_HOME, { recursive: true, force: true });
    },

    async close() {
      await fleet.stop();
      await model.close();
    },
  };
}
