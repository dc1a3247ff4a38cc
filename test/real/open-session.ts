import assert from 'node:assert/strict';
import { mkdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { classify } from '../../src/agents/classify.ts';
import { parseFrame } from '../../src/agents/frame-file.ts';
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

  /** Cheap enough to poll: a process for each look would starve the agent that is being waited for. */
  async function reading() {
    return classify(parseFrame(JSON.stringify(await pane.frame())));
  }

  return {
    agent,
    handling,
    fleet,
    pane,
    model,
    listing,
    reading,
    becomes: (state: string) =>
      until(
        async () => `${agent.kind} to be ${state}. It is ${(await reading()).state}`,
        async () => (await reading()).state === state,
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
      const heard = model.heard.slice(-3).map((text) => JSON.stringify(text.slice(-400)));
      console.error(
        `${await pane.screen()}\nThe model last heard:\n${heard.join('\n')}\nSaved for: readback explain --frame ${path}`,
      );
    },

    async close() {
      await fleet.stop();
      await model.close();
    },
  };
}
