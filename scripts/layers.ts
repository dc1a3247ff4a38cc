import { dirname, join } from 'node:path';

const ENTRIES = ['src/index.ts', 'src/cli', 'src/mcp', 'src/library', 'src/demo'];
const DECK = ['components', 'src/deck'];

/** A folder may import only those after it. The small helpers directly in `src/` come last of all. */
const LAYERS = [
  ...ENTRIES,
  ...DECK,
  'src/api',
  'src/courier',
  'src/hosts',
  'src/send',
  'src/fleet',
  'src/ledger',
  'src/message',
  'src/agents',
  'src/tmux',
  'src/screen',
  'src/processes',
  'src/config',
  'src/files',
];

/** Entries and the deck reach these through the API alone. */
const BEHIND_THE_API = /^src\/(api\/shared|courier|hosts|send|ledger|tmux)\//;
/** Static, dynamic and type imports all name their file so. */
const IMPORT = /\b(?:from|import)\s*\(?\s*'(\.[^']*\.tsx?)'/g;

/** What is wrong with the imports of one source file. Paths start at the repository's root. */
export function wrongImports(file: string, source: string): string[] {
  const from = layerOf(file);
  if (!from && dirname(file) !== 'src')
    return [`${file} is in no layer. Add its folder to scripts/layers.ts.`];
  return [...source.matchAll(IMPORT)].flatMap(([, path = '']) => {
    const target = join(dirname(file), path);
    if (rankOf(target) < rankOf(file)) return `${file} imports ${target}, which is in a layer above it.`;
    // The demo starts a tmux server of its own, for the deck to open.
    const isDemoServer = from === 'src/demo' && layerOf(target) === 'src/tmux';
    const isEntry = [...ENTRIES, ...DECK].includes(from ?? '');
    return isEntry && BEHIND_THE_API.test(target) && !isDemoServer
      ? `${file} imports ${target}. Call the API instead.`
      : [];
  });
}

function layerOf(file: string): string | undefined {
  return LAYERS.find((layer) => file === layer || file.startsWith(`${layer}/`));
}

function rankOf(file: string): number {
  const layer = layerOf(file);
  return layer ? LAYERS.indexOf(layer) : LAYERS.length;
}
