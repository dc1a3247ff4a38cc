import { existsSync } from 'node:fs';
import { copyFile, mkdtemp, readFile, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { ROOT } from '../../scripts/esbuild.ts';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { runAsPrinted } from '../rig/mail.ts';
import { installGlobally, installInProject, publish, type Source } from './npm.ts';

let scratch: string;
let sources: Record<Source, string>;

beforeAll(async () => {
  scratch = await realpath(await mkdtemp(join(tmpdir(), 'rb-install-')));
  sources = await publish(join(scratch, 'clone'));
});

afterAll(() => rm(scratch, { recursive: true, force: true }));

describe('the tarball', () => {
  const unpack = async (path: string) => (await execa('tar', ['-xzOf', sources.tarball, path])).stdout;

  test('holds the bundle, its types, the README and the licences, and nothing else', async () => {
    const { stdout } = await execa('tar', ['-tzf', sources.tarball], { lines: true });
    const files = stdout.map((path) => path.replace('package/', ''));

    expect(files).toEqual(
      expect.arrayContaining(['dist/readback.js', 'dist/index.mjs', 'dist/stand-in.cjs']),
    );
    expect(files).toContain('dist/profiles/claude.toml');
    expect(files.filter((path) => !/^dist\/(.*\.[cm]?js|profiles\/.*\.toml)$/.test(path)).sort()).toEqual([
      'LICENSE',
      'README.md',
      'dist/THIRD-PARTY-NOTICES.txt',
      'dist/package.json',
      'dist/types/gathered.d.ts',
      'dist/types/index.d.ts',
      'dist/types/package.json',
      'package.json',
    ]);
  });

  test('gives notice of the bundled libraries, direct or not, and of no build tool', async () => {
    const notices = await unpack('package/dist/THIRD-PARTY-NOTICES.txt');
    const names = notices.match(/^\S+(?= \d+\.\d+\.\d+ \()/gm);

    expect(names).toEqual(expect.arrayContaining(['ink', 'react', 'scheduler', '@modelcontextprotocol/sdk']));
    expect(names).not.toContain('esbuild');
    expect(notices).toContain((await readFile(join(ROOT, 'node_modules/react/LICENSE'), 'utf8')).trim());
  });
});

test("the lock file names no registry, so it installs from anyone's", async () => {
  expect(await readFile(join(ROOT, 'package-lock.json'), 'utf8')).not.toContain('"resolved"');
});

test('a global install from git without --install-links names the flag, and leaves no command', async () => {
  const prefix = join(scratch, 'refused');
  await expect(installGlobally(prefix, sources.git)).rejects.toThrow('npm install -g --install-links');
  expect(existsSync(join(prefix, 'bin/readback'))).toBe(false);
});

describe.each([
  { source: 'tarball', place: 'globally', flags: [] },
  { source: 'tarball', place: 'in a project', flags: [] },
  { source: 'git', place: 'globally', flags: ['--install-links'] },
  { source: 'git', place: 'in a project', flags: [] },
] as const)('from $source, $place', ({ source, place, flags }) => {
  let folder: string;
  let bin: string;

  beforeAll(async () => {
    folder = join(scratch, `${source} ${place}`);
    const install = place === 'globally' ? installGlobally : installInProject;
    bin = await install(folder, sources[source], ...flags);
  });

  const pathOf = (fleet: Fleet) => bin + delimiter + fleet.env.PATH;
  const shellOf = (fleet: Fleet) =>
    execa({ cwd: folder, env: { ...fleet.env, PATH: pathOf(fleet) }, extendEnv: false, stdin: 'ignore' });

  test('it tells its version, and lists an agent', async () => {
    const fleet = await startFleet();
    const $ = shellOf(fleet);
    await fleet.standIn('web', 'grok');

    expect((await $`readback --version`).stdout).toBe(manifest.version);
    expect((await $`readback ls`).stdout).toMatch(/web .* grok +idle/);
  });

  test('the demo delivers a message, and quits', async () => {
    const fleet = await startFleet();
    fleet.adoptProcessesOf(fleet.env.HOME);
    const script = 'readback demo; echo "exit code $?"; exec cat';
    const terminal = { width: 120, height: 40, env: { PATH: pathOf(fleet) } };
    const deck = await fleet.open('deck', ['sh', '-c', script], terminal);

    await deck.shows(/mgr-web +grok +scrolled/);
    await deck.press('Down');
    await deck.shows(/▸\W+mgr-api/);
    await deck.press('Enter');
    await deck.type('Freeze the branch');
    await deck.shows('Freeze the branch');
    await deck.press('Enter');
    await deck.shows(/mgr-api +delivered/);
    await deck.press('Escape');
    await deck.shows('Press Enter to write');
    await deck.press('q');

    expect(await deck.shows('exit code')).toContain('exit code 0');
  });

  test('a send is green once the agent has it, and the read command of one that waits works', async () => {
    const fleet = await startFleet();
    const $ = shellOf(fleet)({ reject: false });
    const web = await fleet.standIn('web', 'cursor');

    expect(await $`readback send web ${'Run the tests'}`).toMatchObject({ exitCode: 0 });
    await web.openDialog();
    const waiting = await $`readback send web ${'Then rest'}`;
    const read = await runAsPrinted(fleet, waiting.stdout.match(/read it: +(.*)/)[1]);

    expect(web.received()).toEqual(['Run the tests']);
    expect(waiting.exitCode).toBe(4);
    expect(read).toMatchObject({ exitCode: 0, stdout: 'Then rest' });
  });

  if (place === 'in a project') {
    test('a program that uses the library type-checks, and delivers', async () => {
      const fleet = await startFleet();
      const $ = shellOf(fleet);
      const web = await fleet.standIn('web', 'claude');
      await copyFile(join(ROOT, 'test/install/program.ts'), join(folder, 'program.ts'));

      await $`${join(ROOT, 'node_modules/.bin/tsc')} --strict --module nodenext --target es2022 program.ts`;

      expect((await $`node program.js`).stdout).toBe('delivered');
      expect(web.received()).toEqual(['Run the tests']);
    });
  }
});
