import type { RealAgent } from '../agent.ts';
import type { LaunchOptions } from '../launch.ts';

/** One way that a heavy user has an agent set up. It must run a command without asking. */
export interface HeavySetUp extends Omit<LaunchOptions, 'name' | 'beside'> {
  kind: string;
  /** What is particular about it, for the tests' names. */
  title: string;
  /** In place of the usual call, where that is written to open a dialog. */
  shellTool?: RealAgent['shellTool'];
}

/** A hook or status line, as a script that reads its input and then prints these words. */
export const printing = (words: string) => `#!/bin/sh\ncat >/dev/null\nprintf '%s\\n' '${words}'\n`;

/** The `hooks` table that Claude Code, Codex and Grok share. */
export const hooksRunning = (command: string) =>
  Object.fromEntries(
    ['UserPromptSubmit', 'PreToolUse', 'Stop'].map((event) => [
      event,
      [{ hooks: [{ type: 'command', command }] }],
    ]),
  );
