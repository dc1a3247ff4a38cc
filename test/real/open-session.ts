import assert from 'node:assert/strict';
import { rm } from 'node:fs/promises';
import { profileOf } from '../../src/agents/profiles.ts';
import { openFleet } from '../rig/fleet.ts';
import type { RealAgent } from './agent.ts';
import { attend } from './attend.ts';
import { type LaunchOptions, launch } from './launch.ts';

/** Time for an agent to write its record, and for readback to look at it. */
const GOOD_TIME_MS = 2000;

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

  const receipt = (id: string, ...flags: string[]) => receiptOf(['receipt', id, ...flags]);

  /**
   * An agent goes on loading after it has echoed its first prompt, and no sign tells of that beforehand. On a
   * busy machine `send` is then right to say `no-record`, and the receipt must settle later. If the model
   * had the text in good time, `send` has no such excuse, and its result stands.
   */
  async function send(text: string, ...flags: string[]) {
    const sent = await receiptOf(['send', pane.name, ...flags], text);
    if (sent.reason !== 'no-record') return sent;
    const wasHeard = model.heardBetween(text.trim(), sent.createdAt, sent.updatedAt - GOOD_TIME_MS);
    return wasHeard && !agent.recordsLate ? sent : receipt(sent.id, '--wait', '2m');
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
    send,
    receipt,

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
