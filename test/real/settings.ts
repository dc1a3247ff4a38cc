import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parse as fromToml, stringify as toToml } from 'smol-toml';

/**
 * Files by their path. An object is merged into the JSON or TOML that is there, by the name.
 * A string is written as it is, and is executable if it starts with `#!`.
 */
export type Files = Record<string, object | string>;

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function merge(base: unknown, extra: unknown): unknown {
  if (!isTable(base) || !isTable(extra)) return extra;
  const merged = Object.entries(extra).map(([key, value]) => [key, merge(base[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}

async function mergedText(path: string, content: object) {
  const [parse, print] = path.endsWith('.toml') ? [fromToml, toToml] : [JSON.parse, JSON.stringify];
  // Copilot puts comment lines at the top of its config.json.
  const old = existsSync(path) ? parse((await readFile(path, 'utf8')).replace(/^\/\/.*/gm, '')) : {};
  return print(merge(old, content));
}

export async function writeFiles(folder: string, files: Files) {
  for (const [file, content] of Object.entries(files)) {
    const path = join(folder, file);
    const text = typeof content === 'string' ? content : await mergedText(path, content);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}
