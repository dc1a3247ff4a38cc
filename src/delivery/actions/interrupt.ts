import { boxHolds } from '../../agents/pasted.ts';
import { type Observation, screenOf } from '../../fleet/observation.ts';
import { Refusal, Unconfirmed } from '../../system/errors.ts';
import { INTERRUPT_KEY_BYTES } from '../../system/keys.ts';
import { LAYOUT_MS } from '../../turns/judge.ts';
import { leftoverIn } from '../evidence/location.ts';
import { followTurns } from '../outcomes.ts';
import type { Sender } from '../sender.ts';
import { lookAt, lookAtBox, lookUntil, takesNoKeys, withLease } from './at-pane.ts';
import { emptyBox } from './draft.ts';

/** Two Escapes with no gap between them read as one key. */
const KEY_GAP_MS = 400;
const STOP_MS = 15_000;
/** Longer than the judge needs to read how the turn ended, which it may tell by a prompt that is back in the box. */
const REST_MS = 1.5 * LAYOUT_MS;

/** Stops an agent's turn with its own keys. Throws `Unconfirmed` if they were pressed, and it was not seen to stop. */
export function interruptTurn(sender: Sender, key: string): Promise<void> {
  return withLease(sender, key, async () => {
    let seen = await lookAtBox(sender, key);
    checkWorking(sender, seen);
    for (const name of seen.profile.input.interruptKeys) {
      // On an agent at rest, a second Escape opens a menu, and a second Ctrl-C quits.
      if (seen.reading.state !== 'busy') break;
      if (!(await sender.panes.press(seen.pane, INTERRUPT_KEY_BYTES[name]))) throw takesNoKeys();
      seen = await lookUntil(sender, key, KEY_GAP_MS, () => false);
    }
    let restingSince = Infinity;
    const hasRested = ({ tick }: Observation): boolean => tick - restingSince >= REST_MS;
    seen = await lookUntil(sender, key, STOP_MS, (look) => {
      const { state } = look.reading;
      restingSince = state === 'idle' || state === 'draft' ? Math.min(restingSince, look.tick) : Infinity;
      followTurns(sender, key, look);
      return hasRested(look);
    });
    if (!hasRested(seen))
      throw new Unconfirmed(
        'not-stopped',
        'Its key was pressed, but it was not seen to stop. Look at the pane.',
      );
  });
}

/** Some agents put the prompt of an interrupted turn back in their box. Any other text there is a person's. */
export async function clearCutPrompt(sender: Sender, key: string, prompt: string): Promise<void> {
  const seen = await lookAt(sender, key);
  const { state, draft } = seen.reading;
  if (state === 'draft' && draft && boxHolds(screenOf(seen), prompt)) await emptyBox(sender, key, draft);
}

function checkWorking({ store }: Sender, seen: Observation): void {
  const { reading, profile } = seen;
  if (reading.state !== 'busy')
    throw new Refusal(
      'not-working',
      `It is not working (it reads as ${reading.state}), so nothing was pressed.`,
    );
  if (reading.draft && !leftoverIn(store.messages, seen))
    throw new Refusal('draft', 'Its box holds a draft, which the key could clear, so nothing was pressed.');
  if (profile.input.interruptKeys.length === 0)
    throw new Refusal('no-key', `Add \`interrupt_keys\` under [input] in the profile of ${profile.kind}.`);
}
