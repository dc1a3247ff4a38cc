#!/usr/bin/env node
import { basename } from 'node:path';
import { BEHAVIOURS, KINDS } from './behaviours.ts';
import { runStandIn } from './run.ts';

// It runs through a link that bears the agent's name, so that readback finds it as it finds the real one.
const [, link = '', folder] = process.argv;
const kind = KINDS.find((candidate) => BEHAVIOURS[candidate].program === basename(link));

if (kind && folder && process.stdin.isTTY) {
  runStandIn(kind, folder);
} else {
  console.error('This is a stand-in agent for the demo and the tests. To see it, run: readback demo');
  process.exitCode = 2;
}
