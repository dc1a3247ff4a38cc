import { isBoxInView } from '../../agents/pasted.ts';
import type { Observation } from '../../fleet/observation.ts';
import { Failure } from '../../system/errors.ts';
import { leaveCopyMode } from '../../system/tmux/client.ts';
import type { Tmux } from '../../system/tmux/tmux.ts';
import { mayBeHalfDrawn, REDRAW_MS } from '../redraw.ts';
import type { Sender } from '../sender.ts';
import { lookUntil, withLease } from './at-pane.ts';

/** Each agent has a quicker key, but most use Escape, which would interrupt a turn. This one only scrolls. */
const PAGE_DOWN = '\x1b[6~';
const REACTION_MS = 5000;
const LIMIT_MS = 20_000;

/** Returns a pane to its live screen, from tmux's copy mode and from the agent's own scrolled view. */
export function scrollToBottom(tmux: Tmux, sender: Sender, key: string): Promise<void> {
  return withLease(sender, key, async () => {
    const deadline = sender.clock.tick() + LIMIT_MS;
    let seen = await lookAtView(sender, key);
    if (seen.frame.pane.pane_in_mode) {
      await leaveCopyMode(tmux, seen.pane.id);
      seen = await lookAtView(sender, key);
    }
    while (seen.reading.state === 'scrolled') {
      const { ansi } = seen.frame;
      await sender.panes.press(seen.pane, PAGE_DOWN);
      seen = await lookUntil(
        sender,
        key,
        REACTION_MS,
        ({ frame, reading }) => frame.ansi !== ansi && reading.state !== 'unknown',
      );
      if (!showsView(seen)) seen = await lookAtView(sender, key);
      if (seen.reading.state === 'scrolled' && (seen.frame.ansi === ansi || sender.clock.tick() > deadline)) {
        throw new Failure(
          'still-scrolled',
          `Scrolling down does not end this view (${seen.reading.rule}). Type through to close it.`,
        );
      }
    }
  });
}

function lookAtView(sender: Sender, key: string): Promise<Observation> {
  return lookUntil(sender, key, REDRAW_MS, showsView);
}

/** A half-drawn page can read as blocked or starting, and would pass for the end of the scrolled view. */
function showsView({ reading }: Observation): boolean {
  return reading.state === 'scrolled' || isBoxInView(reading) || !mayBeHalfDrawn(reading);
}
