import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { ROOT } from '../../scripts/esbuild.ts';
import { fromCondaForge } from '../rig/cache.ts';
import { startFleet } from '../rig/fleet.ts';
import { cloneHead, npmOn } from './npm.ts';

// Which versions of Node can install readback, and which can run what another has built.

/** The oldest of each line that `engines` allows, such as `20.19`. */
const FLOORS = manifest.engines.node.match(/\d+\.\d+/g);
/** The oldest Node on which docs/install.md says that a tarball runs. */
const TARBALL_FLOOR = '20.5';

test('the README and the install page name the versions in `engines`', async () => {
  const [readme, page] = await Promise.all(
    ['README.md', 'docs/install.md'].map((path) => readFile(join(ROOT, path), 'utf8')),
  );
  for (const text of [readme, page]) expect(/Node \d.*?\)/.exec(text)[0].match(/\d+\.\d+/g)).toEqual(FLOORS);
  expect(page).toContain(`as old as ${TARBALL_FLOOR},`);
});

test.each([...FLOORS, '24.0'])('every locked package allows Node %s', async (version) => {
  const excluding = async (version: string) => {
    const query = `:attr(engines, [node]):not(:semver(${version}.0, :attr(engines, [node])))`;
    const { stdout } = await execa('npm', ['query', '--package-lock-only', query], { cwd: ROOT });
    return JSON.parse(stdout).map(({ pkgid, engines }) => `${pkgid} needs ${engines.node}`);
  };

  expect(await excluding(version)).toEqual([]);
  expect(await excluding('18.0')).not.toEqual([]);
});

// V8's saved bytecode once made every command crash on any Node 20 but the one that built it.
describe(`a tarball that Node ${FLOORS[0]} built`, () => {
  let scratch: string;
  const tarball = () => join(scratch, 'clone', `readback-${manifest.version}.tgz`);

  beforeAll(async () => {
    scratch = await realpath(await mkdtemp(join(tmpdir(), 'rb-nodes-')));
    const [bin, clone] = [await fromCondaForge(`nodejs=${FLOORS[0]}`), join(scratch, 'clone')];
    await cloneHead(clone);
    await npmOn(bin, clone, 'ci', '--engine-strict', '--ignore-scripts', '--no-audit');
    await npmOn(bin, clone, 'pack');
  });

  afterAll(() => rm(scratch, { recursive: true, force: true }));

  describe.each([TARBALL_FLOOR, '20.20'])('on Node %s', (version) => {
    let bin: string;
    let project: string;

    beforeAll(async () => {
      [bin, project] = [await fromCondaForge(`nodejs=${version}`), join(scratch, version)];
      await mkdir(project);
      await writeFile(join(project, 'package.json'), '{ "private": true }');
      await npmOn(bin, project, 'install', '--no-audit', tarball());
    });

    async function start() {
      const fleet = await startFleet();
      const web = await fleet.standIn('web', 'claude');
      const PATH = [bin, join(project, 'node_modules/.bin'), fleet.env.PATH].join(delimiter);
      const env = { ...fleet.env, PATH };
      return { fleet, web, env, $: execa({ cwd: project, env, extendEnv: false, stdin: 'ignore' }) };
    }

    test('tells its version, lists an agent and delivers', async () => {
      const { web, $ } = await start();

      expect((await $`node --version`).stdout).toContain(`v${version}.`);
      expect((await $`readback --version`).stdout).toBe(manifest.version);
      expect((await $`readback ls`).stdout).toMatch(/web .* claude +idle/);
      await $`readback send web Hello`;
      expect(web.received()).toEqual(['Hello']);
    });

    test('opens the deck', async () => {
      const { fleet, env } = await start();
      const script = 'readback; echo "exit code $?"; exec cat';
      const deck = await fleet.open('deck', ['sh', '-c', script], { env: { PATH: env.PATH } });

      expect(await deck.shows(/web +claude +idle|exit code/)).not.toContain('exit code');
      await deck.press('q');
      expect(await deck.shows('exit code')).toContain('exit code 0');
    });

    test('delivers over MCP', async () => {
      const { web, env } = await start();
      const client = new Client({ name: 'test', version: '0' });
      await client.connect(new StdioClientTransport({ command: 'readback', args: ['mcp'], env }));
      onTestFinished(() => client.close());

      const sent = await client.callTool({ name: 'send', arguments: { to: 'web', text: 'Hello' } });

      expect(sent.structuredContent).toMatchObject({ delivered: true });
      expect(web.received()).toEqual(['Hello']);
    });

    test('delivers through the library', async () => {
      const { web, $ } = await start();
      const program =
        "import('readback').then(({ send }) => send('web', 'Hello')).then(([r]) => console.log(r.status))";

      expect((await $`node --eval ${program}`).stdout).toBe('delivered');
      expect(web.received()).toEqual(['Hello']);
    });
  });
});
