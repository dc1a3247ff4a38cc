import type { Dialog, ShownDialog } from '../../agents/reading.ts';
import { paneOf } from '../../fleet/agent-process.ts';
import { STATES_WITHOUT_DIALOG } from '../../fleet/dialogs.ts';
import type { Observation } from '../../fleet/observation.ts';
import type { Choice } from '../../ledger/dialogs.ts';
import { Failure, ignoreFailure, Refusal, Unconfirmed } from '../../system/errors.ts';
import { oneLine, withoutWhitespace } from '../../system/text.ts';
import type { Sender } from '../sender.ts';
import type { MailLedger } from '../store.ts';
import { lookAt, lookAtBox, lookUntil, POLL_MS, takesNoKeys, withLease } from './at-pane.ts';

const ARROWS = { list: ['\x1b[A', '\x1b[B'], buttons: ['\x1b[D', '\x1b[C'] } as const;
const MOVE_MS = 3000;
const CLOSE_MS = 5000;
/** A dialog that is half redrawn can look like another one. */
const STEADY_MS = 150;
/** Claude Code ignores keys in a dialog's first 150 ms, and the confirming key is never repeated. */
const MIN_AGE_MS = 500;
const VERBS = { allow: 'allowed once', always: 'allowed from now on', deny: 'denied' } as const;

type ChoiceLedger = Pick<MailLedger, 'db' | 'choices' | 'openings'>;
type AtDialog = Observation & { dialog: Dialog; control: ShownDialog['control'] };

export interface ChoiceRequest extends Pick<Choice, 'key' | 'agent' | 'by' | 'number'> {
  dialogId: string | undefined;
}

/**
 * Answers a dialog with one confirming key. It never types the option's digit: most agents take that as the whole
 * answer, and the Enter after it would approve their next dialog.
 */
export async function answerDialog(
  sender: Sender,
  store: ChoiceLedger,
  request: ChoiceRequest,
): Promise<Choice> {
  const { key, agent, by, number, dialogId } = request;
  // Read before the lease. If its holder answers this dialog meanwhile, we must not answer the next one.
  const { id, question, subject, options } = atDialog(await lookAtBox(sender, key), agent, dialogId).dialog;
  const option = options.find((each) => each.number === number);
  if (!option)
    throw new Refusal('no-such-option', `That dialog has options 1 to ${options.length}, and no ${number}.`);

  return withLease(sender, key, async () => {
    const age = sender.clock.tick() - (store.openings.of(key)?.openedTick ?? -Infinity);
    if (age < MIN_AGE_MS) await sender.clock.sleep(Math.min(MIN_AGE_MS, MIN_AGE_MS - age));
    const first = atDialog(await lookAtBox(sender, key), agent, id);
    if (first.profile.dialog.needsText?.test(option.label))
      throw new Refusal('needs-text', `Option ${number} takes typed text. Answer it in ${agent}'s pane.`);
    const shortcut = first.control.keys[number - 1];
    const seen = shortcut ? first : await select(sender, first, number);
    const choice = { at: sender.clock.now(), agent, key, by, dialog: id, question, subject, ...option };
    // The agent may ask the very same again. Closing this id first keeps a repeated `choose` from answering that too.
    const seq = store.db.transaction(() => {
      store.openings.close(key, sender.clock.tick());
      return store.choices.add(choice);
    });
    if (!(await sender.panes.press(seen.pane, shortcut ?? '\r'))) {
      store.db.transaction(() => store.choices.remove(seq));
      throw takesNoKeys();
    }
    const closing = option.effect === 'deny' ? seesDenied : seesClose;
    if (!(await closing(sender, seen).catch(ignoreFailure)))
      throw new Unconfirmed(
        'not-closed',
        `Chose "${option.label}", but the dialog was not seen to close. The key may yet arrive, or ${agent} may be asking the same again. Look before you choose again.`,
      );
    store.db.transaction(() => store.choices.markClosed(seq));
    sender.store.tidy();
    return { ...choice, closed: true };
  });
}

