import type { FormShape } from '../../agents/profile.ts';
import type { Dialog, DialogOption, ShownDialog } from '../../agents/reading.ts';
import { replyShape, typedIn } from '../../agents/screen/dialog.ts';
import type { Observation } from '../../fleet/observation.ts';
import { Failure } from '../../system/errors.ts';
import { lettersOf, withoutWhitespace } from '../../system/text.ts';
import type { Sender } from '../sender.ts';
import { lookAt, lookUntil, takesNoKeys } from './at-pane.ts';

// The keys that come before the one that confirms. Each is seen to have its effect before the next is pressed.

const ARROWS = { list: ['\x1b[A', '\x1b[B'], buttons: ['\x1b[D', '\x1b[C'] } as const;
const MOVE_MS = 3000;

export type AtDialog = Observation & { dialog: Dialog; control: ShownDialog['control'] };
/** Finds an option's number in what is on show. With none, it lies further down a list that scrolls. */
type Target = (dialog: ShownDialog) => number | undefined;

export function formAt({ profile, control }: AtDialog): FormShape | undefined {
  return profile.dialog.forms.find(({ key }) => key === control.form);
}

/** What a look shows of the dialog in `first`, if that is still the one. A form's id changes as its list scrolls. */
function stillShown(first: AtDialog, { dialog, reading }: Observation): ShownDialog | undefined {
  const { id, question, step } = first.dialog;
  const isSameForm =
    first.control.form !== undefined &&
    reading.dialog?.control.form === first.control.form &&
    dialog?.question === question &&
    dialog.step?.number === step?.number;
  return dialog?.id === id || isSameForm ? reading.dialog : undefined;
}

/** Cline's labels can run together until the pointer parts them, and Grok cuts short all but the selected one. */
export function optionLike({ number, label }: DialogOption): Target {
  const head = (words: string): string => lettersOf(words.split('…')[0] ?? '');
  const isAlike = (other: string): boolean =>
    (label + other).includes('…')
      ? head(label).startsWith(head(other)) || head(other).startsWith(head(label))
      : head(label) === head(other);
  return ({ options }) => {
    // It has scrolled out of view above.
    if (number < (options[0]?.number ?? 0)) return number;
    const found = options.find((each) => each.number === number && isAlike(each.label));
    return (found ?? options.find((each) => each.label === label))?.number;
  };
}

export async function press(sender: Sender, { pane }: Observation, bytes: string): Promise<void> {
  if (!(await sender.panes.press(pane, bytes))) throw takesNoKeys();
}

/** Moves the highlight a step at a time, and returns a look that shows it on that option. */
export async function select(
  sender: Sender,
  first: AtDialog,
  from: Observation,
  target: Target,
): Promise<Observation> {
  const [back, forward] = ARROWS[first.control.layout];
  const selectedIn = (look: Observation): number | null => stillShown(first, look)?.control.selected ?? null;
  const start = selectedIn(from) ?? 0;
  let seen = from;
  for (let at = start; ; ) {
    const shown = seen.reading.dialog;
    const number = (shown && target(shown)) ?? Infinity;
    if (at === number) return seen;
    const [arrow, next] = at < number ? [forward, at + 1] : [back, at - 1];
    await press(sender, seen, arrow);
    seen = await lookUntil(sender, first.key, MOVE_MS, (look) => selectedIn(look) === next);
    if (selectedIn(seen) !== next) {
      // A frozen agent will still read the arrow, and a later Enter would then land one option off.
      const reached = selectedIn(seen) === at ? next : selectedIn(seen);
      const steps = reached === null ? 0 : reached - start;
      // Back to where it was: on the way lies "don't ask again", which a person's Enter would then pick.
      for (let left = Math.abs(steps); left > 0; left -= 1)
        await sender.panes.press(seen.pane, steps > 0 ? back : forward);
      throw new Failure('not-selected', 'The highlight did not reach that option, so nothing was chosen.');
    }
    at = next;
  }
}

