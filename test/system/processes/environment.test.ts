import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { psEnvironment, psTable } from '../../../src/system/processes/ps.ts';

const FOLDER = '/Users/zoé/Library/Application Support/work';

test("this machine's ps gives a process's environment, and not an argument that looks like it", async () => {
  const child = execa('sh', ['-c', 'read line', 'NOT=this'], {
    env: { PATH: '/bin', CLAUDE_CONFIG_DIR: FOLDER },
    extendEnv: false,
    reject: false,
  });
  onTestFinished(() => void child.kill());
  const table = psTable();
  expect(psEnvironment(table, table.info(child.pid))).toEqual(['PATH=/bin', `CLAUDE_CONFIG_DIR=${FOLDER}`]);
});

test('a ps that takes only -E, as on macOS, gives it too', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'rb-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const script = `#!/bin/sh\n[ "$1" = -E ] && echo "claude -c HOME=/Users/zoé CLAUDE_CONFIG_DIR=${FOLDER} A=b=c"\n`;
  await writeFile(join(folder, 'ps'), script, { mode: 0o755 });
  vi.stubEnv('PATH', folder);
  onTestFinished(() => void vi.unstubAllEnvs());

  const table = psTable('  501     1   501   501 S+   Mon Mar  2 08:00:01 2026     claude -c\n');
  expect(psEnvironment(table, table.info(501))).toEqual([
    'HOME=/Users/zoé',
    `CLAUDE_CONFIG_DIR=${FOLDER}`,
    'A=b=c',
  ]);
});

test('a ps that failed once is asked again', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'rb-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  vi.stubEnv('PATH', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const table = psTable('  502     1   502   502 S+   Mon Mar  2 08:00:01 2026     claude\n');

  await writeFile(join(folder, 'ps'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  expect(psEnvironment(table, table.info(502))).toEqual([]);
  await writeFile(join(folder, 'ps'), '#!/bin/sh\necho "claude HOME=/Users/zoe"\n');
  expect(psEnvironment(table, table.info(502))).toEqual(['HOME=/Users/zoe']);
});

test('a process that started after the last ps has its environment read too', async () => {
  vi.stubEnv('READBACK_PROCESSES', 'ps');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { environmentOf, processTable } = await import('../../../src/system/processes/processes.ts?ps');
  processTable();
  const child = execa('sh', ['-c', 'read line'], { env: { FOLDER }, reject: false });
  onTestFinished(() => void child.kill());
  expect(environmentOf(child.pid)).toMatchObject({ FOLDER });
});
