import { BEHAVIOURS } from './behaviours.ts';
import type { Keystroke } from './keys.ts';
import type { Step } from './model.ts';
import { interruptTurn } from './turns.ts';

export function openDialog(step: Step, [command, ...later]: string[]): void {
  step.dialog = command ?? null;
  step.laterDialogs = later;
  step.selected = 0;
}

/** Arrows move the highlight and Enter confirms. A digit or a shortcut answers at once. */
export function pressInDialog(step: Step, keystroke: Keystroke): void {
  const { options } = BEHAVIOURS[step.kind];
  if (keystroke.key === 'up' || keystroke.key === 'down') {
    step.selected = (step.selected + (keystroke.key === 'up' ? options.length - 1 : 1)) % options.length;
    return;
  }
  const key = keystroke.key === 'text' ? keystroke.text : keystroke.key;
  const option = key === 'enter' ? options[step.selected] : options[indexFor(step, keystroke)];
  if (!option) return;
  step.events.push({ event: 'dialog-answered', text: key });
  step.events.push({ event: `chose-${option.effect}`, text: step.dialog ?? '' });
  openDialog(step, option.effect === 'deny' ? [] : step.laterDialogs);
  if (option.effect === 'deny') interruptTurn(step);
}

function indexFor({ kind }: Step, keystroke: Keystroke): number {
  const withEffect = (effect: string): number =>
    BEHAVIOURS[kind].options.findIndex((option) => option.effect === effect);
  if (keystroke.key === 'escape') return withEffect('deny');
  if (keystroke.key === 'tab' && kind === 'cursor') return withEffect('always');
  if (keystroke.key !== 'text') return -1;
  return keystroke.text.startsWith('y') ? withEffect('allow') : Number(keystroke.text[0]) - 1;
}
