import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from './bundle.ts';

const PUBLIC_MODULES = [
  'src/index.ts',
  'src/library/agents.ts',
  'src/library/answers.ts',
  'src/library/mail.ts',
  'src/library/types.ts',
];

/** Writes the library's declarations. Imports are not followed, so no internal type can be published. */
export async function declare(outdir: string): Promise<void> {
  const types = join(outdir, 'types');
  const alone = ['--ignoreConfig', '--noResolve', '--noCheck', '--isolatedDeclarations'];
  const output = ['--declaration', '--emitDeclarationOnly', '--rootDir', 'src', '--outDir', types];
  await execa('tsc', [...alone, ...output, ...PUBLIC_MODULES], { cwd: ROOT, preferLocal: true });
  await writeFile(join(types, 'package.json'), '{ "type": "module" }\n');
}
