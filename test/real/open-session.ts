import assert from 'node:assert/strict';
import { mkdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { profileOf } from '../../src/agents/profiles.ts';
import { openFleet } from '../rig/fleet.ts';
import { until } from '../rig/until.ts';
import type { RealAgent } from './agent.ts';
import { launch } from './launch.ts';

const FRAMES = join(tmpdir(), 'frames');

export type Session = Awaited<ReturnType<typeof openSession>>;

/** One running agent, with the means to act on it as readback and as a person. */
export async function openSession(agent: RealAgent) {
  const fleet = await openFleet();
  const pane = await launch(fleet, agent).catch(async (error) => {
    await fleet.stop();
    throw error;
  });
  const { model } = pane;
  const { handling } = profileOf(agent.kind);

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
    handling,
    fleet,
    pane,
    model,
    listing,
    becomes: (state: string) =>
      until(
        async () => `${agent.kind} to be ${state}. It is ${JSON.stringify(await listing())}`,
        async () => (await listing())?.state === state,
      ),
    send: (text: string, ...flags: string[]) => receiptOf(['send', agent.kind, ...flags], text),
    receipt: (id: string, ...flags: string[]) => receiptOf(['receipt', id, ...flags]),

    /** A person sends a message, with no help from readback. */
    async prompt(text: string) {
      const copies = model.copiesOf(text);
      await pane.paste(text);
      await pane.shows(text);
      await sleep(handling.pauseMs);
      await pane.press('Enter');
      await until(`the model to hear "${text}"`, () => model.copiesOf(text) > copies);
    },

    async saveFrame(test: string) {
      const path = join(FRAMES, `${agent.kind}-${test.replace(/\W+/g, '-')}.json`);
      await mkdir(FRAMES, { recursive: true });
      await writeFile(path, JSON.stringify(await pane.frame(), null, 1));
      console.error(`${await pane.screen()}\nSaved for: readback explain --frame ${path}`);
    },

    async close() {
      await fleet.stop();
      await model.close();
    },
  };
}
