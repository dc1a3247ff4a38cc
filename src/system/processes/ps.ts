import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { Failure, isFailure, orElse } from '../errors.ts';
import { memo } from '../memo.ts';
import { childrenByParent, commandText, type ProcessInfo, type ProcessTable } from './table.ts';

const COLUMNS = ['pid', 'ppid', 'pgid', 'tpgid', 'stat', 'lstart', 'args'];
const LIST_ALL = ['-A', '-ww', ...COLUMNS.flatMap((column) => ['-o', `${column}=`])];
const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(-?\d+)\s+(\S+)\s+(\w+\s+\w+\s+\d+\s+[\d:]+\s+\d+)\s+(.*)$/gm;

/** The most words that a path with spaces is taken to span. */
const WORDS_IN_A_PATH = 6;

/** In the C locale, ps escapes the `é` in a path. */
const UTF_8 = process.platform === 'darwin' ? 'UTF-8' : 'C.UTF-8';

/** By pid, start time and command line, since a program keeps the environment that it started with. */
const environments = memo<string | undefined>(1024);

/** For systems with no /proc, such as macOS: one `ps` for the whole table. */
export function psTable(listing: string = ps(LIST_ALL)): ProcessTable {
  const rows = new Map<number, ProcessInfo & { args: string }>();
  for (const [, pid, parent, group, foregroundGroup, stat, started, args = ''] of listing.matchAll(ROW)) {
    if (stat?.startsWith('Z')) continue;
    rows.set(Number(pid), {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      foregroundGroup: Number(foregroundGroup),
      started: String(Date.parse(`${started} UTC`) / 1000),
      args,
    });
  }
  const children = childrenByParent(rows.values());
  return {
    info: (pid) => rows.get(pid),
    children: (pid) => children.get(pid) ?? [],
    commandLine: (pid) => withWholePaths(rows.get(pid)?.args ?? ''),
  };
}

/** The `NAME=value` entries that one of this user's processes started with. Empty where ps does not show them. */
export function psEnvironment(table: ProcessTable, { pid, started }: ProcessInfo): string[] {
  const args = commandText(table, pid);
  const ask = (flag: string): string | undefined =>
    orElse(undefined, isFailure, () => ps([flag, '-ww', '-o', 'args=', '-p', String(pid)]).trim());
  // Linux's ps refuses macOS's flag. Both print the environment after the arguments, with only spaces between.
  const printed = environments(`${pid}.${started} ${args}`, () => ask('-E') || ask('e'));
  if (!printed?.startsWith(args)) return [];
  const [, ...entries] = printed.slice(args.length).split(/ (?=[A-Za-z_]\w*=)/);
  return entries;
}

/** `-S` adds the children that have ended. */
export function psCpuMs(pids: number[]): number {
  return cpuMsIn(orElse('', isFailure, () => ps(['-S', '-o', 'time=', '-p', pids.join(',')])));
}

/** The sum of times such as macOS's `83:20.15` and Linux's `1-02:03:04`. */
export function cpuMsIn(listing: string): number {
  const times = [...listing.matchAll(/(?:(\d+)-)?(?:(\d+):)?(\d+):([\d.]+)/g)];
  return times.reduce((sum, [, days = 0, hours = 0, minutes, seconds]) => {
    return sum + (((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
  }, 0);
}

/** ps prints a space in a path like one between words. Where the disk tells them apart, this returns the words. */
function withWholePaths(args: string): string[] | string {
  const words = args.split(' ');
  const count = words.length;
  for (const [at, word] of words.entries()) {
    if (!word.startsWith('/')) continue;
    const runs = words
      .slice(at, at + WORDS_IN_A_PATH)
      .map((_, last) => words.slice(at, at + last + 1).join(' '));
    const last = runs.findLastIndex((path) => existsSync(path));
    if (last > 0) words.splice(at, last + 1, runs[last] ?? word);
  }
  return words.length < count ? words : args;
}

/** For ps and lsof. A service or cron job may lack their folders, and start times are compared across time zones. */
export function toolEnvironment(): NodeJS.ProcessEnv {
  return { PATH: `${process.env.PATH}:/bin:/usr/bin:/usr/sbin`, LC_CTYPE: UTF_8, TZ: 'UTC' };
}

// Not execa: every send on macOS runs ps, and loading execa would slow each one.
function ps(args: string[]): string {
  const { stdout, stderr, status, error } = spawnSync('ps', args, {
    env: toolEnvironment(),
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 64 * 1024 * 1024,
    timeout: 5000,
  });
  if (status === 0) return stdout;
  const cause = error?.message ?? (stderr.trim() || `exit code ${status}`);
  throw new Failure('no-processes', `Cannot list processes (${cause}). Check that \`ps -A\` works.`);
}
