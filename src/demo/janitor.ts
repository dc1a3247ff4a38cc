import { execa } from 'execa';

// Its input ends when its owner does, however that happens. Each process gets five seconds to go.
const SCRIPT = `
trap '' HUP INT TERM
pids=$(cat)
kill $pids
for pid in $pids; do
  tries=100
  while [ $((tries -= 1)) -gt 0 ] && ps -o stat= -p "$pid" | grep -qv Z; do sleep 0.05; done
done
rm -rf -- "$1"
`;

export interface Janitor {
  /** Names a process that is to end before the folder is removed. */
  adopt(pid: number): void;
  /** Cleans up now, and resolves when that is done. */
  sweep(): Promise<void>;
}

/** Starts a process that removes a temporary folder when this one is done with it, or is killed. */
export function hireJanitor(folder: string): Janitor {
  const child = execa('/bin/sh', ['-c', SCRIPT, 'readback-janitor', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    reject: false,
  });
  child.unref();
  return {
    adopt(pid) {
      // To kill, 0 and below mean whole groups of processes.
      if (pid > 0) child.stdin.write(`${pid}\n`);
    },
    async sweep() {
      child.ref();
      child.stdin.end();
      await child;
    },
  };
}
