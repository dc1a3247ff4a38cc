import { execFileSync } from 'node:child_process';
import { Failure, messageOf } from '../errors.ts';
import { childrenByParent, type ProcessInfo, type ProcessTable } from './table.ts';

const COLUMNS = ['pid', 'ppid', 'pgid', 'tpgid', 'stat', 'lstart', 'args'];
const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(-?\d+)\s+(\S+)\s+(\w+\s+\w+\s+\d+\s+[\d:]+\s+\d+)\s+(.*)$/gm;

/** For systems with no /proc, such as macOS: one `ps` for the whole table. */
export function psTable(listing: string = runPs()): ProcessTable {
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
    commandLine: (pid) => rows.get(pid)?.args ?? '',
  };
}

// Not execa: every send on macOS runs ps, and loading execa would slow each one.
function runPs(): string {
  try {
    return execFileSync('ps', ['-A', '-ww', ...COLUMNS.flatMap((column) => ['-o', `${column}=`])], {
      // Start times are compared between processes, whatever their locale and zone.
      env: { PATH: `${process.env.PATH}:/bin:/usr/bin`, LC_ALL: 'C', TZ: 'UTC' },
      encoding: 'utf8',
      maxBuffer: 64 * 1024 * 1024,
      timeout: 5000,
    });
  } catch (error) {
    throw new Failure(
      'no-processes',
      `Cannot list processes (${messageOf(error)}). Check that \`ps -A\` works.`,
    );
  }
}
