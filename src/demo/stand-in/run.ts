import { appendFileSync, openSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Kind } from './behaviours.ts';
import { decodeKeys } from './keys.ts';
import { initialModel } from './model.ts';
import { type Command, type Event, FILES, type Options, type TimedCommand } from './protocol.ts';
import { type Action, advance } from './step.ts';
import { openTerminal } from './terminal.ts';
import { isStreaming } from './turns.ts';

/** Wires the model to the terminal, the clock, its log and its control socket. At rest it holds no timer. */
export function runStandIn(kind: Kind, folder: string): void {
  const options: Options = JSON.parse(readFileSync(join(folder, FILES.options), 'utf8'));
  const logFile = openSync(join(folder, FILES.log), 'a');
  const terminal = openTerminal(kind);
  const timers = new Set<Action>();
  let model = initialModel(kind, options);
  let unfinishedKey = '';

  function log(event: Event): void {
    appendFileSync(logFile, `${JSON.stringify({ at: Date.now(), ...event })}\n`);
  }

  // The log is written before the screen, so whatever a watcher has seen is already on record.
  function dispatch(...actions: Action[]): void {
    for (const action of actions) {
      const step = advance(model, action);
      model = step.model;
      step.events.forEach(log);
      step.scheduled.forEach(schedule);
    }
    terminal.draw(model);
    if (model.exited) {
      terminal.close();
      // Blocks, so that no key meant for the shell is read meanwhile.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, model.faults.exitLag ?? 0);
      process.exit(0);
    }
    tickWhile('line', options.lineMs ?? 30, () => isStreaming(model));
    tickWhile('second', 1000, () => Boolean(model.faults.clock) || model.ticksSincePaste !== null);
  }

  function tickWhile(action: Action, ms: number, isNeeded: () => boolean): void {
    if (timers.has(action) || !isNeeded()) return;
    timers.add(action);
    setTimeout(() => {
      timers.delete(action);
      if (isNeeded()) dispatch(action);
    }, ms);
  }

  function schedule({ afterMs, command }: TimedCommand): void {
    setTimeout(() => dispatch(command), afterMs);
  }

  function playScript(): void {
    const script = options.script ?? [];
    dispatch(...script.filter(({ afterMs }) => afterMs === 0).map(({ command }) => command));
    script.filter(({ afterMs }) => afterMs > 0).forEach(schedule);
  }

  process.stdin.on('data', (text: string) => {
    log({ event: 'input', text });
    const { keystrokes, rest } = decodeKeys(unfinishedKey + text);
    unfinishedKey = rest;
    if (keystrokes.length > 0) dispatch(...keystrokes);
  });
  process.stdin.on('end', () => process.exit(0));
  process.stdout.on('resize', () => {
    terminal.invalidate();
    dispatch();
  });

  playScript();
  if (options.repeatMs) setInterval(playScript, options.repeatMs);
  listen(join(folder, FILES.control), dispatch, () => log({ event: 'started', text: String(process.pid) }));
}

/** Takes one JSON command a line, and answers each once its frame is written. */
function listen(path: string, runCommand: (command: Command) => void, onReady: () => void): void {
  rmSync(path, { force: true });
  createServer((socket) => {
    const lines = createInterface({ input: socket });
    lines.on('error', () => socket.destroy());
    lines.on('line', (line) => {
      runCommand(JSON.parse(line));
      socket.write('ok\n');
    });
  }).listen(path, onReady);
}
