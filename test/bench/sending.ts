import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import type { Fleet } from '../rig/fleet.ts';
import type { StandIn } from '../rig/stand-in.ts';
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
  isIdle(): boolean | Promise<boolean>;
}

let briefs = 0;
export const nextBrief = () => `Brief ${++briefs}: run the tests in packages/api, and report what fails.`;

function receiverOf(standIn: StandIn): Receiver {
  return {
    copiesOf: (text) => standIn.received().filter((received) => received === text).length,
    isIdle: () => standIn.events('turn-ended').length === standIn.received().length,
  };
}

/** Cursor stand-ins whose turns are short, so that the next trial need not wait. */
export async function cursors(fleet: Fleet, names: string[]) {
  const receivers: Receiver[] = [];
  for (const name of names) {
    receivers.push(receiverOf(await fleet.standIn(name, 'cursor', { reply: 'Understood.' })));
  }
  return receivers;
}

/** A time counts only if every receiver got the text, once. It leaves them idle for the next trial. */
function delivering(
  receivers: Receiver[],
  send: (text: string) => Promise<unknown>,
  write = nextBrief,
): Trial {
  return async () => {
    const text = write();
    const cost = await timed(() => send(text));
    for (const receiver of receivers) {
      await until('the brief to arrive', () => receiver.copiesOf(text));
      await until('the turn to end', receiver.isIdle);
      assert.equal(receiver.copiesOf(text), 1);
    }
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

export function verifiedSend(
  fleet: Fleet,
  target: string,
  receivers: Receiver[],
  options?: RunOptions,
): Trial {
  return delivering(receivers, (text) => succeed(fleet, ['send', target, text], options));
}

export function longSend(fleet: Fleet, target: string, receivers: Receiver[], bytes: number): Trial {
  const write = () =>
    `${nextBrief().padEnd(bytes - 1, '\nOne more of the things to check, at some length.')}.`;
  return delivering(receivers, (text) => succeed(fleet, ['send', target], { input: text }), write);
}

export function blindSend({ env }: Fleet, session: string, receivers: Receiver[]): Trial {
  return delivering(receivers, (text) =>
    execa(process.execPath, [BLIND_SEND, session, text], { env, extendEnv: false }),
  );
}
