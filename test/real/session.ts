import { afterAll, afterEach } from 'vitest';
import type { RealAgent } from './agent.ts';
import type { LaunchOptions } from './launch.ts';
import { openSession, type Session } from './open-session.ts';
import { restore } from './restore.ts';

export type { Session };
export type Borrow = ReturnType<typeof shareSession>;

interface Use {
  /** The test leaves a dialog, a search, a scrolled view or a resized pane, which the next must not meet. */
  disturbs?: boolean;
  /** The test leaves the agent of no further use. */
  spoils?: boolean;
}

/** Lends one running agent to a suite's tests in turn. It is replaced after a test that fails or spoils it. */
export function shareSession(agent: RealAgent, options?: LaunchOptions) {
  let opening: Promise<Session> | undefined;
  let lastUse: Use = {};

  /** A test that timed out may have left a launch under way. */
  const current = () => opening?.catch(() => undefined);

  async function open() {
    const session = await openSession(agent, options);
    if (!agent.slowFirstTurn) return session;
    try {
      await session.prompt('Get ready');
      await session.pane.shows('Understood.');
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  async function close() {
    const session = await current();
    opening = undefined;
    await session?.close();
  }

  async function restoreOrClose(session: Session) {
    try {
      await restore(session);
    } catch (error) {
      console.error(`${agent.kind} is started again, since it could not be restored. ${error.message}`);
      await close();
    }
  }

  afterEach(async ({ task }) => {
    const hasFailed = task.result?.state === 'fail';
    try {
      if (hasFailed) await (await current())?.saveFrame(task.name);
    } finally {
      if (hasFailed || lastUse.spoils) await close();
    }
  });
  afterAll(close);

  async function borrow(use: Use = {}) {
    if (opening && lastUse.disturbs) await restoreOrClose(await opening);
    lastUse = use;
    opening ??= open();
    const session = await opening;
    await session.emptyBox();
    return session;
  }

  /** Empties the ledger and the model's log, so that the next tests count only their own messages. */
  async function forget() {
    await (await current())?.forget();
  }

  return Object.assign(borrow, { forget });
}
