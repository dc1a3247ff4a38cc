import { expect, test } from 'vitest';
import { psTable } from '../../../src/system/processes/ps.ts';
import { foregroundOf } from '../../../src/system/processes/table.ts';
import { identify } from '../../rig/profiles.ts';

// Written in the shape of macOS's ps: a tpgid of 0 with no terminal, a padded day and start time,
// login shells with a dash, and parentheses where the arguments cannot be read.
const MACOS = `\
    1     0     1     0 Ss   Mon Mar  2 08:00:01 2026     /sbin/launchd
  412     1   412     0 S    Mon Mar  2 08:00:09 2026     /Applications/Visual Studio Code.app/Contents/MacOS/Electron
  900     1   900     0 Ss   Thu Mar 12 09:15:00 2026     tmux new -s web
  901   900   901 51200 Ss   Thu Mar 12 09:15:00 2026     -zsh
50100   901 50100 51200 SN   Thu Mar 12 09:16:00 2026     node /opt/homebrew/bin/gemini
51200   901 51200 51200 S+   Thu Mar 12 09:20:30 2026     node /Users/Ada Lovelace/.npm-global/bin/codex --no-daemon
51201 51200 51200 51200 R+   Thu Mar 12 09:20:31 2026     (codex)
51202 51200 51200 51200 Z+   Thu Mar 12 09:21:00 2026     <defunct>
51300 51201 51300     0 Ss   Thu Mar 12 09:22:00 2026     /bin/zsh -lc npm test
`;

const table = psTable(MACOS);

test('reads a row, with its start in epoch seconds whether or not the day is padded', () => {
  expect(table.info(51200)).toMatchObject({
    parent: 901,
    group: 51200,
    foregroundGroup: 51200,
    started: String(Date.UTC(2026, 2, 12, 9, 20, 30) / 1000),
  });
  expect(table.info(1).started).toBe(String(Date.UTC(2026, 2, 2, 8, 0, 1) / 1000));
});

test('keeps a command line whole', () => {
  expect([412, 901, 51201].map(table.commandLine)).toEqual([
    '/Applications/Visual Studio Code.app/Contents/MacOS/Electron',
    '-zsh',
    '(codex)',
  ]);
});

test('a zombie has ended, like a pid that is not listed', () => {
  expect(table.children(51200)).toEqual([51201]);
  for (const pid of [51202, 7]) {
    expect([table.info(pid), table.children(pid), table.commandLine(pid)]).toEqual([undefined, [], '']);
  }
});

test("a pane's foreground leaves out its shell, a background job and a tool with no terminal", () => {
  expect(foregroundOf(table, 901).map(({ pid }) => pid)).toEqual([51200, 51201]);
});

test('an agent is known under a home folder with a space in it', () => {
  expect(identify(table.commandLine(51200))?.kind).toBe('codex');
});

test("this machine's own ps lists this process", () => {
  const { parent, started } = psTable().info(process.pid);
  expect(parent).toBe(process.ppid);
  expect(Number(started)).toBeLessThanOrEqual(Date.now() / 1000 + 1);
});
