// These read /proc or, on macOS and in the matrix's oldest leg, ps and lsof.
import { closeSync, openSync } from 'node:fs';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { ancestors, isRunning, openFilesOf } from '../../../src/system/processes/processes.ts';

test("a process's ancestors start with its parent", () => {
  expect(ancestors()[0].pid).toBe(process.ppid);
});

test('a process runs until it ends', async () => {
  const child = execa('cat');
  expect(isRunning(child.pid)).toBe(true);
  child.stdin.end();
  await child;
  expect(isRunning(child.pid)).toBe(false);
});

test('an open file is listed by its path', async () => {
  const descriptor = openSync(import.meta.filename, 'r');
  onTestFinished(() => closeSync(descriptor));
  // lsof is given two seconds, which a busy machine can miss.
  await expect.poll(() => openFilesOf([process.pid])).toContain(import.meta.filename);
});
