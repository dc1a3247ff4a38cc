import { build, type Metafile, type Plugin } from 'esbuild';
import { COMMONJS, ROOT } from './esbuild.ts';

/** The tests start hundreds. As CommonJS, and wrapping by our own width function, one starts in half the time. */
export async function bundleStandIn(outdir: string, entry = 'src/demo/stand-in/main.ts'): Promise<Metafile> {
  const ownWidth: Plugin = {
    name: 'own-width',
    setup({ onLoad }) {
      onLoad({ filter: /node_modules\/string-width\/index\.js$/ }, () => ({
        contents: "export { widthOf as default } from './src/system/ansi/width.ts';",
        resolveDir: ROOT,
      }));
    },
  };
  return (await build({ ...COMMONJS, outdir, entryPoints: { 'stand-in': entry }, plugins: [ownWidth] }))
    .metafile;
}
