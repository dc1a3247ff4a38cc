// Agents that something else starts: a wrapper with a terminal of its own, a thread, a renamed file.
import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { shellQuote } from '../../src/system/text.ts';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';
import { liveProcesses } from '../rig/processes.ts';
import { type StandInOptions, startStandIn } from '../rig/stand-in.ts';

type Wrap = (argv: string[]) => string[];

const line = (argv: string[]) => argv.map(shellQuote).join(' ');
const python =
  (code: string): Wrap =>
  (argv) => ['python3', '-c', `import pty, subprocess, sys, threading\n${code}`, ...argv];
const underScript: Wrap = (argv) =>
  process.platform === 'darwin'
    ? ['script', '-q', '/dev/null', ...argv]
    : ['script', '-qc', line(argv), '/dev/null'];
const WRAPPERS: [string, Wrap][] = [
  ['script', underScript],
  ['script within script', (argv) => underScript(underScript(argv))],
  [
    'a relay of its own',
    python('pty.spawn(["sh", "-c", \'stty cols 100 rows 30; "$@"\', "sh", *sys.argv[1:]])'),
  ],
  [
    'a second thread, as in uv run',
    python('threading.Thread(target=subprocess.run, args=[sys.argv[1:]]).start()'),
  ],
];
// Anyone else would be asked for a password.
if (process.getuid() === 0 && process.platform === 'linux')
  WRAPPERS.push(['su -P', (argv) => ['su', '-P', '-m', '-c', line(argv)]]);

function wrapped(fleet: Fleet, wrap: Wrap, options: StandInOptions = {}) {
  const open = (argv: string[], pane: object) => fleet.open('api', wrap(argv), pane);
  return startStandIn({ root: fleet.dir, id: 'wrapped', open }, 'claude', options);
}

const listed = async (fleet: Fleet) => (await fleet.readback(['ls', '--json'])).json;

test.for(WRAPPERS)('an agent under %s is listed, and gets its message', async ([, wrap]) => {
  const fleet = await startFleet();
  const agent = await wrapped(fleet, wrap);
  expect(await listed(fleet)).toMatchObject([{ name: 'api', kind: 'claude', pid: agent.pid() }]);
  expect(await send(fleet, 'api', 'Through the wrapper')).toMatchObject({ status: 'delivered' });
  expect(agent.received()).toEqual(['Through the wrapper']);
});

test('an agent in a nested tmux is not the agent of the outer pane', async () => {
  const fleet = await startFleet();
  const inner = ['tmux', '-f', '/dev/null', '-S', join(fleet.dir, 'inner')];
  await wrapped(fleet, (argv) => ['env', '-u', 'TMUX', ...inner, 'new-session', ...argv]);
  try {
    expect(await listed(fleet)).toEqual([]);
  } finally {
    await execa(inner[0], [...inner.slice(1), 'kill-server']);
  }
});

test.for([
  ['exits', 'paste', 'load-buffer', 'KILL'],
  ['exits', 'Enter', 'set-buffer', 'KILL'],
  ['is suspended', 'paste', 'load-buffer', 'STOP'],
])('a wrapped agent %s just before the %s, and its shell gets no byte', async ([, , write, signal]) => {
  const fleet = await startFleet();
  const agent = await wrapped(fleet, underScript, { shell: true });
  // A tmux that lets the shell take the terminal back between readback's last look and its write.
  const { stdout: tmux } = await execa('sh', ['-c', 'command -v tmux']);
  const shell = (await liveProcesses()).find(({ pid }) => pid === agent.pid()).parent;
  const happened = join(fleet.dir, 'happened');
  const script = `#!/bin/sh
case "$*" in *${write}*)
  kill -${signal} ${agent.pid()} && echo yes > ${happened}
  until [ $(ps -o tpgid= -p ${shell}) = ${shell} ]; do sleep 0.02; done
esac
exec ${tmux} "$@"
`;
  await writeFile(join(fleet.dir, 'bin', 'tmux'), script, { mode: 0o755 });
  await fleet.tmux('set-hook', '-g', 'after-paste-buffer', 'set-option -ga @pastes x');
  await fleet.tmux('set-option', '-g', '@pastes', '');

  const env = { PATH: `${join(fleet.dir, 'bin')}:${fleet.env.PATH}` };
  const { exitCode } = await fleet.readback(['send', 'api', 'touch harmed'], { env });
  expect(exitCode).not.toBe(0);
  expect(await readFile(happened, 'utf8')).toBe('yes\n');
  expect(await fleet.tmux('show-options', '-gv', '@pastes')).toBe(write === 'set-buffer' ? 'x' : '');
});

test.for([
  ['.claude-wrapped', undefined],
  ['.claude-unwrapped', undefined],
  ['my own tools/claude', 'ps'],
])('an agent whose file is %s is listed', async ([file, mode]) => {
  const fleet = await startFleet();
  const path = join(fleet.dir, file);
  await mkdir(join(fleet.dir, 'my own tools'));
  await symlink('/bin/sh', path);
  await fleet.open('api', [path, '-c', 'echo started; read line']).then((pane) => pane.shows('started'));
  const { json } = await fleet.readback(['ls', '--json'], { env: mode ? { READBACK_PROCESSES: mode } : {} });
  expect(json).toMatchObject([{ name: 'api', kind: 'claude' }]);
});
