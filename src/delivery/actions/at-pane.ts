import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../errors.ts';
import { paneOf } from '../../fleet/occupant.ts';
import type { Sighting } from '../../fleet/sighting.ts';
import type { Core } from '../core.ts';
import { squash } from '../evidence/squash.ts';
import { awaitTurn } from '../send/deliver.ts';

const POLL_MS = 20;

export async function lookAt(core: Core, key: string): Promise<Sighting> {
  const sighting = await core.fleet.look({ key, pane: paneOf(key) });
  if (!sighting) throw new Refusal('exited', 'That agent has exited.');
  return sighting;
}

/** Looks until `isDone`, for `limitMs` at most, and returns the last look. */
export async function lookUntil(
  core: Core,
  key: string,
  limitMs: number,
  isDone: (seen: Sighting) => boolean,
): Promise<Sighting> {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const sighting = await lookAt(core, key);
    if (isDone(sighting) || sighting.at > deadline) return sighting;
    await sleep(POLL_MS);
  }
}

/** Runs `work` while no send is at this pane. */
export async function withLease(core: Core, key: string, work: () => Promise<void>): Promise<void> {
  const ticket = core.ledger.leases.draw(key);
  try {
    if (!(await awaitTurn(core.ledger, key, ticket)))
      throw new Refusal('lease-timeout', 'Senders keep that pane occupied. Try again.');
    await work();
  } finally {
    core.ledger.leases.release(ticket);
  }
}

/** The operator agreed to act on one text, in a box that takes keys. */
export function checkDraft({ reading }: Sighting, draft: string): void {
  if (squash(reading.draft ?? '') !== squash(draft)) {
    throw new Refusal(
      'draft-changed',
      'The text in the box has changed, so nothing more was done. Look again.',
    );
  }
  if (reading.state !== 'draft' && reading.state !== 'busy') {
    throw new Refusal(reading.state, `The pane is ${reading.state}, so a key might not reach the box.`);
  }
}
