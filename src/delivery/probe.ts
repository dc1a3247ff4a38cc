import { isDeepStrictEqual } from 'node:util';
import { isBoxInView } from '../agents/pasted.ts';
import { paneOf } from '../fleet/agent-process.ts';
import type { Observation } from '../fleet/observation.ts';
import { withoutWhitespace } from '../system/text.ts';
import type { Sender } from './sender.ts';

const [SPACE, BACKSPACE] = [' ', '\x7f'];
const PROBE_MS = 1500;
const POLL_MS = 20;

/**
 * Whether an agent reads its input. One that has swallowed a key looks just like one that is frozen and will still
 * act on it. So this types a space after our text, watches for any change, and takes the space back. A frozen agent
 * reads the two together, and they come to nothing.
 */
export async function isAwake({ clock, panes }: Sender, before: Observation): Promise<boolean> {
  const { key, frame, reading } = before;
  const differs = ({ frame: { ansi, pane } }: Observation): boolean =>
    ansi !== frame.ansi || pane.cursor_x !== frame.pane.cursor_x;
  if (!(await panes.press(before.pane, SPACE))) return false;
  const deadline = clock.tick() + PROBE_MS;
  let seen: Observation | undefined;
  do {
    await clock.sleep(POLL_MS);
    seen = await panes.look({ key, pane: paneOf(key) });
  } while (seen && !differs(seen) && clock.tick() < deadline);
  if (!seen || !isBoxInView(seen.reading)) return false;

  const isUntouched = withoutWhitespace(seen.reading.draft ?? '') === withoutWhitespace(reading.draft ?? '');
  // Where a person has typed meanwhile, the last character is theirs.
  if (isUntouched || !seen.reading.draft) await panes.press(seen.pane, BACKSPACE);
  const isAsBefore =
    isUntouched &&
    seen.reading.state === reading.state &&
    isDeepStrictEqual(seen.reading.history, reading.history);
  return differs(seen) && isAsBefore;
}
