import { boxText, type Entry, type Step, spend } from './model.ts';

const TRANSCRIPT_ENTRIES = 200;
const FLOOD = Array.from({ length: 300 }, (_, index) => `Line ${index + 1} of a long reply.`).join('\n');

export function say(step: Step, by: Entry['by'], text: string): void {
  step.transcript = [...step.transcript.slice(-TRANSCRIPT_ENTRIES), { by, text }];
}

export function startTurn(step: Step, { held = step.faults.holdTurns ?? false } = {}): void {
  step.turn = { lines: step.reply.split('\n'), held, unechoed: null };
}

/** The message reaches the model. */
export function accept(step: Step, event: 'submitted' | 'taken', text: string): void {
  startTurn(step);
  if (spend(step, event === 'taken' ? 'dropQueued' : 'dropSubmitted')) {
    step.events.push({ event: 'dropped', text });
    return;
  }
  step.events.push({ event, text });
  step.turn &&= { ...step.turn, unechoed: text };
  const lag = step.faults.echoLag;
  if (!lag) showEcho(step);
  else if (lag !== 'held') step.scheduled.push({ afterMs: lag, command: { do: 'catch-up' } });
}

export function showEcho(step: Step): void {
  if (!step.turn || step.turn.unechoed === null) return;
  say(step, 'user', step.turn.unechoed);
  step.turn = { ...step.turn, unechoed: null };
  if (step.faults.floodReply) say(step, 'agent', FLOOD);
}

export function isStreaming({ turn, dialog }: Pick<Step, 'turn' | 'dialog'>): boolean {
  return turn !== null && !turn.held && turn.unechoed === null && dialog === null;
}

export function streamLine(step: Step): void {
  if (!step.turn) return;
  if (step.faults.failTurns) {
    failTurn(step, step.faults.failTurns);
    return;
  }
  const [line, ...lines] = step.turn.lines;
  if (line === undefined) {
    endTurn(step, 'turn-ended');
    takeQueued(step);
    return;
  }
  step.turn = { ...step.turn, lines };
  const last = step.transcript.at(-1);
  const isFirstLine = lines.length + 1 === step.reply.split('\n').length;
  if (isFirstLine || last?.by !== 'agent') say(step, 'agent', line);
  else step.transcript = step.transcript.with(-1, { by: 'agent', text: `${last.text}\n${line}` });
}

export function finishTurn(step: Step, answer?: string): void {
  showEcho(step);
  if (step.turn && answer !== undefined) {
    say(step, 'agent', answer);
    step.turn = { ...step.turn, lines: [] };
  }
  while (step.turn?.lines.length && !step.faults.failTurns) streamLine(step);
  streamLine(step);
}

export function failTurn(step: Step, error: string): void {
  if (!step.turn) return;
  endTurn(step, 'turn-failed');
  step.dialog = null;
  say(step, 'error', error);
  takeQueued(step);
}

/** A person stops the turn. */
export function interruptTurn(step: Step): void {
  if (step.turn) {
    endTurn(step, 'turn-cut');
    step.dialog = null;
    say(step, 'interrupt', '');
  }
  takeQueued(step);
}

export function endTurn(step: Step, event: 'turn-ended' | 'turn-cut' | 'turn-failed'): void {
  if (!step.turn) return;
  showEcho(step);
  step.turn = null;
  step.events.push({ event });
}

export function takeQueued(step: Step): void {
  const [text, ...queue] = step.queue;
  if (text === undefined) return;
  step.queue = queue;
  if (step.faults.keepQueuedText && boxText(step) === text) step.box = [];
  accept(step, 'taken', text);
}
