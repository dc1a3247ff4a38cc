import { mkdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect } from 'vitest';
import { openFleet } from '../rig/fleet.ts';
import type { RealAgent } from './agents.ts';
import { launch } from './launch.ts';

const FRAMES = join(tmpdir(), 'frames');

export type Session = Awaited<ReturnType<typeof openSession>>;

/** Lends one running agent to a suite's tests in turn. It is replaced after a test that fails or spoils it. */
export function shareSession(agent: RealAgent) {
  let session: Session | undefined;
  let isSpoiled = false;

  async function close() {
    await session?.close();
    session = undefined;
  }

  afterEach(async ({ task }) => {
    const hasFailed = task.result?.state === 'fail';
    if (hasFailed) await session?.saveFrame(task.name);
    if (hasFailed || isSpoiled) await close();
  });
  afterAll(close);

  return async function borrow({ spoils = false } = {}) {
    isSpoiled = spoils;
    session ??= await openSession(agent);
    await session.becomes('idle');
    return session;
  };
}

async function openSession(agent: RealAgent) {
  const fleet = await openFleet();
  const pane = await launch(fleet, agent).catch(async (error) => {
    await fleet.stop();
    throw error;
  });
  const { model } = pane;

  async function receiptOf(args: string[], input?: string) {
    const { exitCode, json, stderr } = await fleet.readback([...args, '--json'], { input });
    expect(json, stderr).toHaveLength(1);
    return { ...json[0], exitCode };
  }

  async function listing() {
    return (await fleet.readback(['ls', '--json'])).json[0];
  }

  return {
    fleet,
    pane,
    model,
    listing,
    becomes: (state: string) => expect.poll(listing).toMatchObject({ state }),
    send: (text: string, ...flags: string[]) => receiptOf(['send', agent.kind, ...flags], text),
    receipt: (id: string, ...flags: string[]) => receiptOf(['receipt', id, ...flags]),

    /** A person sends a message, with no help from readback. */
    async prompt(text: string) {
      const copies = model.copiesOf(text);
      await pane.paste(text);
      await pane.shows(text);
      await pane.press('Enter');
      await expect.poll(() => model.copiesOf(text)).toBe(copies + 1);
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
