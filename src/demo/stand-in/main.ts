#!/usr/bin/env node
import { StandInAgent } from './agent.ts';
import { press } from './keys.ts';
import { playPart, readSetup } from './setup.ts';
import { openTerminal } from './terminal.ts';

const setup = readSetup();
const agent = new StandInAgent(setup.kind, setup.options);
const redraw = openTerminal(agent, (keystroke) => press(agent, keystroke));
playPart(agent, setup, redraw);
