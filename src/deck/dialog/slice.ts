import type { PromptState } from '../shared/prompt.ts';
import { backToList, type Deck, notify } from '../shared/slice.ts';
import { type Objection, QUIET_MS, type Stroke, withStroke } from './guard.ts';
import { type AnsweringState, dialogOnShow, nameOfDialog } from './view.ts';

/** What the rules in `guard.ts` are asked about. Nothing draws it, so it changes in place, and a key costs no render. */
interface GuardRecord {
  strokes: Stroke[];
  shown: { dialog: string | null; since: number | null };
  isAnswering: boolean;
}

export interface DialogState extends AnsweringState, PromptState {
  guard: GuardRecord;
}

const OBJECTIONS: Record<Objection, string> = {
  'not-alone': 'it came with other keys. Press it alone.',
  repeated: 'it may be held down. Pause, then press it once.',
  'after-another': 'it came right after another key. Pause, then press it again.',
  'before-another': 'another key came right after it. Press it alone.',
  unseen: 'the dialog has only just come on show. Read it, then press again.',
};
/** A timer this late means that the deck was stopped or the machine slept, and the operator may have gone. */
const LATEST_MS = 5000;

export function dialogSlice(): Pick<DialogState, 'guard'> {
  return { guard: { strokes: [], shown: { dialog: null, since: null }, isAnswering: false } };
}

/** Told of every read from the terminal, before its keys act. */
export function noteStroke({ guard }: DialogState, stroke: Omit<Stroke, 'at'>): void {
  guard.strokes = withStroke(guard.strokes, { ...stroke, at: performance.now() });
}

export function followDialog(deck: Deck<DialogState>, before: DialogState): void {
  const { get } = deck;
  if (get().focus === 'dialog' && get().answering?.dialog !== nameOfDialog(get())) backToList(deck);
  const { guard, size } = get();
  const dialog = dialogOnShow(get());
  // The size is set anew whenever the whole screen is drawn afresh, as after a suspend.
  if (dialog === guard.shown.dialog && size === before.size) return;
  const shown = { dialog, since: null };
  guard.shown = shown;
  // The time counts from when Ink has drawn it, which on a loaded machine is well after this change.
  if (dialog) setImmediate(() => Object.assign(shown, { since: performance.now() }));
}

type Rule = (stroke: Stroke, strokes: Stroke[], shownSince: number | null) => Objection | null;

/** Where there is an objection to the stroke, the operator is told of it. */
export function mayAct(
  deck: Deck<DialogState>,
  key: string,
  objection: Rule,
  stroke = deck.get().guard.strokes.at(-1),
): boolean {
  const { guard } = deck.get();
  // Alt-y is taken for Esc and then y.
  const found = stroke?.key === key ? objection(stroke, guard.strokes, guard.shown.since) : 'not-alone';
  if (found) notify(deck, `${key} was ignored: ${OBJECTIONS[found]}`);
  return !found;
}

/** Runs `act` after the quiet time, if there is no objection to the latest stroke either now or then. */
export function afterQuiet(deck: Deck<DialogState>, key: string, objection: Rule, act: () => unknown): void {
  const stroke = deck.get().guard.strokes.at(-1);
  if (!stroke) return;
  const passes = (): boolean => mayAct(deck, key, objection, stroke);
  const decide = (): void => {
    if (performance.now() - stroke.at > LATEST_MS) notify(deck, `${key} was ignored: the deck was held up.`);
    else if (passes()) act();
  };
  // After a slow frame, a timer fires before the keys that came meanwhile are read.
  if (passes()) setTimeout(() => setImmediate(decide), QUIET_MS);
}
