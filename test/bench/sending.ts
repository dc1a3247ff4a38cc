import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import type { Fleet } from '../rig/fleet.ts';
import { until } from '../rig/until.ts';
import { type Trial, timed } from './timing.ts';

const BLIND_SEND = fileURLToPath(new URL('blind-send.js', import.meta.url));
/** Lets the last frame of a turn be drawn. */
const SETTLE_MS = 100;

type RunOptions = Parameters<Fleet['readback']>[1];

/** As a user runs it. The rig turns the courier off. */
export const WITH_COURIER: RunOptions = { env: { READBACK_COURIER: undefined } };

/** An agent, as its own log tells of it. */
export interface Receiver {
  copiesOf(text: string): number;
  hasAnswered(text: string): Promise<boolean>;
  screen(): Promise<string>;
}

let briefs = 0;
export const nextBrief = () => `Brief ${++briefs}: run the tests in packages/api, and report what fails.`;

/** A time counts only if the receiver got the text, once. It is left idle for the next trial. */
export function delivering(receiver: Receiver, send: (text: string) => Promise<unknown>): Trial {
  return async () => {
    const text = nextBrief();
    const cost = await timed(() => send(text));
    await until('the brief to arrive', () => receiver.copiesOf(text));
    await until(
      async () => `the turn to end in:\n${await receiver.screen()}`,
      () => receiver.hasAnswered(text),
    );
    assert.equal(receiver.copiesOf(text), 1);
    await pause(SETTLE_MS);
    return cost;
  };
}

/** Runs readback, which must succeed. For `send`, that means a green receipt from every target. */
export async function succeed(fleet: Fleet, args: string[], options?: RunOptions) {
  const { exitCode, stdout, stderr } = await fleet.readback(args, options);
  assert.equal(exitCode, 0, stdout + stderr);
  return stdout;
}

export function blindSend({ env }: Fleet, session: string, receiver: Receiver): Trial {
  return delivering(receiver, (text) =>
    execa(process.execPath, [BLIND_SEND, session, text], { env, extendEnv: false }),
  );
}
