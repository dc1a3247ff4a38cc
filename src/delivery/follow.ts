import { setTimeout as sleep } from 'node:timers/promises';
import type { Message } from '../ledger/message.ts';
import type { Core } from './core.ts';
import { keepRounds } from './courier/rounds.ts';
import { refresh } from './refresh.ts';
import { isOpen } from './status.ts';

const FOLLOW_MS = 100;
/** Each look at a host starts ssh here, and readback there. */
const FOLLOW_REMOTE_MS = 1000;
const DOUBT_LIMIT_MS = 10_000;

/** Looks again. For `waitMs` it goes on looking, as a courier, until all are delivered; and after that while one is in doubt. */
export async function follow(
  core: Core,
  ids: string[],
  waitMs = 0,
  signal?: AbortSignal,
): Promise<Message[]> {
  const current = (): Message[] => ids.map((id) => core.ledger.messages.get(id));
  const open = (): Message[] => current().filter(({ status }) => isOpen(status));
  if (waitMs > 0) {
    const deadline = Date.now() + waitMs;
    await attend(core, open, () => Date.now() >= deadline || Boolean(signal?.aborted) || open().length === 0);
  }

  const limit = Date.now() + DOUBT_LIMIT_MS;
  const isInDoubt = ({ id, status, socket }: Message): boolean =>
    status === 'pending' && core.at(socket).witness.doubts(id);
  for (;;) {
    await refresh(
      core,
      current().filter(({ status }) => status !== 'delivered'),
    );
    if (core.ledger.db.readOnly || Date.now() > limit || !current().some(isInDoubt)) return current();
    await sleep(FOLLOW_MS);
  }
}

async function attend(core: Core, open: () => Message[], isDone: () => boolean): Promise<void> {
  const local = (): Message[] => open().filter(({ options }) => !options.remote);
  const remote = (): Message[] => open().filter(({ options }) => options.remote);
  const [first] = local();
  // Behind another courier it still watches what was typed: only the sender has watched that without a gap.
  const onStandby = (): Promise<void> =>
    refresh(
      core,
      local().filter(({ watch }) => watch),
    );
  await Promise.all([
    first && keepRounds(core.at(first.socket), { roundMs: FOLLOW_MS, isDone, onStandby }),
    followRemote(core, remote, isDone),
  ]);
}

async function followRemote(core: Core, open: () => Message[], isDone: () => boolean): Promise<void> {
  while (!isDone() && open().length > 0) {
    await refresh(core, open());
    if (!isDone()) await sleep(FOLLOW_REMOTE_MS);
  }
}
