import { mkdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseFrame } from '../../src/agents/frame-file.ts';
import { classify } from '../rig/profiles.ts';
import type { RealAgent } from './agent.ts';
import type { Launched } from './launch.ts';
import { submit } from './submit.ts';
import { until } from './wait.ts';

const FRAMES = join(tmpdir(), 'frames');

/** Watches and prompts a running agent, without running readback. */
export function attend({ refuseKey, asksWhy }: RealAgent, pane: Launched) {
  const { name, model } = pane;

  /** Cheap enough to poll: a process for each look would starve the agent that is being waited for. */
  async function reading() {
    return classify(parseFrame(JSON.stringify(await pane.frame())));
  }

  /** Takes out one line of a draft. After a dialog, Cline puts the cursor before the text. */
  const eraseLine = () => pane.press('End', 'C-u', 'BSpace');

  return {
    reading,
    eraseLine,
    becomes: (state: string) =>
      until(
        async () => `${name} to be ${state}. It is ${(await reading()).state}`,
        async () => (await reading()).state === state,
      ),

    /** Resolves once it is idle. Some agents put the prompt of a turn that was cut back in the box. */
    emptyBox: () =>
      until(
        async () => `${name} to be idle. It is ${(await reading()).state}`,
        async () => {
          const { state, draft } = await reading();
          if (draft) await eraseLine();
          return state === 'idle';
        },
      ),

    /** A person sends a message. */
    async prompt(text: string, timeoutMs?: number) {
      const copies = model.copiesOf(text);
      await submit(pane, text, timeoutMs);
      await until(`the model to hear "${text}"`, () => model.copiesOf(text) > copies, timeoutMs);
    },

    /** A person refuses the open permission dialog. */
    async refuse() {
      await pane.press(refuseKey ?? 'Escape');
      if (!asksWhy) return;
      await pane.shows(asksWhy);
      await pane.press('Enter');
    },

    async saveFrame(test: string) {
      const path = join(FRAMES, `${name}-${test.replace(/\W+/g, '-')}.json`);
      await mkdir(FRAMES, { recursive: true });
      await writeFile(path, JSON.stringify(await pane.frame(), null, 1));
      const heard = model.heard.slice(-3).map((text) => JSON.stringify(text.slice(-400)));
      console.error(
        `${await pane.screen()}\nThe model last heard:\n${heard.join('\n')}\nSaved for: readback explain --frame ${path}`,
      );
    },
  };
}
