#!/usr/bin/env node
import { execFile } from 'node:child_process';
import { appendFileSync, openSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { playPart, readSetup } from '../../src/demo/stand-in/setup.ts';
import { openTerminal } from '../../src/demo/stand-in/terminal.ts';
import { FaultyAgent } from './agent.ts';
import { RecordedClaude } from './claude.ts';
import { type Command, type Event, FILES, type Run } from './protocol.ts';
import { openSession } from './session.ts';

const setup = readSetup();
const logFile = openSync(join(setup.folder, FILES.log), 'a');
const control = join(setup.folder, FILES.control);
const effects = { log, later };
const agent = setup.options.turns ? recordedClaude() : new FaultyAgent(setup.kind, setup.options, effects);
let nextTick: NodeJS.Timeout | undefined;

function recordedClaude() {
  const { resume } = parseArgs({ options: { resume: { type: 'string' } }, strict: false }).values;
  const session = openSession(resume);
  log({ event: resume ? 'resumed' : 'session', text: session.id });
  const played = readFileSync(join(setup.folder, FILES.log), 'utf8').split('"event":"played"').length - 1;
  return new RecordedClaude({ ...setup.options, turns: setup.options.turns.slice(played) }, effects, session);
}

function later(ms: number, action: () => void): void {
  setTimeout(() => {
    action();
    redraw();
  }, ms);
}

// The log is written before the screen, so whatever a watcher has seen is already on record.
function log(event: Event): void {
  appendFileSync(logFile, `${JSON.stringify({ at: Date.now(), ...event })}\n`);
}

function obey(command: Command): void {
  agent.obey(command);
  redraw();
}

function keepTicking(): void {
  if (nextTick || !agent.needsTicks) return;
  nextTick = setTimeout(() => {
    nextTick = undefined;
    if (agent.needsTicks) agent.tick();
    redraw();
  }, 1000);
}

process.stdin.on('data', (text: string) => log({ event: 'input', text }));
process.on('exit', () => {
  // Blocks, so that no key meant for the shell is read meanwhile.
  if (agent.exited) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, agent.faults.exitLag ?? 0);
});
const redraw = openTerminal(agent, (keystroke) => agent.receive(keystroke), keepTicking);
playPart(agent, setup, redraw);

// Each command is answered once its frame is written.
rmSync(control, { force: true });
createServer({ allowHalfOpen: true }, (socket) => {
  const lines = createInterface({ input: socket });
  lines.on('error', () => socket.destroy());
  let isRunning = false;
  lines.on('close', () => isRunning || socket.end());
  lines.on('line', (line) => {
    const command: Command | Run = JSON.parse(line);
    if (command.do === 'run') {
      isRunning = true;
      execFile(command.argv[0], command.argv.slice(1), (error, stdout, stderr) =>
        socket.end(JSON.stringify({ exitCode: error?.code ?? 0, stdout, stderr })),
      );
      return;
    }
    obey(command);
    socket.write('ok\n');
  });
}).listen(control, () => log({ event: 'started', text: String(process.pid) }));