/** Returns a look that shows the checkbox that way. */
export async function seeTicked(
  sender: Sender,
  first: AtDialog,
  target: Target,
  ticked: boolean,
): Promise<Observation> {
  function isSo(look: Observation): boolean {
    const dialog = stillShown(first, look);
    return dialog?.options.find(({ number }) => number === target(dialog))?.ticked === ticked;
  }
  const seen = await lookUntil(sender, first.key, MOVE_MS, isSo);
  if (isSo(seen)) return seen;
  throw new Failure('not-selected', 'A checkbox did not change, so nothing was chosen. Look at the pane.');
}

/** Ticks these checkboxes, and unticks the rest. A reply's own is ticked by its text. */
export async function tickOnly(sender: Sender, first: AtDialog, numbers: number[]): Promise<Observation> {
  let seen: Observation = first;
  for (const option of first.dialog.options) {
    const { number, ticked, takesText } = option;
    if (takesText || ticked === numbers.includes(number)) continue;
    seen = await select(sender, first, seen, optionLike(option));
    await press(sender, seen, formAt(first)?.enterTicks ? '\r' : ' ');
    seen = await seeTicked(sender, first, () => number, !ticked);
  }
  return seen;
}

export const replyOption: Target = ({ options }) => options.find(({ takesText }) => takesText)?.number;

export function holdsReply(first: AtDialog, look: Observation, text: string): boolean {
  const typed = typedIn(first.profile, first.control, look.frame, look.reading.dialog);
  if (typed === null) return false;
  // A label has a `·` where a row did not seem to wrap.
  const bare = (words: string): string => withoutWhitespace(words).replaceAll('·', '');
  const { showsPart, hasExample } = replyShape(first.profile, first.control).fieldQuirks ?? {};
  if (hasExample && text === '') return true;
  return showsPart && typed.trim() ? bare(text).includes(bare(typed)) : bare(typed) === bare(text);
}

/** Writes only into a field that is seen to be open and empty. In Kimi's list, the "2" of a reply rejects a plan. */
export async function typeReply(
  sender: Sender,
  first: AtDialog,
  from: Observation,
  text: string,
): Promise<Observation> {
  const { fieldQuirks } = replyShape(first.profile, first.control);
  const seeField = async (typed: string, trouble: string): Promise<Observation> => {
    const seen = await lookUntil(sender, first.key, MOVE_MS, (look) => holdsReply(first, look, typed));
    if (holdsReply(first, seen, typed)) return seen;
    throw new Failure('not-typed', `${trouble}, so nothing was submitted. Look at the pane.`);
  };
  const shortcut = first.control.keys.at(-1) ?? null;
  const reached = shortcut !== null ? from : await select(sender, first, from, replyOption);
  const opener = shortcut ?? (fieldQuirks?.enterOpens ? '\r' : null);
  if (opener && !holdsReply(first, reached, '')) await press(sender, reached, opener);
  const open = await seeField('', 'No empty field opened for the reply');
  if (fieldQuirks?.takesNoPaste) await press(sender, open, text);
  else if (!(await sender.panes.paste(open.pane, text))) throw takesNoKeys();
  await seeField(text, 'The reply did not show whole in its field');
  // An Enter that comes with a paste adds a line.
  await sender.clock.sleep(first.profile.input.pauseMs);
  return seeField(text, 'The reply did not stay in its field');
}

/** Qwen takes the Enter after a reply twice, and would submit the form with a question unanswered. */
export async function returnToSkipped(sender: Sender, first: AtDialog): Promise<void> {
  const { step } = first.dialog;
  if (!step || step.number === step.of || !formAt(first)?.fieldQuirks?.skipsQuestion) return;
  const seen = await lookAt(sender, first.key);
  const now = seen.reading.dialog;
  if (!now?.control.form || now.step?.number === step.number + 1) return;
  await press(sender, seen, ARROWS.buttons[0]);
  await lookUntil(sender, first.key, MOVE_MS, ({ dialog }) => dialog?.step?.number === step.number + 1);
}
