import { readFile } from 'node:fs/promises';
import type { Plugin } from 'esbuild';

const MAX_CACHED = 2000;

interface Patch {
  file: RegExp;
  edits: [before: string, after: string][];
}

/** What Ink 6 has no option for. */
const PATCHES: Patch[] = [
  // With CI=true in the environment, Ink draws nothing until it exits.
  {
    file: /\/is-in-ci\/index\.js$/,
    edits: [['export default isInCi;', 'export default false;']],
  },
  // Ink keeps every text that it has measured or cut, and a streaming pane brings new ones all night.
  {
    file: /\/ink\/build\/measure-text\.js$/,
    edits: [['cache.set(', `if (cache.size >= ${MAX_CACHED}) cache.clear(); cache.set(`]],
  },
  {
    file: /\/ink\/build\/wrap-text\.js$/,
    edits: [
      ['const cache = {};', 'const cache = new Map();'],
      ['cachedText = cache[cacheKey];', 'cachedText = cache.get(cacheKey);'],
      [
        'cache[cacheKey] = wrappedText;',
        `if (cache.size >= ${MAX_CACHED}) cache.clear(); cache.set(cacheKey, wrappedText);`,
      ],
    ],
  },
];

/** Applies the patches as Ink is bundled. The build fails if an upgrade has changed a line that one edits. */
export const PATCH_INK: Plugin = {
  name: 'patch-ink',
  setup({ onLoad }) {
    for (const { file, edits } of PATCHES) {
      onLoad({ filter: file }, async ({ path }) => {
        let contents = await readFile(path, 'utf8');
        for (const [before, after] of edits) {
          if (!contents.includes(before))
            throw new Error(`${path} no longer has "${before}". Update its patch.`);
          contents = contents.replace(before, after);
        }
        return { contents };
      });
    }
  },
};
