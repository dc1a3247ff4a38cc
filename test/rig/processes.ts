import { execa } from 'execa';

/** Every process that has not ended. A zombie has, even where nothing reaps it. */
export async function liveProcesses() {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=,stat=,args='], { lines: true });
  return stdout
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent, , ...args]) => ({ pid: Number(pid), parent: Number(parent), args: args.join(' ') }));
}

/** tmux prints a blank for a vanished pane's pid. As a number that is 0, whose family is the whole machine. */
function checkPid(pid: number) {
  if (!(pid > 1)) throw new Error(`${pid} is not the id of a process that a test started`);
}

export async function descendantsOf(root: number) {
  checkPid(root);
  const processes = await liveProcesses();
  const family = [root];
  for (const pid of family)
    family.push(...processes.filter(({ parent }) => parent === pid).map((p) => p.pid));
  return family.slice(1);
}

export function killIfAlive(pid: number, signal: NodeJS.Signals = 'SIGKILL') {
  checkPid(pid);
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}