function atDialog(seen: Observation, name: string, id: string | undefined): AtDialog {
  const { dialog, reading } = seen;
  if (!dialog || !reading.dialog) {
    throw new Refusal(
      'no-dialog',
      reading.state === 'blocked' && reading.rule === 'dialog'
        ? `readback cannot read the options of this dialog. Answer it in ${name}'s pane.`
        : `${name} shows no dialog: ${reading.rule === 'usage-limit' ? 'it has hit a usage limit' : `it is ${reading.state}`}.`,
    );
  }
  if (id !== undefined && dialog.id !== id)
    throw new Refusal(
      'dialog-changed',
      `${name} shows another dialog now, so nothing was chosen. Look again.`,
    );
  const { control } = reading.dialog;
  if (control.selected === null && control.keys.includes(null))
    throw new Refusal('draft', `Text in ${name}'s box has the keys. Send or clear it in the pane first.`);
  return { ...seen, dialog, control };
}

/** Moves the highlight a step at a time, and returns a look that shows it on that option. */
async function select(sender: Sender, first: AtDialog, number: number): Promise<Observation> {
  const { key, control, dialog } = first;
  const [back, forward] = ARROWS[control.layout];
  let seen: Observation = first;
  const start = control.selected ?? number;
  for (let at = start; at !== number; ) {
    const [arrow, next] = at < number ? [forward, at + 1] : [back, at - 1];
    if (!(await sender.panes.press(seen.pane, arrow))) throw takesNoKeys();
    const hasMoved = (look: Observation): boolean =>
      look.dialog?.id === dialog.id && selectedIn(look) === next;
    seen = await lookUntil(sender, key, MOVE_MS, hasMoved);
    if (!hasMoved(seen)) {
      // A frozen agent will still read the arrow, and a later Enter would then land one option off.
      const reached = selectedIn(seen) === at ? next : selectedIn(seen);
      const steps = seen.dialog?.id === dialog.id && reached !== null ? reached - start : 0;
      // Back to where it was: on the way lies "don't ask again", which a person's Enter would then pick.
      for (let left = Math.abs(steps); left > 0; left -= 1)
        await sender.panes.press(seen.pane, steps > 0 ? back : forward);
      throw new Failure(
        'not-selected',
        `The highlight did not reach option ${number}, so nothing was chosen.`,
      );
    }
    at = next;
  }
  return seen;
}

function selectedIn({ reading: { dialog } }: Observation): number | null {
  return dialog?.control.selected ?? null;
}

/** Kilo goes on to ask for a reason, and the tool is refused only once that is confirmed. */
async function seesDenied(sender: Sender, before: Observation): Promise<boolean> {
  const { asksWhy } = before.profile.dialog;
  if (!(await seesClose(sender, before))) return false;
  if (!asksWhy) return true;
  const seen = await lookAt(sender, before.key);
  if (!asksWhy.test(seen.reading.question ?? '')) return true;
  return (await sender.panes.press(seen.pane, '\r')) && seesClose(sender, seen);
}

async function seesClose({ clock, panes }: Sender, before: Observation): Promise<boolean> {
  const { key } = before;
  const deadline = clock.tick() + CLOSE_MS;
  let replacedAt = Infinity;
  while (clock.tick() < deadline) {
    const seen = await panes.look({ key, pane: paneOf(key) });
    // "No, exit" ends the agent.
    if (!seen || STATES_WITHOUT_DIALOG.includes(seen.reading.state)) return true;
    replacedAt = asksSomethingElse(seen, before) ? Math.min(replacedAt, seen.tick) : Infinity;
    if (seen.tick - replacedAt >= STEADY_MS) return true;
    await clock.sleep(POLL_MS);
  }
  return false;
}

function asksSomethingElse({ reading: now, frame }: Observation, before: Observation): boolean {
  const { reading: then, frame: old } = before;
  // A resize wraps and cuts the same dialog in other places.
  if (now.state !== 'blocked' || frame.pane.width !== old.pane.width || frame.pane.height !== old.pane.height)
    return false;
  if (!now.dialog || !then.dialog) return now.question !== then.question;
  const wordsOf = ({ question, subject }: ShownDialog): string => withoutWhitespace(question + subject);
  return wordsOf(now.dialog) !== wordsOf(then.dialog);
}

/** "allowed once: npm publish", or for any other effect: `chose "SQLite": Which database?`. */
export function choiceInWords({ effect, label, question, subject, closed }: Choice): string {
  const what = effect === 'other' ? `chose "${label}"` : VERBS[effect];
  const about = (effect !== 'other' && subject) || `${question} ${subject}`;
  return oneLine(`${what}${closed ? '' : ' (not seen to close)'}: ${about}`);
}
