import { isBoxInView } from '../../agents/pasted.ts';
import type { State } from '../../agents/reading.ts';
import { paneOf } from '../../fleet/agent-process.ts';
import type { Observation } from '../../fleet/observation.ts';
import { Failure, Refusal } from '../../system/errors.ts';
import { stripControls, withoutWhitespace } from '../../system/text.ts';
import { leaveCopyMode } from '../../system/tmux/client.ts';
import type { Tmux } from '../../system/tmux/tmux.ts';
import { mayBeHalfDrawn, REDRAW_MS } from '../attempt.ts';
import { awaitLease } from '../deliver.ts';
import type { Sender } from '../sender.ts';

export const POLL_MS = 20;
/** Each agent has a quicker key, but most use Escape, which would interrupt a turn. This one only scrolls. */
const PAGE_DOWN = '\x1b[6~';
const PAGE_MS = 5000;
const UNSCROLL_MS = 20_000;

export type Typing = { bytes: string } | { paste: string };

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

/** A look that shows the box or the state `orState`, unless something still hides both after a redraw's time. */
export function lookAtBox(sender: Sender, key: string, orState?: State): Promise<Observation> {
  const isWhole = ({ reading }: Observation): boolean =>
    isBoxInView(reading) || reading.state === orState || !mayBeHalfDrawn(reading);
  return lookUntil(sender, key, REDRAW_MS, isWhole);
}

/** Runs `work` while no send is at this pane. */
export async function withLease<Result>(
  sender: Sender,
  key: string,
  work: () => Promise<Result>,
): Promise<Result> {
  // The wait for the pane and a long scroll can together outlast a lease, so the ticket is renewed.
  return sender.store.leases.whileInLine(key, async (ticket) => {
    if (await awaitLease(sender, key, ticket)) return work();
    throw new Refusal('lease-timeout', 'Senders keep that pane occupied. Try again.');
  });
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

export function takesNoKeys(): Refusal {
  return new Refusal('scrolled', 'That pane takes no keys now: it is in copy mode, or its input is off.');
}

/** Passes on the operator's own keys, in the order of the calls. */
export function passKeys(sender: Sender, key: string, typing: Typing): Promise<void> {
  return sender.panes.inOrder(async () => {
    // It looks first, so that once the agent has exited no key reaches the shell that it leaves behind.
    const { pane } = await lookAt(sender, key);
    const isWritten =
      'bytes' in typing
        ? await sender.panes.press(pane, typing.bytes)
        : await sender.panes.paste(pane, stripControls(typing.paste.replace(/\r\n?/g, '\n')));
    if (!isWritten) throw takesNoKeys();
  });
}

/** Returns a pane to its live screen, from tmux's copy mode and from the agent's own scrolled view. */
export function scrollToBottom(tmux: Tmux, sender: Sender, key: string): Promise<void> {
  return withLease(sender, key, async () => {
    const deadline = sender.clock.tick() + UNSCROLL_MS;
    let seen = await lookAtBox(sender, key, 'scrolled');
    if (seen.frame.pane.pane_in_mode) {
      await leaveCopyMode(tmux, seen.pane.id);
      seen = await lookAtBox(sender, key, 'scrolled');
    }
    while (seen.reading.state === 'scrolled') {
      const { ansi } = seen.frame;
      await sender.panes.press(seen.pane, PAGE_DOWN);
      seen = await lookUntil(
        sender,
        key,
        PAGE_MS,
        ({ frame, reading }) => frame.ansi !== ansi && reading.state !== 'unknown',
      );
      // A half-drawn page can read as blocked or starting, and would pass for the end of the scrolled view.
      if (seen.reading.state !== 'scrolled' && !isBoxInView(seen.reading))
        seen = await lookAtBox(sender, key, 'scrolled');
      if (seen.reading.state === 'scrolled' && (seen.frame.ansi === ansi || sender.clock.tick() > deadline)) {
        throw new Failure(
          'still-scrolled',
          `Scrolling down does not end this view (${seen.reading.rule}). Type through to close it.`,
        );
      }
    }
  });
}
