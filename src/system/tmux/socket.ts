import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isSystemError, orElse } from '../errors.ts';

/** tmux's `-S` and `-L`. With neither, the environment decides. */
export interface SocketChoice {
  socketPath?: string | undefined;
  socketName?: string | undefined;
}

/** The socket that tmux itself would use. The ledger files agents under it, so it has one spelling. */
export function resolveSocket(choice: SocketChoice, env: NodeJS.ProcessEnv = process.env): string {
  const inherited = choice.socketName ? undefined : env.TMUX?.split(',')[0];
  const parent = env.TMUX_TMPDIR && existsSync(env.TMUX_TMPDIR) ? env.TMUX_TMPDIR : '/tmp';
  const folder = join(parent, `tmux-${process.getuid?.() ?? 0}`);
  return canonical(resolve(choice.socketPath || inherited || join(folder, choice.socketName ?? 'default')));
}

function canonical(path: string): string {
  const real = orElse(undefined, isSystemError, () => realpathSync(path));
  return real ?? join(canonical(dirname(path)), basename(path));
}
