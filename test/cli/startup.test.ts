import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';

const LIST_MODULES = `process.on('exit', () => console.error(JSON.stringify(Object.keys(require.cache))));`;

/** The files in `dist/vendor` that a delivered send loads, once the state folder is set up. */
async function librariesLoadedBySend(config?: string) {
  const fleet = await startFleet();
  await Promise.all(['first', 'mgr'].map((name) => fleet.standIn(name, 'claude')));
  expect((await fleet.readback(['send', 'first', 'Hello'])).exitCode).toBe(0);
  const [probe, configPath] = [join(fleet.dir, 'probe.cjs'), join(fleet.dir, 'config.toml')];
  writeFileSync(probe, LIST_MODULES);
  if (config) writeFileSync(configPath, config);
  const env = { NODE_OPTIONS: `--require ${probe}`, READBACK_CONFIG: config && configPath };
  const { exitCode, stderr } = await fleet.readback(['send', 'mgr', 'Run the tests'], { env });
  expect(exitCode).toBe(0);
  return JSON.parse(stderr)
    .flatMap((path) => /\/vendor\/(.*)\.cjs$/.exec(path)?.[1] ?? [])
    .sort();
}

test('a send with no config file loads none of the on-demand libraries', async () => {
  expect(await librariesLoadedBySend()).toEqual([]);
});

test('a config file adds only its parser and validator, even one that names a host', async () => {
  expect(await librariesLoadedBySend('[hosts.build1]\n')).toEqual(['smol-toml', 'zod']);
});
