import {
  type Dialog,
  type DialogAnswer,
  type DialogOption,
  hasCheckboxes,
  type ShownDialog,
} from '../../agents/reading.ts';
import { replyShape } from '../../agents/screen/dialog.ts';
import { paneOf } from '../../fleet/agent-process.ts';
import { STATES_WITHOUT_DIALOG } from '../../fleet/dialogs.ts';
import type { Observation } from '../../fleet/observation.ts';
import type { Choice } from '../../ledger/dialogs.ts';
import { ignoreFailure, Refusal, Unconfirmed } from '../../system/errors.ts';
import { oneLine, stripControls, withoutWhitespace } from '../../system/text.ts';
import type { Sender } from '../sender.ts';
import type { MailLedger } from '../store.ts';
import { lookAt, lookAtBox, POLL_MS, takesNoKeys, withLease } from './at-pane.ts';
import {
  type AtDialog,
  formAt,
  holdsReply,
  optionLike,
  press,
  replyOption,
  returnToSkipped,
  seeTicked,
  select,
  tickOnly,
  typeReply,
} from './dialog-keys.ts';

const CLOSE_MS = 5000;
/** A dialog that is half redrawn can look like another one. */
const STEADY_MS = 150;
/** Claude Code ignores keys in a dialog's first 150 ms, and the confirming key is never repeated. */
const MIN_AGE_MS = 500;
/** Agents fold a longer paste into a marker, and the reply could then not be seen. */
const MAX_REPLY_CHARS = 500;
const ACTS_IN_A_BOX = /^[!/&]|(^|\s)[@$:#/]\S*$|\\$/;
const VERBS = { allow: 'allowed once', always: 'allowed from now on', deny: 'denied' } as const;

type Picked = [DialogOption, ...DialogOption[]];
type ChoiceLedger = Pick<MailLedger, 'db' | 'choices' | 'openings'>;

export interface ChoiceRequest extends DialogAnswer, Pick<Choice, 'key' | 'agent' | 'by'> {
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
  const { key, agent, by, text, dialogId } = request;
  // Read before the lease. If its holder answers this dialog meanwhile, we must not answer the next one.
  const asked = atDialog(await lookAtBox(sender, key), agent, dialogId);
  const { id, question, subject, options } = asked.dialog;
  const picked = optionsFor(asked.dialog, request);
  if (text !== undefined) checkReply(asked, text);
  const option = {
    number: picked[0].number,
    label: picked.map(({ label, takesText }) => (takesText ? text : label)).join(', '),
    effect: picked[0].effect,
    ...(hasCheckboxes(options) && { numbers: picked.flatMap(({ number }) => number || []) }),
    ...(text !== undefined && { text }),
  };

  return withLease(sender, key, async () => {
    const age = sender.clock.tick() - (store.openings.of(key)?.openedTick ?? -Infinity);
    if (age < MIN_AGE_MS) await sender.clock.sleep(Math.min(MIN_AGE_MS, MIN_AGE_MS - age));
    const first = atDialog(await lookAtBox(sender, key), agent, id);
    const [seen, confirm] = await prepare(sender, first, picked, text);
    const choice = { at: sender.clock.now(), agent, key, by, dialog: id, question, subject, ...option };
    // The agent may ask the very same again. Closing this id first keeps a repeated `choose` from answering that too.
    const seq = store.db.transaction(() => {
      store.openings.close(key, sender.clock.tick());
      return store.choices.add(choice);
    });
    if (!(await sender.panes.press(seen.pane, confirm))) {
      store.db.transaction(() => store.choices.remove(seq));
      throw takesNoKeys();
    }
    const isStillTyped = (look: Observation): boolean => text !== undefined && holdsReply(first, look, text);
    // An open field can hide the dialog's options.
    const before = seen.reading.dialog ? seen : first;
    const closing =
      option.effect === 'deny' ? seesDenied(sender, before) : seesClose(sender, before, isStillTyped);
    if (!(await closing.catch(ignoreFailure)))
      throw new Unconfirmed(
        'not-closed',
        `Chose "${option.label}", but the dialog was not seen to close. The key may yet arrive, or ${agent} may be asking the same again. Look before you choose again.`,
      );
    store.db.transaction(() => store.choices.markClosed(seq));
    if (text !== undefined) await returnToSkipped(sender, first).catch(ignoreFailure);
    sender.store.tidy();
    return { ...choice, closed: true };
  });
}

export function atDialog(seen: Observation, name: string, id: string | undefined): AtDialog {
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

/** The options that an answer picks. It refuses one that does not fit the dialog. */
function optionsFor({ options, optionsCut }: Dialog, { numbers, text }: DialogAnswer): Picked {
  const offered = options.map(({ number }) => number);
  const missing = numbers.find((number) => !offered.includes(number));
  if (missing !== undefined)
    throw new Refusal('no-such-option', `That dialog has options ${offered.join(', ')}, and no ${missing}.`);
  const picked = options.filter(
    ({ number, takesText }) => numbers.includes(number) || (takesText && text !== undefined),
  );
  const reply = picked.find(({ takesText }) => takesText);
  if (reply && text === undefined)
    throw new Refusal('needs-text', `Option ${reply.number} takes a typed reply. Give it with --text.`);
  if (!reply && text !== undefined) {
    if (!optionsCut) throw new Refusal('takes-no-text', 'No option of that dialog takes a typed reply.');
    picked.push({ number: 0, label: 'Its own answer', effect: 'other', takesText: true });
  }
  const [one, ...more] = picked;
  if (!one || (more.length > 0 && !hasCheckboxes(options)))
    throw new Refusal('usage', 'That dialog takes one answer: an option, or a typed reply.');
  return [one, ...more];
}

function checkReply({ profile, control }: AtDialog, text: string): void {
  if (
    text.trim() === '' ||
    text.length > MAX_REPLY_CHARS ||
    /[\n\t]/.test(text) ||
    stripControls(text) !== text
  )
    throw new Refusal('usage', `Write the reply as one line of 1 to ${MAX_REPLY_CHARS} characters.`);
  if (replyShape(profile, control).fieldQuirks?.actsAsBox && ACTS_IN_A_BOX.test(text.trim()))
    throw new Refusal(
      'usage',
      `${profile.label} could take that reply for a command or a file. Start and end it with a plain word.`,
    );
}

/** Does all but confirm. Returns a look that shows the answer, and the key that confirms it. */
async function prepare(
  sender: Sender,
  first: AtDialog,
  picked: Picked,
  text: string | undefined,
): Promise<[Observation, string]> {
  const numbers = picked.map(({ number }) => number);
  const [option] = picked;
  if (!hasCheckboxes(first.dialog.options)) {
    if (text !== undefined) return [await typeReply(sender, first, first, text), '\r'];
    const shortcut = first.control.keys[option.number - 1];
    return shortcut ? [first, shortcut] : [await select(sender, first, first, optionLike(option)), '\r'];
  }
  if (first.dialog.options.some(({ takesText, ticked }) => takesText && ticked))
    throw new Refusal('draft', 'A reply has been typed into that form. Finish it in the pane.');
  const form = formAt(first);
  let seen = await tickOnly(sender, first, numbers);
  if (text !== undefined) seen = await typeReply(sender, first, seen, text);
  if (form?.done) return [await select(sender, first, seen, ({ control }) => control.done), '\r'];
  // On a ticked option, in case Enter also takes the one that it is on.
  if (!form?.enterTicks) return [text ? seen : await select(sender, first, seen, optionLike(option)), '\r'];
  if (text === undefined) return [seen, '\t'];
  await press(sender, seen, '\r');
  // OpenCode 2 then labels that option with the reply.
  return [
    await seeTicked(sender, first, (shown) => replyOption(shown) ?? shown.options.at(-1)?.number, true),
    '\t',
  ];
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

async function seesClose(
  { clock, panes }: Sender,
  before: Observation,
  isStillTyped?: (look: Observation) => boolean,
): Promise<boolean> {
  const { key } = before;
  const deadline = clock.tick() + CLOSE_MS;
  let replacedAt = Infinity;
  while (clock.tick() < deadline) {
    const seen = await panes.look({ key, pane: paneOf(key) });
    // "No, exit" ends the agent.
    if (!seen) return true;
    const isUnsent = isStillTyped?.(seen) ?? false;
    if (!isUnsent && STATES_WITHOUT_DIALOG.includes(seen.reading.state)) return true;
    replacedAt = !isUnsent && asksSomethingElse(seen, before) ? Math.min(replacedAt, seen.tick) : Infinity;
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
  const wordsOf = ({ question, subject, step }: ShownDialog): string =>
    withoutWhitespace(question + subject + step?.number);
  return wordsOf(now.dialog) !== wordsOf(then.dialog);
}

/** "allowed once: npm publish", or for any other effect: `chose "SQLite": Which database?`. */
export function choiceInWords({ effect, label, question, subject, closed }: Choice): string {
  const what = effect === 'other' ? `chose "${label}"` : VERBS[effect];
  const about = (effect !== 'other' && subject) || `${question} ${subject}`;
  return oneLine(`${what}${closed ? '' : ' (not seen to close)'}: ${about}`);
}
