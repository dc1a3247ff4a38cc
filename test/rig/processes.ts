import { readFile } from 'node:fs/promises';
import { execa } from 'execa';
import { processTable } from '../../src/system/processes/processes.ts';
import { until } from './until.ts';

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

export function descendantsOf(root: number) {
  checkPid(root);
  const table = processTable();
  const family = [root];
  for (const pid of family) family.push(...table.children(pid).filter((child) => table.info(child)));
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

async function environmentOf(pid: number) {
  if (process.platform === 'linux') {
    return (await readFile(`/proc/${pid}/environ`, 'utf8').catch(() => '')).split('\0');
  }
  return (await execa('ps', ['-Eww', '-o', 'args=', '-p', String(pid)], { reject: false })).stdout.split(' ');
}

/** Ends each process that was given this home, and any that one of them starts meanwhile. */
export function killWithHome(home: string) {
  return until(`the processes with the home ${home} to end`, async () => {
    let isClear = true;
    for (const { pid } of await liveProcesses()) {
      if (!(await environmentOf(pid)).includes(`HOME=${home}`)) continue;
      killIfAlive(pid);
      isClear = false;
    }
    return isClear;
  });
}
