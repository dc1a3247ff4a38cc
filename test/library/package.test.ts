import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { declare } from '../../scripts/declare.ts';
import { ROOT } from '../../scripts/esbuild.ts';
import { startFleet } from '../rig/fleet.ts';
import { startConsumer } from './consumer.ts';

const TYPED_PROGRAM = `
import { list, read, receipt, send, watch } from 'readback';
import type { Agent, Message, ReadbackError, Receipt, Snapshot } from 'readback';

const agents: Agent[] = await list({ socketName: 'work' });
const receipts: Receipt[] = await send('web', 'Hello', { deadline: new Date(), ifBusy: 'inbox' });
const message: Message = await read((await receipt('k3f9x2', { waitMs: 1000 })).id);
for await (const snapshot of watch({ signal: AbortSignal.timeout(1) })) snapshot satisfies Snapshot;
await list().catch((error: ReadbackError) => error.code);
// A field that the API's own types have, and that nobody wrote down for the library.
message.heldBy satisfies 'failure' | 'after' | null;
// @ts-expect-error: there is no such status.
message.status === 'sent';
// @ts-expect-error: there is no such choice.
await send('web', 'Hello', { ifBusy: 'interrupt' });
`;

test('exports its functions, and no path into the package', async () => {
  const { evaluate } = await startConsumer(await startFleet());
  expect(await evaluate('return Object.keys(readback)')).toEqual([
    'ask',
    'cancel',
    'cancelPlan',
    'edit',
    'interrupt',
    'list',
    'pause',
    'read',
    'receipt',
    'reply',
    'report',
    'restart',
    'resume',
    'run',
    'send',
    'start',
    'stop',
    'unpause',
    'watch',
  ]);
  expect(await evaluate("return import('readback/dist/readback.js').catch(({ code }) => code)")).toBe(
    'ERR_PACKAGE_PATH_NOT_EXPORTED',
  );
});

test("its declarations check a program that has no other package's types", async () => {
  const { dir, dist } = await startConsumer(await startFleet());
  await declare(dist);
  await writeFile(join(dir, 'program.ts'), TYPED_PROGRAM);

  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
  const tsc = join(ROOT, 'node_modules/.bin/tsc');
  const checked = await execa(tsc, [...flags, 'program.ts'], { cwd: dir, reject: false });

  expect(checked).toMatchObject({ stdout: '', exitCode: 0 });
  expect((await readFile(join(dist, 'types/index.d.ts'), 'utf8')).match(/\b[A-Z]\w+/g)).toEqual([
    'Agent',
    'AskOptions',
    'EditOptions',
    'Launched',
    'Message',
    'Options',
    'Outcome',
    'PlanStep',
    'PlanTree',
    'ReadbackError',
    'Receipt',
    'ReceiptOptions',
    'Reply',
    'ReplyOptions',
    'ReportEntry',
    'ReportOptions',
    'Run',
    'RunOptions',
    'SendOptions',
    'Snapshot',
    'StartOptions',
    'StopOptions',
    'WatchOptions',
  ]);
});

test('nothing that it can load holds Ink, React or the MCP SDK', async () => {
  const { metafile } = await build({
    entryPoints: [join(process.env.READBACK_TEST_DIST, 'index.mjs')],
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    write: false,
    metafile: true,
  });
  const chunks = await Promise.all(Object.keys(metafile.inputs).map((path) => readFile(path, 'utf8')));
  const packages = new Set(chunks.join('\n').match(/(?<=^\/\/ node_modules\/)[^/]+/gm));

  expect(packages).toContain('fastest-levenshtein');
  expect(['ink', 'react', '@modelcontextprotocol'].filter((name) => packages.has(name))).toEqual([]);
});
