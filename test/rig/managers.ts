import { join } from 'node:path';
import { expect } from 'vitest';
import type { Fleet } from './fleet.ts';

/** A Claude stand-in whose every turn runs until the test ends it, and that can run readback as a tool. */
export async function hire(fleet: Fleet, name: string) {
  const agent = await fleet.standIn(name, 'claude', { turns: Array(50).fill({ ends: 'hang' }) });
  const cli = [
    'env',
    ...Object.entries(fleet.env).flatMap(([key, value]) => (value ? `${key}=${value}` : [])),
  ];
  async function readback(...args: string[]) {
    const script = join(fleet.dist, 'readback.js');
    const { exitCode, stdout, stderr } = await agent.run(...cli, process.execPath, script, ...args, '--json');
    return { exitCode, ...JSON.parse((stdout || stderr).split('\n')[0]) };
  }
  return {
    ...agent,
    readback,
    brief: (to: string, text: string, ...flags: string[]) =>
      readback('send', to, text, '--report-back', ...flags),
    /** Resolves to its nth prompt, counted from 1. */
    async prompt(nth: number) {
      await expect.poll(() => agent.received().length).toBeGreaterThanOrEqual(nth);
      return agent.received()[nth - 1];
    },
  };
}
