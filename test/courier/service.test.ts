import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { launchdPlist, systemdUnit } from '../../src/courier/service-files.ts';
import { startFleet } from '../rig/fleet.ts';

const ODD = `a b%h 'c' "d" $HOME \${x} \\n & <é>;\nExecStartPre=x`;
const jobWith = (node: string) => ({
  name: 'readback-1',
  argv: [node, `/${ODD}/readback.js`, 'courier'],
  env: [['READBACK_HOME', `/${ODD}`] as const],
  log: `/${ODD}/courier.log`,
});
const has = async (program: string) => !(await execa(program, ['--version'], { reject: false })).failed;

test.skipIf(!(await has('systemd-analyze'))).each(['my node', `O'Neil's 100% "$node"`])(
  'systemd reads the unit, with every path as it was written, for a Node called %s',
  async (name) => {
    const { dir, env } = await startFleet();
    const [node, unit] = [join(dir, name), join(dir, 'readback.service')];
    symlinkSync(process.execPath, node);
    writeFileSync(unit, systemdUnit(jobWith(node)));
    // It reads the file, and talks to no manager.
    const verify = (more = {}) =>
      execa('systemd-analyze', ['--user', 'verify', unit], {
        env: { ...env, XDG_RUNTIME_DIR: dir, ...more },
        extendEnv: false,
        all: true,
      });
    expect((await verify()).all).not.toContain('readback.service');
    const { stdout: dump } = await verify({ SYSTEMD_LOG_LEVEL: 'debug' });
    expect(dump).toContain(`Environment: READBACK_HOME=/${ODD}`);
    expect(/Command Line: .*/.exec(dump)[0]).toMatch(
      /"\/a b%h 'c' \\"d\\" \\\$\\\$HOME .*readback.js" courier$/,
    );
  },
);

test.skipIf(!(await has('python3')))(
  'the launchd file is a property list, with every path as it was written',
  async () => {
    const job = jobWith('/bin/node');
    const read = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
    expect(JSON.parse((await execa('python3', ['-c', read], { input: launchdPlist(job) })).stdout)).toEqual({
      Label: job.name,
      ProgramArguments: job.argv,
      EnvironmentVariables: Object.fromEntries(job.env),
      RunAtLoad: true,
      KeepAlive: true,
      AbandonProcessGroup: true,
      StandardOutPath: job.log,
      StandardErrorPath: job.log,
    });
  },
);

test.skipIf(process.platform !== 'linux')(
  'an installed service delivers with no environment but its own',
  async () => {
    const fleet = await startFleet();
    const agent = await fleet.standIn('api', 'claude');
    const [bin, calls] = ['bin-fake', 'calls'].map((name) => join(fleet.dir, name));
    mkdirSync(bin);
    const script = `echo "$*" >> ${calls}; [ "$NO_BUS" ] && { echo No bus >&2; exit 1; }; echo active`;
    writeFileSync(join(bin, 'systemctl'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    const env = { PATH: `${bin}:${fleet.env.PATH}`, API_KEY: 's3cret' };
    const service = (action: string, more = {}) =>
      fleet.readback(['service', action, '--json'], { env: { ...env, ...more } });

    expect(await service('install', { NO_BUS: '1' })).toMatchObject({
      exitCode: 1,
      json: [{ error: 'service-refused', detail: expect.stringContaining('No bus') }],
    });
    const { exitCode, json } = await service('install');
    const [{ name, path }] = json;
    expect([exitCode, readFileSync(calls, 'utf8')]).toEqual([
      0,
      expect.stringContaining(`--user enable --now ${name}`),
    ]);

    const unit = readFileSync(path, 'utf8');
    expect(unit).not.toContain('s3cret');
    const wordsOf = (key: string) =>
      unit
        .match(new RegExp(`^${key}=.*`, 'gm'))
        .join(' ')
        .match(/".*?"/g)
        .map((word) => JSON.parse(word));
    await agent.scroll();
    await fleet.readback(['send', 'api', 'Add pagination']);
    await agent.unscroll();
    const running = execa('env', ['-i', ...wordsOf('Environment'), ...wordsOf('ExecStart')], {
      cwd: '/',
      reject: false,
    });
    await expect.poll(agent.received).toEqual(['Add pagination']);
    running.kill();
    expect(await running).toMatchObject({ exitCode: 0 });

    expect(await service('uninstall')).toMatchObject({ exitCode: 0, json: [{ installed: false }] });
    expect([existsSync(path), readFileSync(calls, 'utf8')]).toEqual([
      false,
      expect.stringMatching(/disable --now \S+\n$/),
    ]);
    expect(await service('status')).toMatchObject({ exitCode: 1, json: [{ running: false }] });
  },
);
