import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { CLI_PATH } from '../delivery/read-command.ts';
import { configPath } from '../system/config/load.ts';
import { Failure, isSystemError, messageOf } from '../system/errors.ts';
import { lastingFolder, xdgFolder } from '../system/files/folders.ts';
import { writeAtomically } from '../system/files/text-file.ts';
import { digestOf, oneLine } from '../system/text.ts';
import { absolutePaths, logIn } from './detach.ts';
import { type Job, launchdPlist, systemdUnit } from './service-files.ts';

// The courier as a user service, so that mail goes on after a reboot with no command from anyone.

/** What a service manager would not pass on. Nothing else is stored, since an environment holds keys. */
const KEPT_VARIABLES = [
  'HOME',
  'SHELL',
  'LANG',
  'LC_ALL',
  'TZ',
  'TMUX_TMPDIR',
  'XDG_CONFIG_HOME',
  'XDG_CACHE_HOME',
  'XDG_DATA_HOME',
];

/** There is one service for each state folder and tmux server. */
export interface ServicePlace {
  home: string;
  socket: string;
}

/** As `service status --json` prints it. */
export interface ServiceStatus {
  manager: 'systemd' | 'launchd';
  name: string;
  path: string;
  installed: boolean;
  running: boolean;
  /** If not, it starts only once its user has logged in. */
  startsAtBoot: boolean;
}

type Command = [string, ...string[]];

interface Manager extends Pick<ServiceStatus, 'manager' | 'name' | 'path' | 'startsAtBoot'> {
  write(job: Job): string;
  start: Command[];
  stop: Command;
  /** It prints a match only while the service runs. */
  probe: [Command, RegExp];
}

export async function serviceStatus(place: ServicePlace): Promise<ServiceStatus> {
  const { manager, name, path, startsAtBoot, probe } = managerFor(place);
  const installed = existsSync(path);
  const running = installed && probe[1].test((await run(probe[0])).stdout);
  return { manager, name, path, installed, running, startsAtBoot };
}

export function isServiceInstalled(place: ServicePlace): boolean {
  return existsSync(managerFor(place).path);
}

/** Run again, it replaces the service: after Node or readback has moved, say. */
export async function installService(place: ServicePlace): Promise<ServiceStatus> {
  const { name, path, write, start, stop } = managerFor(place);
  if (existsSync(path)) await run(stop);
  changeFile(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeAtomically(path, write(jobFor(name, place)), 0o600);
  });
  for (const command of start) {
    const { complaint } = await run(command);
    if (complaint)
      throw new Failure(
        'service-refused',
        `${path} is written, but \`${command.join(' ')}\` failed (${complaint}). Run \`readback service install\` again from a login session.`,
      );
  }
  return serviceStatus(place);
}

export async function uninstallService(place: ServicePlace): Promise<ServiceStatus> {
  const { path, stop } = managerFor(place);
  const complaint = existsSync(path) && (await run(stop)).complaint;
  if (complaint && (await serviceStatus(place)).running)
    throw new Failure(
      'service-refused',
      `\`${stop.join(' ')}\` failed (${complaint}), and the service runs on.`,
    );
  changeFile(path, () => rmSync(path, { force: true }));
  return serviceStatus(place);
}

function managerFor({ home, socket }: ServicePlace): Manager {
  const id = `readback-${Buffer.from(digestOf(`${home}\0${socket}`)).toString('hex', 0, 4)}`;
  return process.platform === 'darwin' ? launchd(id) : systemd(`${id}.service`);
}

function systemd(name: string): Manager {
  const systemctl = (...args: string[]): Command => ['systemctl', '--user', ...args];
  return {
    manager: 'systemd',
    name,
    path: join(xdgFolder(process.env, 'XDG_CONFIG_HOME', '.config'), 'systemd/user', name),
    startsAtBoot: existsSync(`/var/lib/systemd/linger/${userInfo().username}`),
    write: systemdUnit,
    start: [systemctl('daemon-reload'), systemctl('enable', '--now', name)],
    stop: systemctl('disable', '--now', name),
    probe: [systemctl('is-active', name), /^active$/],
  };
}

function launchd(name: string): Manager {
  const [domain, path] = [`gui/${userInfo().uid}`, join(homedir(), 'Library/LaunchAgents', `${name}.plist`)];
  return {
    manager: 'launchd',
    name,
    path,
    startsAtBoot: false,
    write: launchdPlist,
    start: [['launchctl', 'bootstrap', domain, path]],
    stop: ['launchctl', 'bootout', `${domain}/${name}`],
    probe: [['launchctl', 'print', `${domain}/${name}`], /^\s*pid = \d+/m],
  };
}

function jobFor(name: string, { home, socket }: ServicePlace): Job {
  const { env } = process;
  const variables = {
    ...Object.fromEntries(KEPT_VARIABLES.map((variable) => [variable, env[variable]])),
    ...absolutePaths(home),
    READBACK_CONFIG: env.READBACK_CONFIG && configPath(),
  };
  return {
    name,
    argv: [process.execPath, CLI_PATH, 'courier', '-S', socket],
    env: Object.entries(variables).flatMap(([key, value]) => (value ? [[key, value] as const] : [])),
    log: logIn(home),
  };
}

function changeFile(path: string, change: () => void): void {
  try {
    change();
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw new Failure('service-refused', `Cannot change ${path} (${messageOf(error)}). Check its folder.`);
  }
}

async function run([file, ...args]: Command): Promise<{ stdout: string; complaint: string | null }> {
  const { execa } = await import('execa');
  const options = { cwd: lastingFolder(), stdin: 'ignore', timeout: 60_000, reject: false } as const;
  const { failed, stdout = '', stderr, code, exitCode } = await execa(file, args, options);
  const cause = code === 'ENOENT' ? `there is no ${file} here` : oneLine(stderr ?? '');
  return { stdout, complaint: failed ? cause || `exit code ${exitCode}` : null };
}
