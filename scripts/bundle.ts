import { cp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';
import { bundleStandIn } from './bundle-stand-in.ts';
import { COMPILE_PROFILES } from './compile-profiles.ts';
import { BUILD_ID, COMMON, COMMONJS, ROOT } from './esbuild.ts';
import { PATCH_INK } from './patch-ink.ts';

/** Libraries that most commands never use. Each gets a file of its own, which is read only on demand. */
const ON_DEMAND = /^(@modelcontextprotocol\/.*|execa|smol-toml|zod)$/;

/** Node 22.1 and later keep compiled code between runs, for the files that load after this call. */
const LAUNCHER = `#!/usr/bin/env node
require('node:module').enableCompileCache?.();
require('./cli.cjs');
`;

/** Builds everything that runs, and returns the source files that went into it. */
export async function bundle(outdir: string): Promise<Pick<Metafile, 'inputs'>> {
  await rm(outdir, { recursive: true, force: true });
  const metafiles = (
    await Promise.all([bundleCli(outdir), bundleModules(outdir), bundleStandIn(outdir)])
  ).flat();
  await cp(join(ROOT, 'src/agents/profiles'), join(outdir, 'profiles'), { recursive: true });
  return { inputs: Object.assign({}, ...metafiles.map(({ inputs }) => inputs)) };
}

/** One CommonJS file, which Node starts faster than the same code as ES module chunks. */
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
      onResolve({ filter: /components\/run\.tsx$/ }, () => ({ path: './deck.mjs', external: true }));
    },
  };
  const cli = await build({
    ...COMMONJS,
    outdir,
    entryPoints: { cli: 'src/cli/main.ts' },
    plugins: [apart, COMPILE_PROFILES],
  });
  const vendors = await build({ ...COMMONJS, outdir, entryPoints: vendored });
  // An entry that is an ES module would make Node set up a second loader, at a tenth of a send's CPU.
  const outfile = join(outdir, 'readback.js');
  await writeFile(outfile, LAUNCHER, { mode: 0o755 });
  await writeFile(join(outdir, 'package.json'), '{ "type": "commonjs" }\n');
  return [cli.metafile, vendors.metafile];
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
    plugins: [PATCH_INK, COMPILE_PROFILES],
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
