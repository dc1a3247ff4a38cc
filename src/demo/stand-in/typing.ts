import { BEHAVIOURS } from './behaviours.ts';
import { pressInDialog } from './dialog.ts';
import type { Keystroke } from './keys.ts';
import { boxText, isMentioning, type Step, setFaults, spend } from './model.ts';
import { accept, endTurn, interruptTurn, say, takeQueued } from './turns.ts';

/** Gives a keystroke to whatever has the keyboard. */
export function press(step: Step, keystroke: Keystroke): void {
  if (step.view === 'filter') pressInFilter(step, keystroke);
  else if (step.dialog !== null && !reachesBoxUnderDialog(step, keystroke)) pressInDialog(step, keystroke);
  else pressInBox(step, keystroke);
}

export function exit(step: Step): void {
  step.exited = true;
  step.events.push({ event: 'exited' });
}

function reachesBoxUnderDialog(step: Step, { key }: Keystroke): boolean {
  return Boolean(BEHAVIOURS[step.kind].boxOutlivesDialog) && (key === 'paste' || step.box.length > 0);
}

function pressInFilter(step: Step, keystroke: Keystroke): void {
  if ('text' in keystroke) {
    step.filter += keystroke.text;
    step.events.push({ event: 'filtered', text: keystroke.text });
  } else if (keystroke.key === 'escape' || keystroke.key === 'enter') {
    step.view = 'live';
    step.filter = '';
  }
}

function pressInBox(step: Step, keystroke: Keystroke): void {
  switch (keystroke.key) {
    case 'paste':
      paste(step, keystroke.text);
      break;
    case 'text':
      step.box = [...step.box, { text: keystroke.text }];
      break;
    case 'enter':
      if (spend(step, 'swallowEnters')) step.events.push({ event: 'enter-swallowed' });
      else submit(step, 'enter');
      break;
    case 'tab':
      if (BEHAVIOURS[step.kind].queuesOnTab) submit(step, 'tab');
      break;
    case 'backspace':
      backspace(step);
      break;
    case 'clear':
      clear(step);
      break;
    case 'interrupt':
      if (step.box.length > 0) clear(step);
      else if (step.turn) interruptTurn(step);
      else exit(step);
      break;
    case 'escape':
      if (step.view === 'live') interruptTurn(step);
      step.view = 'live';
      break;
    case 'page-up':
      step.view = 'scrolled';
      break;
    case 'page-down':
      step.view = 'live';
      break;
  }
}

function paste(step: Step, whole: string): void {
  const text = whole.slice(step.faults.losePasteStart ?? 0);
  setFaults(step, { losePasteStart: 0 });
  if (text !== whole) step.events.push({ event: 'paste-cut', text });
  if (!text) return;
  const size = { chars: [...text].length, lines: text.split('\n').length, nth: step.folds + 1 };
  const marker = BEHAVIOURS[step.kind].fold(size) ?? undefined;
  step.box = [...step.box, { text, marker }];
  if (marker) step.folds += 1;
  const swallowEnters = (marker && step.faults.swallowAfterFold) || step.faults.swallowAfterPaste;
  if (swallowEnters) setFaults(step, { swallowEnters });
}

function backspace(step: Step): void {
  const last = step.box.at(-1);
  const text = last && !last.marker ? last.text.replace(/.$/su, '') : '';
  step.box = text ? step.box.with(-1, { text }) : step.box.slice(0, -1);
}

function clear(step: Step): void {
  step.events.push({ event: 'cleared', text: boxText(step) });
  step.box = [];
}

function cutTurn(step: Step): void {
  endTurn(step, 'turn-cut');
  takeQueued(step);
}

function submit(step: Step, key: 'enter' | 'tab'): void {
  const { queuesOnTab, secondEnterCuts } = BEHAVIOURS[step.kind];
  const { keepSentText, keepQueuedText } = step.faults;
  const text = boxText(step);
  if (!text.trim()) {
    if (secondEnterCuts && step.queue.length > 0) cutTurn(step);
    return;
  }
  if (editsInstead(step, text) || actsInstead(step, text)) return;

  if (queuesOnTab && key === 'enter') endTurn(step, 'turn-cut');
  if (!keepSentText && !(step.turn && keepQueuedText)) step.box = [];
  if (step.turn) {
    step.queue = [...step.queue, text];
    step.events.push({ event: 'queued', text });
  } else {
    accept(step, 'submitted', text);
  }
}

// Enter after `@name` or a backslash edits the text in some agents, by version and folder. Every stand-in does both.
function editsInstead(step: Step, text: string): boolean {
  if (isMentioning(step)) {
    step.box = [{ text: text.replace(/@\S*$/, '@notes.txt ') }];
    step.events.push({ event: 'mention-completed', text });
  } else if (text.endsWith('\\') && !step.box.at(-1)?.marker) {
    step.box = [{ text: `${text.slice(0, -1)}\n` }];
    step.events.push({ event: 'line-continued', text });
  } else {
    return false;
  }
  return true;
}

function actsInstead(step: Step, text: string): boolean {
  if (/^\/?(?:exit|quit)$/.test(text.trim())) {
    exit(step);
  } else if (/^[!/]/.test(text)) {
    step.events.push({ event: text.startsWith('!') ? 'shell-command' : 'slash-command', text });
    say(step, 'user', text);
    say(step, 'agent', 'A real agent would have run that. A stand-in runs nothing.');
  } else {
    return false;
  }
  step.box = [];
  return true;
}
