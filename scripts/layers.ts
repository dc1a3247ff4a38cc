import { dirname, join } from 'node:path';

const ENTRIES = ['src/index.ts', 'src/cli', 'src/mcp', 'src/demo'];
const DECK = ['components', 'src/deck'];

/** A folder may import only those after it. */
const LAYERS = [
  ...ENTRIES,
  ...DECK,
  'src/api',
  'src/machines',
  'src/courier',
  'src/plans',
  'src/delivery',
  'src/fleet',
  'src/ledger',
  'src/turns',
  'src/agents',
  'src/system',
];

/** Entries and the deck may take only types from these. For anything else they call the API. */
const BEHIND_THE_API = /^src\/(machines|courier|ledger|system\/tmux)\//;
/** Static, dynamic and type imports all name their file so. */
const IMPORT = /\b(?:(import type [^;]*?)from|from|import)\s*\(?\s*'(\.[^']*\.tsx?)'/g;

/** What is wrong with the imports of one source file. Paths start at the repository's root. */
export function wrongImports(file: string, source: string): string[] {
  const from = layerOf(file);
  if (!from) return [`${file} is in no layer. Add its folder to scripts/layers.ts.`];
  return importsOf(file, source).flatMap(({ target, isTypeOnly }) => {
    if (rankOf(target) < rankOf(file)) return `${file} imports ${target}, which is in a layer above it.`;
    // The demo starts a tmux server of its own, for the deck to open.
    const isDemoServer = from === 'src/demo' && target.startsWith('src/system/tmux/');
    const isEntry = [...ENTRIES, ...DECK].includes(from);
    return isEntry && BEHIND_THE_API.test(target) && !isTypeOnly && !isDemoServer
      ? `${file} imports ${target}. Call the API instead.`
      : [];
  });
}

/** The circles of imports among these sources, by path. A type import counts too. */
export function importCircles(sources: ReadonlyMap<string, string>): string[] {
  const circles: string[] = [];
  const done = new Set<string>();
  function visit(file: string, path: string[]): void {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' → '));
    if (path.includes(file) || done.has(file)) return;
    for (const { target } of importsOf(file, sources.get(file) ?? '')) visit(target, [...path, file]);
    done.add(file);
  }
  for (const file of sources.keys()) visit(file, []);
  return circles.map((circle) => `These import each other: ${circle}.`);
}

function importsOf(file: string, source: string): { target: string; isTypeOnly: boolean }[] {
  return [...source.matchAll(IMPORT)].map(([, type, path = '']) => ({
    target: join(dirname(file), path),
    isTypeOnly: type !== undefined,
  }));
}

function layerOf(file: string): string | undefined {
  return LAYERS.find((layer) => file === layer || file.startsWith(`${layer}/`));
}

function rankOf(file: string): number {
  return LAYERS.indexOf(layerOf(file) ?? '');
}
