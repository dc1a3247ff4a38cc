import { readFile } from 'node:fs/promises';
import type { Plugin } from 'esbuild';

const MAX_CACHED = 2000;
/** A parsed text has an object for each character, so fewer are kept. A frame has about 300. */
const MAX_PARSED = 800;

/**
 * Text of one cell a character: ASCII, dashes, arrows, box drawing, and the marks that the deck and agents
 * draw.
 */
export const ONE_CELL_EACH: RegExp =
  /^[ -~·×\u2010-\u2027\u2190-\u22ff\u23b0-\u23e8\u2500-\u25fc\u270c-\u2727✉❯]*$/;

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
  // Cut in the middle of 文, a row keeps all of it, and its ellipsis lands on the panel's border.
  {
    file: /\/ink\/build\/wrap-text\.js$/,
    edits: [
      ['import cliTruncate', "import stringWidth from 'string-width'; import cliTruncate"],
      [
        '{ position });',
        '{ position }); if (stringWidth(wrappedText) > maxWidth) wrappedText = cliTruncate(text, maxWidth - 1, { position });',
      ],
    ],
  },
  // For each frame, Ink parses the colours of every text again and makes an object for every blank cell.
  {
    file: /\/ink\/build\/output\.js$/,
    edits: [
      ['export default class', 'let kept = new OutputCaches(), blank; export default class'],
      [
        'caches = new OutputCaches();',
        `caches = kept = kept.styledChars.size < ${MAX_PARSED} ? kept : new OutputCaches();`,
      ],
      ['row.push({', 'row.push(blank ??= {'],
    ],
  },
  // It also works out the change of style between each two cells, where there is seldom any.
  {
    file: /\/ansi-tokenize\/build\/diff\.js$/,
    edits: [
      [
        'export function diffAnsiCodes(from, to) {',
        `export function diffAnsiCodes(from, to) {
        if (from.length === to.length && from.every(({ code }, at) => code === to[at].code)) return [];`,
      ],
    ],
  },
  // Ink measures every text in every frame, and one ─ would send it through a pattern for every emoji.
  {
    file: /\/node_modules\/string-width\/index\.js$/,
    edits: [['/^[\\u0020-\\u007E]*$/', String(ONE_CELL_EACH)]],
  },
];

function patchesFor(path: string): Patch[] {
  // wrap-ansi brings an older string-width of its own, which the deck never calls.
  return path.includes('/wrap-ansi/') ? [] : PATCHES.filter(({ file }) => file.test(path));
}

/** A file's source with its patches. It throws if an upgrade has changed a line that one of them edits. */
export function patchInk(source: string, path: string): string {
  return patchesFor(path)
    .flatMap(({ edits }) => edits)
    .reduce((text, [before, after]) => {
      if (!text.includes(before)) throw new Error(`${path} no longer has "${before}". Update its patch.`);
      return text.replace(before, () => after);
    }, source);
}

export const PATCH_INK: Plugin = {
  name: 'patch-ink',
  setup({ onLoad }) {
    for (const { file } of PATCHES) {
      onLoad({ filter: file }, async ({ path }) => ({
        contents: patchInk(await readFile(path, 'utf8'), path),
      }));
    }
  },
};
