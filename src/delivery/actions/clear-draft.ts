import { KEY_BYTES } from '../../agents/handling.ts';
import { Failure } from '../../errors.ts';
import type { Sighting } from '../../fleet/sighting.ts';
import type { Core } from '../core.ts';
import { squash } from '../evidence/squash.ts';
import { checkDraft, lookAt, lookUntil, withLease } from './at-pane.ts';

/** The clear key takes only what lies before the cursor on its line. End, Backspace and Delete reach the rest. */
const HELPER_KEYS = ['\x7f', '\x1b[F', '\x1b[3~'];
const REACTION_MS = 250;
/** Joining blank lines changes nothing that can be seen, so a few rounds may pass without progress. */
const IDLE_PRESSES = 16;

/** Empties an agent's box a key at a time, and stops as soon as anything else shows there. */
export function clearDraft(core: Core, key: string, draft: string): Promise<void> {
  return withLease(core, key, async () => {
    let seen = await lookAt(core, key);
    let expected = draft;
    const keys = [KEY_BYTES[seen.profile.handling.clearKey], ...HELPER_KEYS];
    for (let idle = 0; idle < IDLE_PRESSES; ) {
      checkDraft(seen, expected);
      await core.keyboard.press(seen.pane, keys[idle % keys.length] ?? '');
      const before = seen;
      seen = await lookUntil(
        core,
        key,
        REACTION_MS,
        ({ reading }) => reading.draft !== before.reading.draft && reading.state !== 'unknown',
      );
      if (seen.reading.draft === '') return;
      idle = seen.reading.draft === before.reading.draft ? idle + 1 : 0;
      if (isRemnant(seen, before)) expected = seen.reading.draft ?? '';
    }
    throw new Failure(
      'not-cleared',
      'The agent keeps its text. Type through, or go to the pane, to clear it.',
    );
  });
}

/** What is left after one stretch was cut out. A full box also brings hidden rows into view. */
function isRemnant(after: Sighting, before: Sighting): boolean {
  const [left, whole] = [squash(after.reading.draft ?? ''), squash(before.reading.draft ?? '')];
  let kept = 0;
  while (kept < left.length && left[kept] === whole[kept]) kept += 1;
  return before.reading.draftClipped || (left.length <= whole.length && whole.endsWith(left.slice(kept)));
}
