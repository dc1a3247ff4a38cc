#!/usr/bin/env node
import { press } from './keys.ts';
import { ScriptedAgent } from './script.ts';
import { playPart, readSetup } from './setup.ts';
import { openTerminal } from './terminal.ts';

const setup = readSetup();
const agent = new ScriptedAgent(setup.kind, setup.options, (ms, action) => {
  setTimeout(() => {
    action();
    redraw();
  }, ms);
});
const redraw = openTerminal(agent, (keystroke) => press(agent, keystroke));
playPart(agent, setup, redraw);
