import { spawn } from 'node:child_process';
import { once } from 'node:events';

// Its input ends when its owner does, however that happens. The server gets two seconds to go.
const SCRIPT = `
trap '' HUP INT TERM
read -r server
read -r _
if [ -n "$server" ] && kill "$server"; then
  for _ in 1 2 3 4 5 6 7 8 9 10; do [ -n "$(ps -o stat= -p "$server" | grep -v Z)" ] && sleep 0.2; done
fi
rm -rf -- "$1"
`;

export interface Janitor {
  /** Names the private tmux server that is to end with the folder. */
  adopt(serverPid: number): void;
  /** Cleans up now, and resolves when that is done. */
  sweep(): Promise<void>;
}

/** Starts a process that removes a temporary folder when this one is done with it, or is killed. */
export function hireJanitor(folder: string): Janitor {
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'readback-janitor', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const swept = once(child, 'exit');
  child.unref();
  return {
    adopt: (serverPid) => void child.stdin.write(`${serverPid}\n`),
    async sweep() {
      child.ref();
      child.stdin.end();
      await swept;
    },
  };
}
