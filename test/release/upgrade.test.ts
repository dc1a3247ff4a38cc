import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/esbuild.ts';
import { isRunning } from '../../src/system/processes/processes.ts';
import { canMount } from '../ledger/disk.ts';
import { type Fleet, startFleet, withBuild } from '../rig/fleet.ts';
import { receipt, send } from '../rig/mail.ts';
import { until } from '../rig/until.ts';
import { RELEASES, V0_1 } from './releases.ts';
import { startDeck } from './setting.ts';

const WITH_COURIER = { env: { READBACK_COURIER: undefined } };
const courierPid = async (fleet: Fleet) =>
  (await fleet.readback(['courier', '--status', '--json'])).json[0].pid;
const ledgerOf = ({ env }: Fleet) => join(env.READBACK_HOME, 'ledger.db');

describe.each(RELEASES)('an upgrade from $version', ({ dist }) => {
  async function start() {
    const fleet = await startFleet();
    const agent = await fleet.standIn('mgr', 'claude');
    await agent.scroll();
    return { fleet, release: withBuild(fleet, dist), agent };
  }

  test('a released detached courier and its shell end, and a new one delivers once beside a released deck', async () => {
    const { fleet, release, agent } = await start();
    await release.readback(['send', 'mgr', 'Across the upgrade'], WITH_COURIER);
    await until('the released courier', () => courierPid(release));
    const old = await fleet.couriers();
    expect(old).toHaveLength(2);
    await (await startDeck(release, 'deck')).shows(/mgr +inbox/);

    expect((await fleet.readback(['ls'])).exitCode).toBe(0);

    await expect.poll(() => old.filter(isRunning)).toEqual([]);
    await agent.unscroll();
    await expect.poll(agent.received).toEqual(['Across the upgrade']);
    await expect.poll(fleet.couriers).toEqual([]);
    expect(agent.received()).toHaveLength(1);
  });

  test('each tmux server with open mail gets a courier', async () => {
    const [here, there] = await Promise.all([start(), start()]);
    for (const { fleet } of [here, there]) await send(here.release, 'mgr', 'Waiting', '-S', fleet.socket);

    await here.fleet.readback(['ls'], WITH_COURIER);

    for (const { agent } of [here, there]) {
      await agent.unscroll();
      await expect.poll(agent.received).toEqual(['Waiting']);
    }
  });

  test("a lease ends no process that is another program, or another ledger's courier", async () => {
    const { fleet, release } = await start();
    await release.readback(['send', 'mgr', 'Waiting'], WITH_COURIER);
    const courier = await until('the released courier', () => courierPid(release));
    const bystander = Number(await (await fleet.open('bystander', ['cat'])).fact('pane_pid'));
    const home = join(fleet.dir, 'copy');
    cpSync(fleet.env.READBACK_HOME, home, { recursive: true });
    const copy = new DatabaseSync(join(home, 'ledger.db'));
    copy
      .prepare('INSERT INTO leases (resource, pid, expiresAt) VALUES (?, ?, ?)')
      .run('detached /gone', bystander, Date.now() + 30_000);
    copy.close();

    expect((await fleet.readback(['ls'], { env: { READBACK_HOME: home } })).exitCode).toBe(0);

    expect(await courierPid(release)).toBe(courier);
    expect(isRunning(bystander)).toBe(true);
  });

  test('the release refuses the new format, and leaves it as it is', async () => {
    const { fleet, release, agent } = await start();
    const { id } = await send(release, 'mgr', 'Before');
    await fleet.readback(['ls']);
    await agent.unscroll();
    const migrated = readFileSync(ledgerOf(fleet));

    for (const command of [['send', 'mgr', 'After'], ['read', id], ['ls']])
      expect(await release.readback([...command, '--json'])).toMatchObject({
        exitCode: 1,
        json: [{ error: 'ledger-newer' }],
      });
    expect(readFileSync(ledgerOf(fleet)).equals(migrated)).toBe(true);
    expect(agent.bytes()).toBe('');
  });

  test.skipIf(!canMount)(
    'where it can only be read, a released ledger still gives its inbox and texts',
    async () => {
      const { fleet, release } = await start();
      const { id } = await send(release, 'mgr', 'For the sandbox');
      const inSandbox = (...args: string[]) => {
        const script = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"';
        const argv = [fleet.env.READBACK_HOME, process.execPath, join(fleet.dist, 'readback.js'), ...args];
        return execa('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, ...argv], {
          env: fleet.env,
          extendEnv: false,
          input: '',
          reject: false,
        });
      };

      expect(await inSandbox('inbox')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(id) });
      expect(await inSandbox('read', id)).toMatchObject({
        exitCode: 0,
        stdout: 'For the sandbox',
        stderr: expect.stringContaining('Code rb-'),
      });
      expect(await inSandbox('send', 'mgr', 'From the sandbox')).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining('READBACK_HOME'),
      });
      expect(await receipt(release, id)).toMatchObject({ status: 'inbox' });
    },
  );
});

test('what 0.1 stored of a pane is in no file after the migration, though another process has the ledger open', async () => {
  const fleet = await startFleet();
  const release = withBuild(fleet, V0_1.dist);
  const agents = await Promise.all([
    fleet.standIn('done', 'claude'),
    fleet.standIn('lossy', 'claude', { faults: { dropSubmitted: 1 } }),
  ]);
  await release.readback(['ls']);
  const reader = new DatabaseSync(ledgerOf(fleet));
  onTestFinished(() => reader.close());
  reader.exec('SELECT * FROM messages');
  for (const agent of agents) await agent.say('the key is sk-hunter2', 'user');
  const sent = await Promise.all(agents.map(({ name }) => send(release, name, 'Go on')));
  // Read by another process: closing the file here would drop this one's locks.
  const holders = async () =>
    (await execa('grep', ['-rl', 'hunter2', fleet.env.READBACK_HOME], { reject: false })).stdout;
  expect(await holders()).not.toBe('');

  await fleet.readback(['courier', '--status']);

  expect(await holders()).toBe('');
  for (const { id, status } of sent) expect(await receipt(fleet, id)).toMatchObject({ status });
});

test('a migration imports nothing but Node and its own folder, since live code changes and it must not', () => {
  const folder = join(ROOT, 'src/ledger/migrations');
  const imports = readdirSync(folder).flatMap((file) =>
    [
      ...readFileSync(join(folder, file), 'utf8').matchAll(/\b(?:from|import|require)[ (]+['"`](.+?)['"`]/g),
    ].map(([, path]) => ({ file, path })),
  );

  expect(imports).toContainEqual({ file: 'index.ts', path: './format-3.ts' });
  expect(imports.filter(({ path }) => !/^(node:.+|\.\/[^/]+)$/.test(path))).toEqual([]);
});
