import { Failure } from '../../errors.ts';
import { leaveCopyMode } from '../../tmux/client.ts';
import type { Core } from '../core.ts';
import { lookAt, lookUntil, withLease } from './at-pane.ts';

/** Each agent has a quicker key, but most use Escape, which would interrupt a turn. This one only scrolls. */
const PAGE_DOWN = '\x1b[6~';
const REACTION_MS = 5000;
const LIMIT_MS = 20_000;

/** Returns a pane to its live screen, from tmux's copy mode and from the agent's own scrolled view. */
export function unscroll(core: Core, key: string): Promise<void> {
  return withLease(core, key, async () => {
    const deadline = Date.now() + LIMIT_MS;
    let seen = await lookAt(core, key);
    if (seen.frame.pane.pane_in_mode) {
      await leaveCopyMode(core.tmux, seen.pane.id);
      seen = await lookAt(core, key);
    }
    while (seen.reading.state === 'scrolled') {
      const { ansi } = seen.frame;
      await core.keyboard.press(seen.pane, PAGE_DOWN);
      seen = await lookUntil(core, key, REACTION_MS, ({ frame }) => frame.ansi !== ansi);
      if (seen.reading.state === 'scrolled' && (seen.frame.ansi === ansi || Date.now() > deadline)) {
        throw new Failure(
          'still-scrolled',
          `Scrolling down does not end this view (${seen.reading.rule}). Type through to close it.`,
        );
      }
    }
  });
}
