import { chmodSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { type Fleet, startFleet } from '../rig/fleet.ts';

const LIST_MODULES = `process.on('exit', () => console.error(JSON.stringify(Object.keys(require.cache))));`;
const PARSERS = ['smol-toml', 'zod'];

/** Runs a command, which must succeed, and lists the files in `dist/vendor` that it loaded. */
async function librariesLoadedBy(fleet: Fleet, args: string[], config?: string) {
  const [probe, configPath] = [join(fleet.dir, 'probe.cjs'), join(fleet.dir, 'config.toml')];
  writeFileSync(probe, LIST_MODULES);
  if (config) writeFileSync(configPath, config);
  const env = { NODE_OPTIONS: `--require ${probe}`, READBACK_CONFIG: config && configPath };
  const { exitCode, stderr } = await fleet.readback(args, { env });
  expect(exitCode, stderr).toBe(0);
  return JSON.parse(stderr.trim().split('\n').at(-1))
    .flatMap((path) => /\/vendor\/(.*)\.cjs$/.exec(path)?.[1] ?? [])
    .sort();
}

test('a send or an ls loads no on-demand library, but for the parsers of a config that has changed', async () => {
  const fleet = await startFleet();
  const agents = await Promise.all(['a', 'b', 'c', 'd', 'e'].map((name) => fleet.standIn(name, 'claude')));
  const send = (target: string, config?: string) => librariesLoadedBy(fleet, ['send', target, 'Hi'], config);
  const configFor = (member: string) => `[hosts.build1]\n[groups]\nteam = ["${member}"]\n`;

  await send('a');
  expect(await send('b')).toEqual([]);
  expect(await librariesLoadedBy(fleet, ['ls'])).toEqual([]);
  expect(await send('c', configFor('d'))).toEqual(PARSERS);
  expect(await send('@team', configFor('d'))).toEqual([]);
  expect(await send('@team', configFor('e'))).toEqual(PARSERS);
  expect(agents.map((agent) => agent.received())).toEqual(agents.map(() => ['Hi']));
});

test('the cached config is private, and is passed over if damaged, open to others or unwritable', async () => {
  const fleet = await startFleet();
  const cache = join(fleet.env.HOME, '.cache/readback/config');
  const run = async () =>
    (await librariesLoadedBy(fleet, ['log'], 'on_alarm = "true"\n')).filter((name) => PARSERS.includes(name));
  await run();
  expect([cache, dirname(cache)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);

  writeFileSync(cache, readFileSync(cache, 'utf8').replace('true', 'halt'));
  expect(await run()).toEqual(PARSERS);
  chmodSync(cache, 0o666);
  expect(await run()).toEqual(PARSERS);
  expect(await run()).toEqual([]);

  rmSync(dirname(cache), { recursive: true });
  writeFileSync(dirname(cache), '');
  expect(await run()).toEqual(PARSERS);
});
