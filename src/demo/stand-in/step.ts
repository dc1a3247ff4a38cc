import { pickRandomFaults, undoRandomFaults } from './chaos.ts';
import { openDialog } from './dialog.ts';
import type { Keystroke } from './keys.ts';
import { type Model, type Step, setFaults } from './model.ts';
import type { Command, Event, Interruption, TimedCommand } from './protocol.ts';
import { failTurn, finishTurn, interruptTurn, say, showEcho, startTurn, streamLine } from './turns.ts';
import { exit, press } from './typing.ts';

/** `line` streams one more line of a reply, and `second` is the clock. */
export type Action = Keystroke | Command | 'line' | 'second';

const INTERRUPTIONS: Record<Extract<Interruption, string>, Command> = {
  dialog: { do: 'open-dialog' },
  exit: { do: 'exit' },
  scroll: { do: 'view', view: 'scrolled' },
  busy: { do: 'hold-turn' },
  wipe: { do: 'wipe' },
};

/** All of a stand-in's behaviour, as a pure function. */
export function advance(
  before: Model,
  action: Action,
): { model: Model; events: Event[]; scheduled: TimedCommand[] } {
  const step: Step = { ...before, events: [], scheduled: [] };
  if (!step.exited) perform(step, action);
  const { events, scheduled, ...model } = step;
  return { model, events, scheduled };
}

function perform(step: Step, action: Action): void {
  if (action === 'line') {
    streamLine(step);
  } else if (action === 'second') {
    step.ticks += 1;
    undoRandomFaults(step);
  } else if ('key' in action) {
    receive(step, action);
  } else {
    runCommand(step, action);
  }
}

function receive(step: Step, keystroke: Keystroke): void {
  if (keystroke.key === 'paste' && !step.backlog) {
    pickRandomFaults(step);
    const lag = step.faults.pasteLag;
    if (lag) step.backlog = [];
    if (lag && lag !== 'held') step.scheduled.push({ afterMs: lag, command: { do: 'catch-up' } });
  }
  if (step.backlog) step.backlog = [...step.backlog, keystroke];
  else handle(step, keystroke);
}

function handle(step: Step, keystroke: Keystroke): void {
  if (step.exited) return;
  press(step, keystroke);
  const interruption = step.faults.onNextPaste;
  if (keystroke.key !== 'paste' || !interruption) return;
  setFaults(step, { onNextPaste: null });
  runCommand(
    step,
    typeof interruption === 'string' ? INTERRUPTIONS[interruption] : { do: 'type', text: interruption.type },
  );
}

function runCommand(step: Step, command: Command): void {
  switch (command.do) {
    case 'hold-turn':
      if (command.prompt) say(step, 'user', command.prompt);
      if (step.turn) step.turn = { ...step.turn, held: true };
      else startTurn(step, { held: true });
      break;
    case 'finish-turn':
      finishTurn(step, command.answer);
      break;
    case 'fail-turn':
      failTurn(step, command.error);
      break;
    case 'interrupt':
      interruptTurn(step);
      break;
    case 'set-reply':
      step.reply = command.text;
      break;
    case 'open-dialog':
      if (!step.turn) startTurn(step);
      openDialog(step, [command.command ?? 'rm -rf build', ...(command.next ?? [])]);
      break;
    case 'close-dialog':
      step.dialog = null;
      break;
    case 'view':
      step.view = command.view;
      break;
    case 'type':
      step.box = [...step.box, { text: command.text }];
      break;
    case 'wipe':
      step.box = [];
      break;
    case 'say':
      say(step, command.by, command.text);
      break;
    case 'faults':
      setFaults(step, command.faults);
      break;
    case 'catch-up':
      catchUp(step);
      break;
    case 'exit':
      exit(step);
      break;
  }
}

function catchUp(step: Step): void {
  showEcho(step);
  const backlog = step.backlog ?? [];
  step.backlog = null;
  for (const keystroke of backlog) handle(step, keystroke);
}
