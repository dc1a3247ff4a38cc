import { isBoxInView } from '../../agents/pasted.ts';
import type { Observation } from '../../fleet/observation.ts';
import { Failure } from '../../system/errors.ts';
import { KEY_BYTES } from '../../system/keys.ts';
import { withoutWhitespace } from '../../system/text.ts';
import { deliver } from '../deliver.ts';
import { beforePaste } from '../driver.ts';
import type { Message } from '../message.ts';
import type { Sender } from '../sender.ts';
import { describe } from '../wording.ts';
import { checkDraft, lookAtBox, lookUntil, withLease } from './at-pane.ts';

/** The clear key takes only what lies before the cursor on its line. End, Backspace and Delete reach the rest. */
const HELPER_KEYS = ['\x7f', '\x1b[F', '\x1b[3~'];
const REACTION_MS = 250;
/** Joining blank lines changes nothing that can be seen, so a few rounds may pass without progress. */
const IDLE_PRESSES = 16;

/**
 * Submits a person's draft, which `record` puts in the ledger as a message. That joins a send at the press, and
 * so has the same guards and evidence.
 */
export async function submitFound(
  sender: Sender,
  observation: Observation,
  record: () => Message,
): Promise<Message> {
  const { clock, store } = sender;
  const found = store.db.transaction(() => {
    const message = record();
    return store.messages.apply(message.id, {
      type: 'found-in-box',
      at: clock.now(),
      ...beforePaste(sender, message, observation),
    });
  });
  const sent = await deliver(sender, found);
  if (sent.progress.status !== 'inbox') return sent;
  // It is still a person's draft, and no mail.
  store.messages.apply(sent.id, { type: 'left-in-box', at: clock.now() });
  throw new Failure('not-submitted', `Not submitted: ${describe(sent)}.`);
}

/** Empties an agent's box a key at a time, and stops as soon as anything else shows there. */
export function emptyBox(sender: Sender, key: string, draft: string): Promise<void> {
  return withLease(sender, key, async () => {
    let seen = await lookAtBox(sender, key);
    let expected = draft;
    const keys = [KEY_BYTES['Ctrl-U'], ...HELPER_KEYS];
    for (let idle = 0; idle < IDLE_PRESSES; ) {
      checkDraft(seen, expected);
      await sender.panes.press(seen.pane, keys[idle % keys.length] ?? '');
      const before = seen;
      seen = await lookUntil(
        sender,
        key,
        REACTION_MS,
        ({ reading }) => reading.draft !== before.reading.draft && reading.state !== 'unknown',
      );
      if (!isBoxInView(seen.reading)) seen = await lookAtBox(sender, key);
      if (seen.reading.draft === '') return;
      idle = seen.reading.draft === before.reading.draft ? idle + 1 : 0;
      if (isPartlyCleared(seen, before)) expected = seen.reading.draft ?? '';
    }
    throw new Failure(
      'not-cleared',
      'The agent keeps its text. Type through, or go to the pane, to clear it.',
    );
  });
}

/** What is left after one stretch was cut out. A full box also brings hidden rows into view. */
function isPartlyCleared(after: Observation, before: Observation): boolean {
  const left = withoutWhitespace(after.reading.draft ?? '');
  const whole = withoutWhitespace(before.reading.draft ?? '');
  let kept = 0;
  while (kept < left.length && left[kept] === whole[kept]) kept += 1;
  return before.reading.draftClipped || (left.length <= whole.length && whole.endsWith(left.slice(kept)));
}
