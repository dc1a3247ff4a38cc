import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import type { BuildOptions } from 'esbuild';

export const ROOT: string = fileURLToPath(new URL('..', import.meta.url));

/** What one build has cached, no other reads. */
export const BUILD_ID = JSON.stringify(randomUUID());

export const COMMON = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: ['@photostructure/sqlite', 'react-devtools-core'],
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

export const COMMONJS = {
  ...COMMON,
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  minifyWhitespace: true,
  define: { 'import.meta.url': 'importMetaUrl', BUILD_ID },
  banner: { js: "'use strict'; const importMetaUrl = require('node:url').pathToFileURL(__filename).href;" },
} satisfies BuildOptions;
