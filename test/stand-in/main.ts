#!/usr/bin/env node
import { appendFileSync, openSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { playPart, readSetup } from '../../src/demo/stand-in/setup.ts';
import { openTerminal } from '../../src/demo/stand-in/terminal.ts';
import { FaultyAgent } from './agent.ts';
import { type Command, type Event, FILES } from './protocol.ts';

const setup = readSetup();
const logFile = openSync(join(setup.folder, FILES.log), 'a');
const control = join(setup.folder, FILES.control);
const agent = new FaultyAgent(setup.kind, setup.options, {
  log,
  catchUpAfter: (ms) => setTimeout(() => obey({ do: 'catch-up' }), ms),
});
let nextTick: NodeJS.Timeout | undefined;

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
createServer((socket) => {
  const lines = createInterface({ input: socket });
  lines.on('error', () => socket.destroy());
  lines.on('line', (line) => {
    obey(JSON.parse(line));
    socket.write('ok\n');
  });
}).listen(control, () => log({ event: 'started', text: String(process.pid) }));
