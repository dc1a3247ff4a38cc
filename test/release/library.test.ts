import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { declare } from '../../scripts/declare.ts';
import { ROOT } from '../../scripts/esbuild.ts';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { compareBuilds, type Note } from './compare.ts';
import { RELEASES, V0_1, V0_2 } from './releases.ts';
import { shapeOf } from './shape.ts';

const MAIL_PROGRAM = `
const { list, read, receipt, send, watch } = readback;
const functions = Object.keys(readback).filter((key) => typeof readback[key] === 'function');
results.exports = Object.fromEntries(functions.map((key) => [key, true]));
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
`;

const ANSWER_PROGRAM = `
const { ask, reply, report, send } = readback;
const inHours = (hours) => Date.now() + hours * 3_600_000;
const { signal } = new AbortController();
results.asked = await ask('api', 'Which tests fail?', { timeoutMs: 60_000, signal, due: inHours(1), from: null });
const [{ id }] = results.asked;
results.reply = await reply(id, { waitMs: 1000, signal, home });
results.planned = await send('api', 'Later', { at: new Date(inHours(1)), after: [id], due: new Date(inHours(2)) });
results.timedOut = await ask('api', 'Later still', { at: inHours(3), timeoutMs: 1 });
results.report = await report({ since: inHours(-1), socketPath });
results.noMessage = await reply('zzzzzz').catch(failure);
`;

/** Runs these lines on the fleet's build of the library, and notes each thing that they put in `results`. */
async function runProgram(fleet: Fleet, note: Note, lines: string) {
  const entry = pathToFileURL(join(fleet.dist, fleet.dist === V0_1.dist ? 'index.js' : 'index.mjs'));
  const program = join(fleet.dir, 'program.mjs');
  await writeFile(
    program,
    `const [entry, socketPath, home] = process.argv.slice(2);
    const readback = await import(entry);
    const failure = (error) => ({ isError: error instanceof Error, code: error.code, message: error.message });
    const results = {};
    ${lines}
    console.log(JSON.stringify(results));`,
  );
  const args = [program, entry.href, fleet.socket, fleet.env.READBACK_HOME];
  const { stdout } = await execa(process.execPath, args, {
    env: fleet.env,
    extendEnv: false,
    timeout: 80_000,
  });
  const results = JSON.parse(stdout);
  for (const [step, result] of Object.entries(results)) note(step, shapeOf(result));
  return results;
}

/** The types that came with each release: what the library gives, and what it takes. */
const TYPES = [
  {
    results: ['Agent', 'Receipt', 'Message', 'Snapshot', 'ReadbackError'],
    options: ['Options', 'WatchOptions', 'ReceiptOptions', 'SendOptions'],
  },
  { results: ['Reply', 'ReportEntry', 'Outcome'], options: ['AskOptions', 'ReplyOptions', 'ReportOptions'] },
];

const typeChecks = (entry: string, results: string[], options: string[]) => `
type Fits<Given extends Wanted, Wanted> = [Given, Wanted];
import type * as Current from './current/types/index.js';
import type * as Released from './released/${entry}';

export type Functions = Fits<typeof Current, typeof Released>;
${results.map((name) => `export type ${name} = Fits<Current.${name}, Released.${name}>;`).join('\n')}
${options.map((name) => `export type ${name} = Fits<Released.${name}, Current.${name}>;`).join('\n')}

// An optional field could go and still fit.
${[...results, ...options]
  .map((name) => `export type KeysOf${name} = Fits<keyof Released.${name}, keyof Current.${name}>;`)
  .join('\n')}

// The results above fit only if no closed set gained a value, and these only if none lost one.
export type States = Fits<Released.Agent['state'], Current.Agent['state']>;
export type Statuses = Fits<Released.Receipt['status'], Current.Receipt['status']>;
export type Kinds = Fits<
  NonNullable<Released.Receipt['evidence']>['kind'],
  NonNullable<Current.Receipt['evidence']>['kind']
>;
${results.includes('Outcome') ? 'export type Outcomes = Fits<Released.Outcome, Current.Outcome>;' : ''}
`;

test('the functions for agents and mail take their options and give their fields', () =>
  compareBuilds(V0_1, async (fleet, note) => {
    const [api, away] = await Promise.all([fleet.standIn('api', 'claude'), fleet.standIn('away', 'claude')]);
    await away.scroll();
    await runProgram(fleet, note, MAIL_PROGRAM);
    expect(api.received()).toEqual(['Hello']);
  }));

test('the functions for answers and plans take their options and give their fields', () =>
  compareBuilds(V0_2, async (fleet, note) => {
    const api = await fleet.standIn('api', 'claude', { reply: 'All 212 tests pass.' });
    expect(await runProgram(fleet, note, ANSWER_PROGRAM)).toMatchObject({
      asked: [{ outcome: 'answered', answer: 'All 212 tests pass.' }],
      reply: { answer: 'All 212 tests pass.' },
      planned: [{ reason: 'scheduled' }],
      timedOut: [{ reason: 'scheduled', answer: null }],
    });
    expect(api.received()).toEqual(['Which tests fail?']);
  }));

test.each(RELEASES)('the declarations can stand in for those of $version', async (release) => {
  const { dir } = await startFleet();
  const types = TYPES.slice(0, RELEASES.indexOf(release) + 1);
  const checks = typeChecks(
    release === V0_1 ? 'index.js' : 'types/index.js',
    types.flatMap(({ results }) => results),
    types.flatMap(({ options }) => options),
  );
  await declare(join(dir, 'current'));
  await cp(release.dist, join(dir, 'released'), {
    recursive: true,
    filter: (path) => !/\.[cm]?js$/.test(path),
  });
  if (release === V0_2) {
    // The one value that a released set has gained. CHANGELOG.md has its upgrade step.
    const file = join(dir, 'released/types/library/types.d.ts');
    await writeFile(file, (await readFile(file, 'utf8')).replace('problems: (', "problems: ('stalled' | "));
  }
  await writeFile(join(dir, 'package.json'), '{ "type": "module" }');
  await writeFile(join(dir, 'types.ts'), checks);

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
