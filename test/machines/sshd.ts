import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { freePort } from '../rig/port.ts';
import { liveProcesses } from '../rig/processes.ts';
import { until } from '../rig/until.ts';
import { startRelay } from './relay.ts';

const SSHD = '/usr/sbin/sshd';

/** In CI a missing sshd is a failure. */
export const lacksSshd = !existsSync(SSHD) && !process.env.CI;

/**
 * Two fleets. `here` has the other in its config as `build1`, behind a real sshd and a relay.
 * `hostDist` is the build that ssh runs there, in place of the one under test.
 */
export async function startHosts({ connectTimeout = '20s', shared = false, hostDist = '' } = {}) {
  const [here, there] = await Promise.all([startFleet(), startFleet()]);
  const file = (name: string) => join(here.dir, name);
  const relay = await startRelay((await startSshd(file)).port);

  await writeFile(file('known_hosts'), `build1 ${await readFile(file('host_key.pub'), 'utf8')}`);
  await writeFile(
    file('ssh_config'),
    `Host build1
      HostName 127.0.0.1
      Port ${relay.port}
      HostKeyAlias build1
      IdentityFile ${file('user_key')}
      IdentitiesOnly yes
      IdentityAgent none
      ControlMaster auto
      ControlPersist 60
      ControlPath ${shared ? file('link') : 'none'}
      KexAlgorithms curve25519-sha256
      UserKnownHostsFile ${file('known_hosts')}\n`,
  );
  const variables = Object.entries(there.env).flatMap(([key, value]) => (value ? `${key}=${value}` : []));
  const banner = ['sh', '-c', 'echo "Welcome to build1"; exec "$@"', 'sh'];
  const command = [
    ...banner,
    'env',
    ...variables,
    process.execPath,
    join(hostDist || there.dist, 'readback.js'),
  ];
  const config = `notify = []
    [hosts.build1]
    ssh_args = ${JSON.stringify(['-F', file('ssh_config')])}
    command = ${JSON.stringify(command)}
    socket = "${there.socket}"
    connect_timeout = "${connectTimeout}"\n`;
  // The host names a host too, which it must never ask.
  for (const { env } of [here, there]) {
    await mkdir(join(env.HOME, '.config/readback'), { recursive: true });
    await writeFile(join(env.HOME, '.config/readback/config.toml'), config);
  }

  /** The processes, on either side, of the commands that crossed the link. */
  const forwarded = async () =>
    (await liveProcesses()).filter(({ args }) => args.includes(`--local --json -S ${there.socket}`));
  return { here, there, relay, forwarded };
}

/** An sshd that ends with the running test. */
export async function startSshd(file: (name: string) => string) {
  const sshd = await openSshd(file);
  onTestFinished(sshd.stop);
  return sshd;
}

/** An sshd on loopback with keys of its own. `login` is the command that opens a terminal on it. */
export async function openSshd(file: (name: string) => string) {
  await Promise.all(
    ['host_key', 'user_key'].map((key) => execa('ssh-keygen', ['-qt', 'ed25519', '-N', '', '-f', file(key)])),
  );
  const port = await freePort();
  await writeFile(
    file('sshd_config'),
    `ListenAddress 127.0.0.1:${port}
    HostKey ${file('host_key')}
    AuthorizedKeysFile ${file('user_key.pub')}
    AuthenticationMethods publickey
    PidFile none
    PermitUserRC no
    SetEnv HOME=${file('home')}
    StrictModes no\n`,
  );
  // Run as root, Debian's sshd needs the folder that its service would have made.
  if (process.platform === 'linux' && process.getuid() === 0) await mkdir('/run/sshd', { recursive: true });
  const sshd = execa(SSHD, ['-De', '-f', file('sshd_config')], { reject: false, stdin: 'ignore' });
  const stop = async () => void (sshd.kill() && (await once(sshd, 'exit')));
  let log = '';
  sshd.stderr.on('data', (chunk) => {
    log += chunk;
  });
  await until(
    () => `sshd to listen: ${log}`,
    () => log.includes('Server listening'),
  ).catch(async (error) => {
    await stop();
    throw error;
  });
  await writeFile(file('far_host'), `far ${await readFile(file('host_key.pub'), 'utf8')}`);
  const options = `-F /dev/null -o UserKnownHostsFile=${file('far_host')} -o HostKeyAlias=far -o IdentityAgent=none`;
  return { port, stop, login: `ssh -t ${options} -i ${file('user_key')} -p ${port} 127.0.0.1` };
}
