import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/bundle.ts';
import { declare } from '../../scripts/declare.ts';
import { startFleet } from '../rig/fleet.ts';
import { RELEASE_DIST } from './build.ts';
import { compareBuilds } from './compare.ts';
import { shapeOf } from './shape.ts';

const PROGRAM = `
const [entry, socketPath, home] = process.argv.slice(2);
const readback = await import(entry);
const { list, read, receipt, send, watch } = readback;
const failure = (error) => ({ isError: error instanceof Error, code: error.code, message: error.message });

const functions = Object.keys(readback).filter((key) => typeof readback[key] === 'function');
const results = { exports: Object.fromEntries(functions.map((key) => [key, true])) };
results.list = await list({ socketName: 'default', home });
results.held = await send('away', 'Later', { noType: true, ifBusy: 'inbox', deadline: new Date(Date.now() + 3_600_000) });
for await (const snapshot of watch({ signal: new AbortController().signal })) {
  results.watch = snapshot;
  if (snapshot.agents.length > 0 && snapshot.receipts.length > 0) break;
}
for await (const { trouble } of watch({ socketPath: socketPath + '-missing' })) {
  results.trouble = trouble;
  if (trouble) break;
}
results.sent = await send('api', 'Hello', { socketPath, from: 'ops', idempotencyKey: 'k', waitMs: 60_000 });
results.receipt = await receipt(results.sent[0].id, { waitMs: 1000 });
results.read = await read(results.sent[0].id);
results.noTarget = await send('nobody', 'Hello').catch(failure);
results.badOption = await list({ noSuchOption: true }).catch(failure);
console.log(JSON.stringify(results));
`;

const TYPES = `

type Fits<Given extends Wanted, Wanted> = [Given, Wanted];

export type Functions = Fits<typeof Current, typeof Released>;
${['Agent', 'Receipt', 'Message', 'Snapshot', 'ReadbackError']
  .map((name) => `export type ${name} = Fits<Current.${name}, Released.${name}>;`)
  .join('\n')}
${['Options', 'WatchOptions', 'ReceiptOptions', 'SendOptions']
  .map((name) => `export type ${name} = Fits<Released.${name}, Current.${name}>;`)
  .join('\n')}

// An optional field could go and still fit.
${['Agent', 'Options', 'WatchOptions', 'ReceiptOptions', 'SendOptions']
  .map((name) => `export type KeysOf${name} = Fits<keyof Released.${name}, keyof Current.${name}>;`)
  .join('\n')}

// The results above fit only if no closed set gained a value, and these only if none lost one.
export type States = Fits<Released.Agent['state'], Current.Agent['state']>;
export type Statuses = Fits<Released.Receipt['status'], Current.Receipt['status']>;
export type Kinds = Fits<
  NonNullable<Released.Receipt['evidence']>['kind'],
  NonNullable<Current.Receipt['evidence']>['kind']
>;
`;

test('the released functions take their options and give their fields', () =>
  compareBuilds(async (fleet, note) => {
    const [api, away] = await Promise.all([fleet.standIn('api', 'claude'), fleet.standIn('away', 'claude')]);
    await away.scroll();
    const entry = fleet.dist === RELEASE_DIST ? 'index.js' : 'index.mjs';
    const args = [pathToFileURL(join(fleet.dist, entry)).href, fleet.socket, fleet.env.READBACK_HOME];
    const program = join(fleet.dir, 'program.mjs');
    await writeFile(program, PROGRAM);
    const { stdout } = await execa(process.execPath, [program, ...args], {
      env: fleet.env,
      extendEnv: false,
      timeout: 80_000,
    });

    for (const [step, result] of Object.entries(JSON.parse(stdout))) note(step, shapeOf(result));
    expect(api.received()).toEqual(['Hello']);
  }));

test('the declarations can stand in for the released ones', async () => {
  const { dir } = await startFleet();
  await declare(join(dir, 'current'));
  await cp(RELEASE_DIST, join(dir, 'released'), { recursive: true, filter: (path) => !/\.c?js$/.test(path) });
  await writeFile(join(dir, 'package.json'), '{ "type": "module" }');
  await writeFile(join(dir, 'types.ts'), TYPES);

  const flags = [
    '--noEmit',
    '--strict',
    '--exactOptionalPropertyTypes',
    '--module',
    'nodenext',
    '--target',
    'es2022',
  ];
  const checked = await execa(join(ROOT, 'node_modules/.bin/tsc'), [...flags, 'types.ts'], {
    cwd: dir,
    reject: false,
  });

  expect(checked).toMatchObject({ stdout: '', exitCode: 0 });
});
