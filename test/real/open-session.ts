import assert from 'node:assert/strict';
import { rm } from 'node:fs/promises';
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

  const receipt = (id: string, ...flags: string[]) => receiptOf(['receipt', id, ...flags]);

  let hasHadTurn = false;

  /**
   * Qwen Code echoes its first prompt, loads the rest of itself, and only then records it. No sign tells of
   * that beforehand, and on a busy machine `send` is right to say `no-record`. So only a first record may be late.
   */
  async function send(text: string, ...flags: string[]) {
    const isFirst = !hasHadTurn && model.heard.length === 0;
    const sent = await receiptOf(['send', pane.name, ...flags], text);
    return isFirst && sent.reason === 'no-record' ? receipt(sent.id, '--wait', '2m') : sent;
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
      hasHadTurn ||= model.heard.length > 0;
      model.forget();
      await rm(fleet.env.READBACK_HOME, { recursive: true, force: true });
    },

    async close() {
      await fleet.stop();
      await model.close();
    },
  };
}
