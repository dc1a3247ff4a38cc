import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MailLedger } from '../../src/delivery/store.ts';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';
import { profileOf } from '../rig/profiles.ts';

async function doctor(fleet: Fleet, env = {}, ...flags: string[]) {
  const { exitCode, json } = await fleet.readback([...flags, 'doctor', '--json'], {
    env: { READBACK_COURIER: undefined, ...env },
  });
  return { exitCode, ...Object.fromEntries(json.map((check) => [check.check, check])) };
}
const found = (status: string, words: string) => ({ status, detail: expect.stringContaining(words) });

test('a sound set-up passes, and nothing is typed', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  const { exitCode, stdout } = await fleet.readback(['doctor'], { env: { READBACK_COURIER: undefined } });
  expect(stdout.match(/^\w+ +\w+/gm)).toEqual(
    ['tmux', 'server', 'locale', 'config', 'state', 'courier', 'agent'].map((check) => `ok  ${check}`),
  );
  expect(stdout).toContain('claude · idle · witness: screen (no transcript of it was found)');
  expect([exitCode, agent.bytes()]).toEqual([0, '']);
});

test('a transcript that did not prove the last message is not named as the witness', async () => {
  const fleet = await startFleet();
  await fleet.standIn('api', 'claude', { turns: [] });
  const { id } = await send(fleet, 'api', 'First');
  expect((await doctor(fleet)).agent.agent).toMatchObject({ witness: 'transcript' });

  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  ledger.db.run("UPDATE messages SET evidence = json_set(evidence, '$.kind', 'echo') WHERE id = ?", id);
  ledger.db.close();
  expect((await doctor(fleet)).agent).toMatchObject(found('ok', 'witness: screen (no record of its last'));
});

test('a transcript in an unknown form is named by the doctor and by a watch, with the tested version', async () => {
  const fleet = await startFleet();
  await fleet.standIn('api', 'claude', { turns: [] });
  await send(fleet, 'api', 'First');
  await fleet.readback(['wait', 'api']);
  writeFileSync((await doctor(fleet)).agent.agent.transcript, '{"v":9,"event":"opened"}\n');

  const words = `readback was tested with ${profileOf('claude').tested[0]}`;
  expect((await doctor(fleet)).agent).toMatchObject(found('warning', words));
  let notes = '';
  fleet.spawn(['ls', '--watch']).stderr.on('data', (text) => {
    notes += text;
  });
  await expect.poll(() => notes).toMatch(new RegExp(`^api: Its transcript is in a form .* ${words}`));
});

test('a broken config and ledger do not hide the agents', async () => {
  const fleet = await startFleet();
  await fleet.standIn('api', 'codex');
  mkdirSync(fleet.env.READBACK_HOME);
  const config = join(fleet.dir, 'config.toml');
  for (const path of [config, join(fleet.env.READBACK_HOME, 'ledger.db')])
    writeFileSync(path, 'what? '.repeat(99));
  expect(await doctor(fleet, { READBACK_CONFIG: config, LANG: 'C' })).toMatchObject({
    exitCode: 1,
    locale: found('warning', 'Set LANG'),
    config: found('broken', config),
    state: found('broken', 'Move it aside'),
    agent: {
      status: 'ok',
      agent: { name: 'api', kind: 'codex', state: 'idle', transcript: null, witness: 'screen' },
    },
  });
});

test('tmux may be missing, too old, or not running', async () => {
  const fleet = await startFleet();
  const PATH = join(fleet.dir, 'old');
  mkdirSync(PATH);
  const rest = { exitCode: 1, state: { status: 'ok' } };
  expect(await doctor(fleet, { PATH })).toMatchObject({ ...rest, tmux: found('broken', 'Install tmux') });
  writeFileSync(join(PATH, 'tmux'), '#!/bin/sh\necho tmux 3.1c\n', { mode: 0o755 });
  expect(await doctor(fleet, { PATH })).toMatchObject({ ...rest, tmux: found('broken', 'Upgrade tmux') });
  expect(await doctor(fleet, {}, '-L', 'absent')).toMatchObject({
    ...rest,
    server: found('broken', '-L or -S'),
  });
});

test('mail that waits with no courier is a failure, unless one may be started', async () => {
  const fleet = await startFleet();
  await (await fleet.standIn('api', 'claude')).openDialog();
  expect(await doctor(fleet, { READBACK_COURIER: 'off' })).toMatchObject({
    exitCode: 0,
    courier: found('warning', 'Unset it'),
  });
  await send(fleet, 'api', 'Report');
  expect(await doctor(fleet, { READBACK_COURIER: 'off' })).toMatchObject({
    exitCode: 1,
    courier: found('broken', 'readback courier'),
  });
  expect(await doctor(fleet)).toMatchObject({ exitCode: 0, courier: found('warning', 'one was started') });
  await expect
    .poll(() => doctor(fleet))
    .toMatchObject({ exitCode: 0, courier: found('ok', '1 undelivered') });
});

test('an unknown screen comes with the command that saves its frame', async () => {
  const fleet = await startFleet();
  const script = join(fleet.dir, 'claude');
  writeFileSync(script, "process.stdout.write('Something new'); process.stdin.setRawMode(true).resume();");
  await (await fleet.open('odd', [process.execPath, script])).shows('Something new');
  expect(await doctor(fleet)).toMatchObject({ exitCode: 0, agent: found('warning', '--save frame.json') });
});

test.each([
  [
    'Linux',
    (dir) =>
      `/dev/sda1 on / type ext4 (rw)\nauto.home on ${dir} type autofs (rw)\nfiler:/home on ${dir} type nfs4 (rw,vers=4.2)`,
    'warning',
  ],
  [
    'macOS',
    (dir) => `/dev/disk3s1s1 on / (apfs, sealed, local)\nfiler:/home on ${dir} (nfs, nodev, nosuid)`,
    'warning',
  ],
  [
    'a local disk under NFS',
    (dir) =>
      `filer:/ on / type nfs (rw)\n/dev/sdb on ${dir} type xfs (rw)\nfiler:/s on ${dir}/st type nfs (rw)`,
    'ok',
  ],
])('a state folder on a network disk is named with its remedy: %s', async (_, mounts, status) => {
  const fleet = await startFleet();
  writeFileSync(join(fleet.env.HOME, 'mount'), `#!/bin/sh\necho '${mounts(fleet.dir)}'\n`, { mode: 0o755 });
  const { state } = await doctor(fleet, { PATH: `${fleet.env.HOME}:${fleet.env.PATH}` });
  expect(state).toMatchObject(
    found(status, status === 'ok' ? fleet.dir : 'READBACK_HOME to a folder on a local disk'),
  );
});
