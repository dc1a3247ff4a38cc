import { afterAll, afterEach } from 'vitest';
import type { RealAgent } from './agent.ts';
import type { LaunchOptions } from './launch.ts';
import { openSession, type Session } from './open-session.ts';

export type { Session };

/** Lends one running agent to a suite's tests in turn. It is replaced after a test that fails or spoils it. */
export function shareSession(agent: RealAgent, options?: LaunchOptions) {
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
    session ??= await openSession(agent, options);
    await session.becomes('idle');
    return session;
  };
}
