import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, messageOf, orElse } from '../../errors.ts';
import type { Core } from '../core.ts';
import { survey } from '../survey.ts';
import { Courier } from './courier.ts';

export interface Shift {
  roundMs?: number;
  log?: (line: string) => void;
  signal?: AbortSignal;
  /** Asked after each round, and told whether that round found the tmux server gone. */
  isDone?: (serverIsGone: boolean) => boolean;
  /** What to do with a round in which another process is the courier. */
  onStandby?: () => Promise<void>;
}

/** Stands for courier of one tmux server, and makes its rounds whenever it is the one elected. */
export async function keepRounds(core: Core, shift: Shift): Promise<void> {
  const { roundMs = 200, log = () => {}, signal, isDone = () => false, onStandby } = shift;
  const courier = new Courier(core, log);
  let standing = '';
  const report = (line: string): void => {
    if (line !== standing) log(line);
    standing = line;
  };

  /** Whether the server has gone. */
  async function round(): Promise<boolean> {
    if (!courier.isElected()) {
      report('standing by, behind another courier');
      await onStandby?.();
      return false;
    }
    const seen = await survey(core);
    report(seen.noServer?.message ?? 'on duty');
    courier.round(seen);
    return seen.noServer !== null;
  }

  while (!signal?.aborted) {
    const serverIsGone = await round().catch((error) => {
      // A hung tmux or a full disk may pass.
      report(messageOf(error));
      return error instanceof Failure && error.code === 'no-tmux';
    });
    if (!existsSync(core.ledger.db.path) || orElse(false, () => isDone(serverIsGone))) break;
    await sleep(roundMs, undefined, { signal }).catch(() => {});
  }
  await courier.resign();
}
