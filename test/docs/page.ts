import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../scripts/esbuild.ts';
import { shellQuote } from '../../src/system/text.ts';
import type { Fleet } from '../rig/fleet.ts';

/** The fenced blocks of a page in docs/, in order. `file` is the name in a first line such as `# night.toml`. */
export function blocksOf(page: string) {
  const markdown = readFileSync(join(ROOT, 'docs', page), 'utf8');
  return [...markdown.matchAll(/^```(\w+)\n([\s\S]*?)^```$/gm)].map(([, language, text]) => ({
    language,
    text,
    file: /^# (\w+\.\w+)\n/.exec(text)?.[1],
  }));
}

/** A reader's shell in the fleet's home, with readback and these programs on its PATH, and the courier on. */
export function readersShell(fleet: Fleet, programs: Record<string, string[]> = {}) {
  const bin = join(fleet.env.HOME, 'bin');
  mkdirSync(bin);
  // The login shell of a started agent sets its PATH afresh, and must not find a real agent first.
  writeFileSync(join(fleet.env.HOME, '.profile'), `PATH=${bin}:$PATH\n`);
  const all = { readback: [process.execPath, join(fleet.dist, 'readback.js')], ...programs };
  for (const [name, argv] of Object.entries(all))
    writeFileSync(join(bin, name), `#!/bin/sh\nexec ${argv.map(shellQuote).join(' ')} "$@"\n`, {
      mode: 0o755,
    });

  const env = { ...fleet.env, PATH: `${bin}:${fleet.env.PATH}`, READBACK_COURIER: undefined };
  const shell = {
    cwd: fleet.env.HOME,
    /** A `cd` lasts from one command to the next. */
    async run(command: string) {
      const script = `trap 'pwd >&3' EXIT\n${command}`;
      const place = { cwd: shell.cwd, env, extendEnv: false, reject: false };
      const result = await execa('sh', ['-c', script], {
        ...place,
        stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      });
      shell.cwd = result.stdio[3];
      return result;
    },
  };
  return shell;
}
