import { isBoxInView } from '../../agents/pasted.ts';
import { paneOf } from '../../fleet/agent-process.ts';
import type { Observation } from '../../fleet/observation.ts';
import { Refusal } from '../../system/errors.ts';
import { withoutWhitespace } from '../../system/text.ts';
import { awaitLease } from '../lease.ts';
import { mayBeHalfDrawn, REDRAW_MS } from '../redraw.ts';
import type { Sender } from '../sender.ts';

const POLL_MS = 20;

export async function lookAt(sender: Sender, key: string): Promise<Observation> {
  const observation = await sender.panes.look({ key, pane: paneOf(key) });
  if (!observation) throw new Refusal('exited', 'That agent has exited.');
  return observation;
}

/** Looks until `isDone`, for `limitMs` at most, and returns the last look. */
export async function lookUntil(
  sender: Sender,
  key: string,
  limitMs: number,
  isDone: (seen: Observation) => boolean,
): Promise<Observation> {
  const deadline = sender.clock.tick() + limitMs;
  for (;;) {
    const observation = await lookAt(sender, key);
    if (isDone(observation) || observation.tick > deadline) return observation;
    await sender.clock.sleep(POLL_MS);
  }
}

/** A look that shows the box, unless something still hides it after the time that a redraw takes. */
export function lookAtBox(sender: Sender, key: string): Promise<Observation> {
  return lookUntil(sender, key, REDRAW_MS, ({ reading }) => isBoxInView(reading) || !mayBeHalfDrawn(reading));
}

/** Runs `work` while no send is at this pane. */
export async function withLease<Result>(
  sender: Sender,
  key: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const ticket = sender.store.leases.draw(key);
  try {
    if (!(await awaitLease(sender, key, ticket)))
      throw new Refusal('lease-timeout', 'Senders keep that pane occupied. Try again.');
    return await work();
  } finally {
    sender.store.leases.release(ticket);
  }
}

/** Refuses unless the box still holds the text that the operator agreed to act on, and takes keys. */
export function checkDraft({ reading }: Observation, draft: string): void {
  if (withoutWhitespace(reading.draft ?? '') !== withoutWhitespace(draft)) {
    throw new Refusal(
      'draft-changed',
      'The text in the box has changed, so nothing more was done. Look again.',
    );
  }
  if (reading.state !== 'draft' && reading.state !== 'busy') {
    throw new Refusal(reading.state, `The pane is ${reading.state}, so a key might not reach the box.`);
  }
}
