import { rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { execa } from 'execa';

export const ROOT: string = fileURLToPath(new URL('..', import.meta.url));

const PUBLIC_MODULES = [
  'src/index.ts',
  'src/library/agents.ts',
  'src/library/mail.ts',
  'src/library/types.ts',
];

/** Splits at every dynamic import, so that a command loads only what it uses: `send` never loads Ink. */
export async function bundle(outdir: string): Promise<void> {
  await rm(outdir, { recursive: true, force: true });
  await build({
    absWorkingDir: ROOT,
    entryPoints: {
      readback: 'src/cli/main.ts',
      index: 'src/index.ts',
      'stand-in': 'src/demo/stand-in/main.ts',
    },
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: ['@photostructure/sqlite', 'react-devtools-core'],
    define: { 'process.env.NODE_ENV': '"production"' },
    // Bundled CommonJS dependencies still call require() for Node's own modules.
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
    logLevel: 'warning',
  });
}

/** Writes the library's declarations. Imports are not followed, so no internal type can be published. */
export async function declare(outdir: string): Promise<void> {
  const alone = ['--ignoreConfig', '--noResolve', '--noCheck', '--isolatedDeclarations'];
  const output = ['--declaration', '--emitDeclarationOnly', '--rootDir', 'src', '--outDir', outdir];
  await execa('tsc', [...alone, ...output, ...PUBLIC_MODULES], { cwd: ROOT, preferLocal: true });
}
