import assert from 'node:assert/strict';
import { profileOf } from '../../src/agents/profiles.ts';
import { openFleet } from '../rig/fleet.ts';
import type { RealAgent } from './agent.ts';
import { attend } from './attend.ts';
import { type LaunchOptions, launch } from './launch.ts';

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

  async function receiptOf(args: string[], input?: string) {
    const { exitCode, json, stderr } = await fleet.readback([...args, '--json'], { input });
    assert.equal(json.length, 1, stderr);
    return { ...json[0], exitCode };
  }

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
    send: (text: string, ...flags: string[]) => receiptOf(['send', pane.name, ...flags], text),
    receipt: (id: string, ...flags: string[]) => receiptOf(['receipt', id, ...flags]),

    async close() {
      await fleet.stop();
      await model.close();
    },
  };
}
