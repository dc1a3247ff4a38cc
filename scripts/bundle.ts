import { randomUUID } from 'node:crypto';
import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { execa } from 'execa';
import { COMPILE_PROFILES } from './compile-profiles.ts';
import { PATCH_INK } from './patch-ink.ts';

export const ROOT: string = fileURLToPath(new URL('..', import.meta.url));

/** Libraries that most commands never use. Each gets a file of its own, which is read only on demand. */
const ON_DEMAND = /^(@modelcontextprotocol\/.*|cli-truncate|execa|smol-toml|string-width|wrap-ansi|zod)$/;

/** What one build has cached, no other reads. */
const BUILD_ID = JSON.stringify(randomUUID());

const COMMON = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: ['@photostructure/sqlite', 'react-devtools-core'],
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

const COMMONJS = {
  ...COMMON,
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  minifyWhitespace: true,
  define: { 'import.meta.url': 'importMetaUrl', BUILD_ID },
  banner: { js: "'use strict'; const importMetaUrl = require('node:url').pathToFileURL(__filename).href;" },
} satisfies BuildOptions;

/** Zod's translations are most of its size, and a changed config file would load them all. */
const ENGLISH_ONLY: Plugin = {
  name: 'english-only',
  setup({ onLoad }) {
    onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

/** Few sends write a file, and this library loads Node's worker threads as it starts. */
const ON_FIRST_WRITE: Plugin = {
  name: 'on-first-write',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^write-file-atomic$/ }, ({ path, namespace }) =>
      namespace === 'on-first-write' ? undefined : { path, namespace: 'on-first-write' },
    );
    onLoad({ filter: /./, namespace: 'on-first-write' }, ({ path }) => ({
      contents: `export default { sync: (...args) => require('${path}').sync(...args) };`,
      resolveDir: ROOT,
    }));
  },
};

const DECK_APART: Plugin = {
  name: 'deck-apart',
  setup({ onResolve }) {
    onResolve({ filter: /components\/run\.tsx$/ }, () => ({ path: './deck.mjs', external: true }));
  },
};

/** esbuild leaves a `❯` in a pattern as it is, and one such character doubles the size of the source in memory. */
async function escapeToAscii(file: string): Promise<void> {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  await writeFile(file, (await readFile(file, 'utf8')).replace(/[\u0080-\uffff]/g, escaped));
}

/** In a process of its own, since V8 refuses bytecode that was made under other flags than the reader's. */
async function saveBytecode(file: string): Promise<void> {
  await execa(process.execPath, [join(ROOT, 'scripts/save-bytecode.js'), file], {
    env: { NODE_OPTIONS: '' },
  });
}

/** Builds everything that runs, and returns the source files that went into it. */
export async function bundle(outdir: string): Promise<Pick<Metafile, 'inputs'>> {
  await rm(outdir, { recursive: true, force: true });
  const metafiles = (
    await Promise.all([bundleCli(outdir), bundleModules(outdir), bundleStandIn(outdir)])
  ).flat();
  await cp(join(ROOT, 'src/agents/profiles'), join(outdir, 'profiles'), { recursive: true });
  return { inputs: Object.assign({}, ...metafiles.map(({ inputs }) => inputs)) };
}

/** One CommonJS file: Node starts that about a third faster than the same code as ES module chunks. */
async function bundleCli(outdir: string): Promise<Metafile[]> {
  const vendored: Record<string, string> = {};
  const apart: Plugin = {
    name: 'apart',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: ON_DEMAND }, ({ path }) => ({ path, namespace: 'vendor' }));
      onResolve({ filter: /^\.\/vendor\// }, ({ path }) => ({ path, external: true }));
      onLoad({ filter: /./, namespace: 'vendor' }, ({ path }) => {
        const file = `vendor/${path.replace(/\W+/g, '-').replace(/^-/, '')}`;
        vendored[file] = path;
        // A default import of CommonJS gets the whole of `module.exports`.
        return {
          contents: `const all = require('./${file}.cjs'); module.exports = typeof all.default === 'function' ? all.default : all;`,
        };
      });
      onResolve({ filter: /\/open-deck\.ts$/ }, () => ({ path: './open-deck.cjs', external: true }));
    },
  };
  const cli = await build({
    ...COMMONJS,
    outdir,
    entryPoints: { cli: 'src/cli/main.ts' },
    plugins: [ON_FIRST_WRITE, apart, COMPILE_PROFILES],
    // src/cli/launch.ts calls this function.
    banner: { js: `(function (require, __filename) { ${COMMONJS.banner.js}` },
    footer: { js: '})' },
  });
  await escapeToAscii(join(outdir, 'cli.cjs'));
  await saveBytecode(join(outdir, 'cli.cjs'));
  const vendors = await build({
    ...COMMONJS,
    outdir,
    entryPoints: { ...vendored, 'open-deck': 'src/cli/open-deck.ts' },
    plugins: [ENGLISH_ONLY, DECK_APART, COMPILE_PROFILES],
  });
  // An entry that is an ES module would make Node set up a second loader, at a tenth of a send's CPU.
  const outfile = join(outdir, 'readback.js');
  await build({ ...COMMONJS, outfile, outExtension: {}, entryPoints: ['src/cli/launch.ts'] });
  await writeFile(join(outdir, 'package.json'), '{ "type": "commonjs" }\n');
  return [cli.metafile, vendors.metafile];
}

/** The tests start hundreds. As CommonJS, and wrapping by our own width function, one starts in half the time. */
async function bundleStandIn(outdir: string): Promise<Metafile> {
  const ownWidth: Plugin = {
    name: 'own-width',
    setup({ onLoad }) {
      onLoad({ filter: /node_modules\/string-width\/index\.js$/ }, () => ({
        contents: "export { widthOf as default } from './src/system/ansi/width.ts';",
        resolveDir: ROOT,
      }));
    },
  };
  const entryPoints = { 'stand-in': 'src/demo/stand-in/main.ts' };
  return (await build({ ...COMMONJS, outdir, entryPoints, plugins: [ownWidth] })).metafile;
}

/** Ink can only be an ES module, and the library should be one. */
async function bundleModules(outdir: string): Promise<Metafile> {
  const { metafile } = await build({
    ...COMMON,
    outdir,
    entryPoints: {
      deck: 'components/run.tsx',
      index: 'src/index.ts',
    },
    plugins: [ENGLISH_ONLY, PATCH_INK, COMPILE_PROFILES],
    splitting: true,
    format: 'esm',
    outExtension: { '.js': '.mjs' },
    // Yoga asks whether there is a fetch, and Node would load its whole HTTP client to answer.
    define: { 'process.env.NODE_ENV': '"production"', fetch: 'undefined', BUILD_ID },
    // Bundled CommonJS dependencies still call require() for Node's own modules, and write-file-atomic reads __filename.
    banner: {
      js: [
        "import { createRequire as __createRequire } from 'node:module';",
        'const require = __createRequire(import.meta.url);',
        "const __filename = require('node:url').fileURLToPath(import.meta.url);",
      ].join(' '),
    },
  });
  return metafile;
}
