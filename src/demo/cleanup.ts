import { execa } from 'execa';

// `cat` returns when its pipe closes, even if the parent died of SIGKILL. Each process gets five seconds to exit.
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

export interface Cleanup {
  /** Names a process that is to end before the folder is removed. */
  addProcess(pid: number): void;
  /** Cleans up now, and resolves when that is done. */
  run(): Promise<void>;
}

/** Starts a process that removes a temporary folder when this one is done with it, or is killed. */
export function startCleanup(folder: string): Cleanup {
  const child = execa('/bin/sh', ['-c', SCRIPT, 'readback-cleanup', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    reject: false,
  });
  child.unref();
  return {
    addProcess(pid) {
      // `kill 0` and `kill -1` would signal whole groups of processes.
      if (pid > 0) child.stdin.write(`${pid}\n`);
    },
    async run() {
      child.ref();
      child.stdin.end();
      await child;
    },
  };
}
